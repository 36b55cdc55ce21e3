"""Saying which fix is undone, how, and what becomes of its test."""

import re

from jitpredict.diff.change import FileChange
from jitpredict.diff.functions import functions
from jitpredict.diff.kinds import TEST, is_source
from jitpredict.git.diffs import commit_patches
from jitpredict.hazards.hazard import Change, Fact
from jitpredict.hazards.undoes_fix.fixes import PastFix
from jitpredict.hazards.undoes_fix.lines import CONDITIONS, net_lines, net_words
from jitpredict.hazards.undoes_fix.undoing import Undoing

_DECLARED = r"(?i)\A.*\b(?:revert(?:s|ed|ing)?|undo(?:es)?|back(?:ed)? ?out|roll(?:ed)? ?back)\b"
_REVERTS_COMMIT = r"(?i)\breverts? commit [0-9a-f]{7}"
_TITLED_TEST = rb"""\n\+\s*(?:it|test|specify)[ (]\s*(["'`])(.{1,80}?)\1"""
_LONGEST_QUOTE, _LONGEST_SUBJECT = 60, 90


def describe(change: Change, fix: PastFix, undoing: Undoing) -> Fact:
    database = change.history.database
    commit, subject = (
        database.node(fix.number).hash,
        _clip(database.row(fix.number).subject, _LONGEST_SUBJECT),
    )
    path, line, what = _what(undoing, commit[:7])
    message = f'{what}, "{subject}"{_test(change, commit)}'
    declared = re.search(_DECLARED, change.message) or re.search(_REVERTS_COMMIT, change.message)
    return Fact(path, line, message, commit, minor=bool(declared))


def _what(undoing: Undoing, commit: str) -> tuple[str, int, str]:
    """The most telling line: a check that goes, or else the one that differs most."""
    swaps = [swap for _, swap in undoing.edits]
    did, does = net_words(undoing.parts), net_words(swaps)
    fixed, now = net_lines(undoing.parts), net_lines(swaps)
    dropped, restored = set(did.gained & does.lost), set(did.lost & does.gained)
    choices = []
    for place, swap in undoing.edits:
        at = place.edit.new + 1
        for line in swap.old:
            if line.key in now.lost and (words := dropped.intersection(line.words)):
                check = not CONDITIONS.isdisjoint(words)
                what = f"drops {'the check ' if check else ''}{_quote(line.text)} that {commit} added"
                if swap.new and not all(word in did.gained for word in line.words):
                    what = f"drops {_quote(_span(line.text, words))} that {commit} added"
                rank = (2 * check, line.key in fixed.gained, len(words))
                choices.append((rank, place.path, at, what))
        for line in swap.new:
            words = restored.intersection(line.words)
            if line.key in now.gained and (words or (not dropped and line.key in fixed.lost)):
                verb = "replaced" if fixed.gained else "removed"
                what = f"puts back {_quote(line.text)} that {commit} {verb}"
                if line.key not in fixed.lost:
                    what = f"puts back {_quote(_span(line.text, words))} that {commit} {verb}"
                choices.append(((1, line.key in fixed.lost, len(words)), place.path, at + line.offset, what))
    if not choices:
        place = undoing.edits[0][0]
        return place.path, place.edit.new + 1, f"puts these lines back as they stood before {commit}"
    return max(choices, key=lambda choice: choice[0])[1:]


def _span(line: bytes, words: set[bytes]) -> bytes:
    """From the first of these words to the last, with the brackets that they leave open."""
    pattern = b"|".join(rb"(?<!\w)%b(?!\w)" % re.escape(w) if w.isalnum() else re.escape(w) for w in words)
    found = list(re.finditer(pattern, line))
    if not found:
        return line
    start, end = found[0].start(), found[-1].end()
    while end < len(line) and line.count(b"(", start, end) > line.count(b")", start, end):
        end += 1
    span = line[start:end]
    return span if len(span) > 3 and span.count(b"(") == span.count(b")") else line


def _quote(code: bytes) -> str:
    text = " ".join(code.decode(errors="replace").split()).strip("{}:; ")
    return f"`{_clip(text, _LONGEST_QUOTE)}`"


def _clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3].rstrip() + "..."


def _test(change: Change, commit: str) -> str:
    history = change.history
    (patches,) = commit_patches(history.view, [commit])
    files = history.digester.reader.read(commit, patches, change.blobs)
    tests = [file for file in files if file.kind == TEST and _added(file)]
    if not tests:
        return ""
    test = max(tests, key=lambda file: (is_source(file.patch.path), len(_added(file))))
    name = " in ".join(filter(None, [_test_name(change, test), test.patch.path]))
    edits = [edit for file in change.files if file.kind == TEST for edit in file.edits]
    gone = {key for e in edits for key in e.old_keys} - {key for e in edits for key in e.new_keys}
    if 2 * len(_added(test) & gone) > len(_added(test)):
        return f", and removes its test, {name}"
    return f"; that fix was tested by {name}" if " in " in name else f"; that fix was tested in {name}"


def _added(file: FileChange) -> set[bytes]:
    """Its new lines that say something."""
    old = {key for edit in file.edits for key in edit.old_keys}
    return {key for edit in file.edits for key in edit.new_keys if len(key) > 3} - old


def _test_name(change: Change, file: FileChange) -> str:
    if titled := re.search(_TITLED_TEST, file.patch.hunks):
        return f'"{titled[2].decode(errors="replace")}"'
    added = {edit.new + at for edit in file.edits for at, key in enumerate(edit.new_keys) if key}
    found = functions(file.patch.path, change.blobs.read_text(file.patch.blob))
    touched = [each for each in found if not added.isdisjoint(each.lines)]
    best = max(touched, key=lambda f: ("test" in f.name.lower(), f.lines.start in added), default=None)
    return best.name if best else ""
