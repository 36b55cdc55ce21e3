"""Comparing the tests before and after a change."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.test_weakened.frameworks import frameworks_of
from jitpredict.hazards.kinds.test_weakened.subject import MAX_BYTES, Subject, words
from jitpredict.hazards.kinds.test_weakened.suite import MAX_TESTS, Case, Mark, Suite
from jitpredict.source.comments import strip_comments
from jitpredict.source.kinds import TEST

_CARRIED = 0.6
"""A test lives on if this share of its words is among those that the change adds to tests."""
_REPLACED = 0.3
"""The same, where its file or the whole change gains as many tests as it loses."""
_TELLING_NAME = 9
"""A shorter name comes up again by chance."""
_MANY = 5
_MAX_EDITS = 1000
_QUOTED = 60


class _Context(NamedTuple):
    subject: Subject
    added: bytes
    """What the change adds to tests and their data, without comments."""
    added_words: set[bytes]
    keeps_count: bool
    """The change adds as many tests as it takes away."""
    titles: list[set[bytes]]
    """The words in the name of each test that it adds."""


def find_losses(change: Proposal, holders: list[FileChange], suspects: list[FileChange]) -> Iterator[Fact]:
    others = [
        file for file in change.change.files if file.kind == TEST and not frameworks_of(file.patch.path)
    ]
    readable = [file for file in holders if frameworks_of(file.patch.path)]
    room, added, comparisons = MAX_BYTES, [], {}
    for file in suspects:
        if frameworks_of(file.patch.path) and room > 0 and len(file.edits) <= _MAX_EDITS:
            blobs = (file.patch.old_blob, file.patch.blob)
            old, new = (change.history.blobs.read_text(blob) if blob else b"" for blob in blobs)
            if (room := room - len(old) - len(new)) > 0:
                each = _Comparison(file, old, new)
                if max(len(each.old_cases), len(each.new_cases)) <= MAX_TESTS:
                    comparisons[each.path] = each
    for file in readable + others if comparisons else ():
        patch, edits = file.patch, file.edits
        if known := comparisons.get(patch.path):
            added += [known.new.text(edit.new_lines()) for edit in edits]
        else:
            added += [strip_comments(file.language, edit.added.replace(b"\n+", b"\n")) for edit in edits]
    text = b"\n".join(added)
    sides = [(each.lost, each.gained) for each in comparisons.values()]
    if any(lost for lost, _ in sides) and len(text) <= MAX_BYTES:
        sides += [_opened(file) for file in readable if file.patch.path not in comparisons]
    titles = [_title_words(case.name) for _, gained in sides for case in gained]
    keeps_count = len(titles) >= sum(len(lost) for lost, _ in sides)
    context = _Context(Subject(change), text, words(text), keeps_count, titles[:MAX_TESTS])
    deleted_files = []
    for each in comparisons.values():
        yield from each.skips()
        yield from each.lost_checks(context)
        if gone := each.gone(context):
            if each.file.patch.blob:
                yield each.deletion(gone, context.subject)
            elif 2 * len(gone) >= len(each.old_cases):  # If most of a file lives on, it was rewritten.
                deleted_files.append((each, gone))
    if deleted_files:
        each, gone = max(deleted_files, key=lambda pair: len(pair[1]))
        message = f"is deleted with {_named(gone + [case for case in each.old_cases if case not in gone])}"
        if rest := [len(other.old_cases) for other, _ in deleted_files if other is not each]:
            message += f", along with {_count(sum(rest), 'test')} in {_count(len(rest), 'other file')}"
        count = sum(len(cases) for _, cases in deleted_files)
        yield _loss(each.file.patch.path, 1, message, context.subject, count)


def _opened(file: FileChange) -> tuple[list[Case], list[Case]]:
    """The tests that begin in its deleted lines, and in its added ones."""
    sides = ([edit.deleted for edit in file.edits], [edit.added for edit in file.edits])
    old, new = (Suite(file.patch.path, re.sub(rb"(?m)^[-+]", b"", b"".join(side))) for side in sides)
    return old.read_cases(), new.read_cases()


def _title_words(name: bytes) -> set[bytes]:
    return {word.lower() for word in re.findall(rb"[A-Za-z][a-z]{2,}", name)} - {b"test", b"should"}


def _is_reworded(name: bytes, titles: list[set[bytes]]) -> bool:
    wanted = _title_words(name)
    return len(wanted) > 1 and any(_share(wanted, title) >= _CARRIED for title in titles)


class _Comparison:
    def __init__(self, file: FileChange, old: bytes, new: bytes) -> None:
        self.file, self.path = file, file.patch.path
        self.old, self.new = Suite(self.path, old), Suite(self.path, new)
        self.old_cases, self.new_cases = self.old.read_cases(), self.new.read_cases()
        self.pairs: list[tuple[Case, Case]] = []
        self.lost, self.gained = self.old_cases, self.new_cases
        before, after = self.old.sources(self.old_cases), self.new.sources(self.new_cases)
        same = {name for name, source in before.items() if source == after.get(name)}
        self._pair(lambda case: (case.name, case.name in same or case.body))
        self._pair(lambda case: (case.name,))
        self._pair(lambda case: (case.body,))
        self._edited = [(old, new) for old, new in self.pairs if old.name not in same]

    def _pair(self, key: Callable[[Case], tuple[object, ...]]) -> None:
        free, lost = defaultdict(list), []
        for case in reversed(self.gained):
            free[key(case)].append(case)
        for case in self.lost:
            if all(key(case)[:1]) and (matches := free.get(key(case))):
                self.pairs.append((case, matches.pop()))
            else:
                lost.append(case)
        self.lost, self.gained = lost, [case for cases in free.values() for case in cases]

    def skips(self) -> Iterator[Fact]:
        may_skip = any(self.new.may_skip(edit.new_lines()) for edit in self.file.edits)
        for always in (True, False) if may_skip else ():
            skipped = [
                (new, new.skip)
                for old, new in self.pairs
                if new.skip and new.skip.always == always and _strength(new.skip) > _strength(old.skip)
                if self._is_added(new.skip.line)
            ]
            if skipped:
                mark = skipped[0][1]
                tests, how = _named([case for case, _ in skipped]), _quote(mark.text)
                if always:
                    yield Fact(self.path, mark.line + 1, f"silences {tests} with {how}")
                else:
                    yield Fact(self.path, mark.line + 1, f"may now skip {tests}, by {how}", is_exact=False)
        rest = [new for _, new in self.pairs if new.lines.start not in self.new.focused]
        if (focus := self.new.focus) and not self.old.focus and rest:
            yield Fact(self.path, focus.line + 1, f"adds {_quote(focus.text)}, which silences {_named(rest)}")

    def _is_added(self, line: int) -> bool:
        return any(line in edit.new_lines() for edit in self.file.edits)

    def lost_checks(self, context: _Context) -> Iterator[Fact]:
        """Only where a test calls nothing new, since that may check the same in another way."""
        lost: dict[int, Case] = {}
        added = b"".join(context.added.replace(b"'", b'"').split())
        deleted = {at for edit in self.file.edits for at in range(edit.old, edit.old + edit.old_count)}
        deleted.update(self._hidden(deleted))
        # Innermost first, so that a nested test is the one named.
        for old, new in sorted(self._edited, key=lambda pair: len(pair[0].lines)):
            if len(new.checks) >= len(old.checks) or _strength(old.skip) == 2:
                continue
            before, after = Counter(map(self.old.key, old.checks)), Counter(map(self.new.key, new.checks))
            if after - before or _calls(self.new.text(new.lines)) - _calls(self.old.text(old.lines)):
                continue
            dropped = before - after
            removed = b"\n".join(self.old.line(at) for at in old.lines if at in deleted)
            if context.subject.lost_any(removed) or _share(words(removed), context.added_words) >= _CARRIED:
                continue
            inside_lost = {at for case in self.lost if case.lines.start in old.lines for at in case.checks}
            for at in old.checks:
                key = self.old.key(at)
                if dropped[key] and at in deleted and at not in inside_lost and key not in added:
                    dropped[key] -= 1
                    lost.setdefault(at, new)
        if lost:
            at = min(lost)
            message = f"drops the assertion {_quote(self.old.statement(at))} from {_quote(lost[at].name)}"
            if len(lost) > 1:
                message += f", and {len(lost) - 1} more"
            yield _loss(self.path, self._line_now(at), message, context.subject, len(lost))

    def _hidden(self, deleted: set[int]) -> list[int]:
        """The assertions that stand untouched, but now within a comment."""
        checks = {at for old, new in self._edited if len(new.checks) < len(old.checks) for at in old.checks}
        return [at for at in checks - deleted if not self.new.has_code(self._line_now(at) - 1)]

    def gone(self, context: _Context) -> list[Case]:
        """The tests that ran, and that neither live on nor left with their code."""
        if not self.lost or context.subject.lost_file_of(self.path):
            return []
        changed = {at for edit in self.file.edits for at in edit.new_lines()}
        kept = words(b"\n".join(line for at, line in enumerate(self.new.lines) if at not in changed))
        bodies = {case.body for case in self.new_cases}
        enough = _REPLACED if context.keeps_count or len(self.gained) >= len(self.lost) else _CARRIED
        added = context.added_words.union(*(words(self.new.text(case.lines)) for case in self.gained))
        gone, left_with_code = [], 0
        for case in self.lost:
            text = self.old.text(case.lines)
            used = words(text.partition(case.name)[2] or text)
            if _strength(case.skip) == 2 or not (case.checks or _calls(b"\n".join(case.body))):
                continue
            if case.body in bodies or self._keeps_name(case, context):
                continue
            if max(_share(used, added), _share(used - kept, added)) >= enough:
                continue
            if context.keeps_count and _is_reworded(case.name, context.titles):
                continue
            if context.subject.lost_any(text):
                left_with_code += 1
            elif not (self._is_unmarked(case) and self._is_run_otherwise(case)):
                gone.append(case)
        return gone if len(gone) > left_with_code else []

    def _keeps_name(self, case: Case, context: _Context) -> bool:
        """A title that stays in place has been given to some helper that runs it."""
        is_added = len(case.name) >= _TELLING_NAME and case.name in context.added
        return is_added and (b" " in case.name or not self._is_unmarked(case))

    def _is_unmarked(self, case: Case) -> bool:
        """Whether its body stands untouched, though it is a test no more."""
        body = range(case.lines.stop - len(case.body), case.lines.stop)
        untouched = not any(e.old < body.stop and body.start < e.old + e.old_count for e in self.file.edits)
        return bool(case.body) and untouched

    def _is_run_otherwise(self, case: Case) -> bool:
        """Whether something calls it, or it gains an annotation, perhaps the project's own for a test."""
        edits = (
            e for e in self.file.edits if e.old < case.lines.stop and case.lines.start < e.old + e.old_count
        )
        annotated = any(self.new.has_annotation(edit.new_lines()) for edit in edits)
        return annotated or self.new.raw.count(case.name + b"(") > 1

    def deletion(self, gone: list[Case], subject: Subject) -> Fact:
        live = b"\n".join(self.new.lines)
        if all(self.new.raw.count(case.name) > live.count(case.name) for case in gone):
            verb = "comments out"
        else:
            verb = "turns off" if any(map(self._is_unmarked, gone)) else "deletes"
        tests = "at least " * (1 < len(gone) < len(self.lost)) + _named(gone)
        return _loss(self.path, self._line_now(gone[0].lines.start), f"{verb} {tests}", subject, len(gone))

    def _line_now(self, old: int) -> int:
        line = old
        for edit in self.file.edits:
            if edit.old <= old:
                past = old - edit.old - edit.old_count
                line = edit.new + (
                    edit.new_count + past if past >= 0 else min(old - edit.old, edit.new_count)
                )
        return max(1, min(line + 1, self.new.length))


