"""Saying which fix is undone, how, and what becomes of its test."""

import re
from itertools import takewhile

from jitpredict.change.change import FileChange
from jitpredict.git.diffs import commit_patches
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.undoes_fix.fixes import PastFix, Undoing
from jitpredict.hazards.kinds.undoes_fix.lines import (
    CONDITIONS,
    JOINERS,
    Line,
    Swap,
    names,
    net_lines,
    net_words,
    words_in,
    words_of,
)
from jitpredict.source.kinds import TEST
from jitpredict.source.languages import is_source

_DECLARED = r"(?i)\A.*\b(?:revert(?:s|ed|ing)?|undo(?:es)?|back(?:ed)? ?out|roll(?:ed)? ?back)\b"
_REVERTS_COMMIT = r"(?i)\breverts? commit [0-9a-f]{7}"
_TITLED_TEST = rb"""\n\+\s*(?:it|test|specify)[ (]\s*(["'`])(.{1,80}?)\1"""
_OPENERS = (b"if", b"unless", b"switch")
_ROUTINE = rb"\s*if \(?err(?: != nil)?\)?[\s{]*"
_STEM = 5
_KEPT = 0.7
_LONGEST_QUOTE, _LONGEST_SUBJECT = 60, 72


def describe(change: Proposal, fix: PastFix, undoing: Undoing) -> Fact | None:
    """None if it takes back only a part of the fix, and no line shows that."""
    database = change.history.database
    commit, subject = (
        database.node(fix.number).hash,
        _clip(fix.row.subject, _LONGEST_SUBJECT),
    )
    topic = _stems(subject.partition(": ")[2] or subject)
    added = {
        key
        for file in change.change.files
        if file.kind != TEST
        for edit in file.edits
        for key in edit.new_code
    }
    if not (told := _what(undoing, commit[:7], topic, {tuple(words_in(line)) for line in added})):
        return None
    path, line, what = told
    tested, lost_tests = _test(change, commit, topic)
    declared = re.search(_DECLARED, change.message) or re.search(_REVERTS_COMMIT, change.message)
    minor = bool(declared) or undoing.is_slight()
    covers = [(path, line - 3, line + 3), *((each, 1, 1 << 30) for each in lost_tests)]
    return Fact(
        path, line, f'{what}, "{subject}"{tested}', commit, not minor, commits=[commit], covers=covers
    )


def _stems(text: str) -> set[str]:
    """The beginnings of its words, and of the words within its names."""
    return {word[:_STEM].lower().rstrip("s") for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", text)}


def _what(
    undoing: Undoing, commit: str, topic: set[str], added: set[tuple[bytes, ...]]
) -> tuple[str, int, str] | None:
    """The most telling line: a check if one goes, and of several, the one nearest to the fix's subject."""
    swaps = [swap for _, swap in undoing.edits]
    did, does = net_words(undoing.parts), net_words(swaps)
    fixed, now = net_lines(undoing.parts), net_lines(swaps)
    dropped, restored = set(did.gained & does.lost), set(did.lost & does.gained)
    known = words_of(line for part in undoing.parts for line in (*part.old, *part.before, *part.after))

    def weight(words: set[bytes]) -> tuple[int, int]:
        return len(topic & _stems(b" ".join(words - known.keys()).decode(errors="replace"))), len(words)

    place, swap = undoing.edits[0]
    is_exact = not any(does) or now == fixed[::-1]
    what = f"puts these lines back as they were before {commit}" if is_exact else f"takes back {commit}"
    choices = [((0, (0, 0)), place.path, place.edit.new + 1, what)] if undoing.whole else []
    for place, swap in undoing.edits:
        at = place.edit.new + 1
        for line in swap.old:
            if line.key in now.lost and (words := dropped.intersection(line.words)):
                cuts = [(cut, new) for new in swap.new if (cut := _cut(line.text, new.text))]
                cut, new = min(cuts, key=lambda each: len(each[0]), default=(line.text, None))
                if not new and (tuple(line.words) in added or _is_reworded(line, swaps)):
                    continue
                ends = words.intersection(words_in(cut)[:2] + words_in(cut)[-1:])
                opens = not new and line.words[0] in _OPENERS and bool(names(words))
                is_check = opens or not CONDITIONS.isdisjoint(ends)
                what = f"drops {'the check ' if is_check else ''}{_quote(cut)} that {commit} added"
                rank = 0 if re.fullmatch(_ROUTINE, cut) else 4 if is_check else 3 if new else 1
                choices.append(((rank, weight(words)), place.path, at + (new.offset if new else 0), what))
        for line in swap.new:
            words = restored.intersection(line.words)
            if line.key in now.gained and (words or line.key in fixed.lost):
                verb = "replaced" if any(part.old and part.new for part in undoing.parts) else "removed"
                back = b" ".join(dict.fromkeys(word for word in line.words if word in words))
                code = line.text if line.key in fixed.lost else back
                what = f"puts back {_quote(code)} that {commit} {verb}"
                rank = 2 if line.key in fixed.lost and names(line.words) else 1
                choices.append(((rank, weight(words)), place.path, at + line.offset, what))
    return max(choices, key=lambda choice: choice[0])[1:] if choices else None


def _is_reworded(line: Line, swaps: list[Swap]) -> bool:
    """Whether a new line has most of its words, so that it cannot be said to go."""
    words, old = set(line.words), {each.key for swap in swaps for each in swap.old}
    fresh = (new for swap in swaps for new in swap.new if new.key not in old)
    return any(len(words.intersection(new.words)) >= _KEPT * len(words) for new in fresh)


def _cut(old: bytes, new: bytes) -> bytes:
    """The one stretch of the old line that the new one lacks, if that is all that differs."""
    before, after = (re.findall(rb"\s*(?:\\?\w+|&&|\|\||\S)", line.strip()) for line in (old, new))
    length = len(before) - len(after)
    same = (a.strip() == b.strip() for a, b in zip(before, after, strict=False))
    start = sum(takewhile(bool, same))
    if length <= 0 or b"".join(before[start + length :]).split() != b"".join(after[start:]).split():
        return b""
    # Where terms begin alike, the stretch can lie further left, and reads best from a joiner on.
    slack = sum(takewhile(bool, (before[at] == before[at + length] for at in reversed(range(start)))))
    joiners = (at for at in range(start, start - slack - 1, -1) if before[at].strip() in JOINERS | {b","})
    start = next(joiners, start)
    return b"".join(before[start : start + length]).strip(b" ,")


def _quote(code: bytes) -> str:
    text = " ".join(code.decode(errors="replace").split()).lstrip("} ").rstrip("{:; ")
    return f"`{_clip(text, _LONGEST_QUOTE)}`"


def _clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3].rstrip() + "..."