def _loss(path: str, line: int, message: str, subject: Subject, count: int) -> Fact:
    """Where code goes too, what was tested may have gone with it, unless far more tests go."""
    if not subject.lines_lost:
        why = "no production code is removed" if subject.is_changed() else "no production code changes"
    elif count >= _MANY + subject.lines_lost:
        why = f"production code loses only {_count(subject.lines_lost, 'line')}"
    else:
        return Fact(path, line, message, is_exact=False)
    return Fact(path, line, f"{message}, though {why}")


def _strength(skip: Mark | None) -> int:
    return 1 + skip.always if skip else 0


def _share(wanted: set[bytes], present: set[bytes]) -> float:
    return len(wanted & present) / len(wanted) if wanted else 0


def _calls(text: bytes) -> set[bytes]:
    return set(re.findall(rb"\b(\w++)!?\s*[(.]", text))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _named(cases: list[Case]) -> str:
    first = _quote(cases[0].name)
    return (
        f"the test {first}"
        if len(cases) == 1
        else f"{len(cases):,} tests ({first} and {len(cases) - 1:,} more)"
    )


def _quote(source: bytes) -> str:
    text = " ".join(source.decode(errors="replace").split())
    return f"`{text if len(text) <= _QUOTED else text[: _QUOTED - 3] + '...'}`"