def _test(change: Proposal, commit: str, topic: set[str]) -> tuple[str, tuple[str, ...]]:
    """What to say of the fix's test, and the files that lose it."""
    history = change.history
    (patches,) = commit_patches(history.view, [commit])
    files = history.read(patches, commit).files
    tests = [file for file in files if file.kind == TEST and _added(file)]
    if not tests:
        return "", ()
    test = max(tests, key=lambda file: (is_source(file.patch.path), len(_added(file))))
    title = _test_name(change, test, topic)
    name = " in ".join(filter(None, [title, test.patch.path]))
    edits = [edit for file in change.change.files if file.kind == TEST for edit in file.edits]
    gone = {key for e in edits for key in e.old_keys} - {key for e in edits for key in e.new_keys}
    if 2 * len(_added(test) & gone) > len(_added(test)) and _is_gone(change, title, test.patch.path):
        lost = _added(test) & gone
        paths = [
            file.patch.path
            for file in change.change.files
            if 2 * len(lost.intersection(key for edit in file.edits for key in edit.old_keys)) > len(lost)
        ]
        return f", and removes its test, {name}", tuple(paths)
    return f"; that fix was tested {'by' if ' in ' in name else 'in'} {name}", ()


def _is_gone(change: Proposal, title: str, path: str) -> bool:
    """Whether the change leaves no test of that name, or without a name, deletes the file."""
    if not title:
        return any(file.patch.old_path == path and not file.patch.blob for file in change.change.files)
    name = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(title.strip('"').encode()))
    edits = [edit for file in change.change.files if file.kind == TEST for edit in file.edits]
    return any(name.search(e.deleted) for e in edits) and not any(name.search(e.added) for e in edits)


def _added(file: FileChange) -> set[bytes]:
    """Its new lines that say something."""
    old = {key for edit in file.edits for key in edit.old_keys}
    return {key for edit in file.edits for key in edit.new_keys if len(key) > 3} - old


def _test_name(change: Proposal, file: FileChange, topic: set[str]) -> str:
    if titled := re.search(_TITLED_TEST, file.patch.hunks):
        return f'"{titled[2].decode(errors="replace")}"'
    added = {edit.new + at for edit in file.edits for at, key in enumerate(edit.new_keys) if key}
    found = file.new.functions
    touched = [each for each in found if not added.isdisjoint(each.lines)]
    best = max(
        touched,
        key=lambda f: ("test" in f.name.lower(), f.lines.start in added, len(topic & _stems(f.name))),
        default=None,
    )
    # A function in a file of sample input is no test.
    is_test = best and re.search(r"(?i)test|spec", best.name + file.patch.path.rpartition("/")[2])
    return best.name if best and is_test else ""
