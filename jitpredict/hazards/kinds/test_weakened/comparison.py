"""Finding what each old test has become, and telling what it lost."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from heapq import nlargest
from itertools import compress, zip_longest
from operator import attrgetter
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.change.equivalences import spelling
from jitpredict.hazards.hazard import Fact, Proposal, cited, quoted
from jitpredict.hazards.kinds.test_weakened.assertions import (
    Assertion,
    changed_literal,
    is_looser,
    most_alike,
)
from jitpredict.hazards.kinds.test_weakened.frameworks import FRAMEWORKS
from jitpredict.hazards.kinds.test_weakened.shadows import may_shadow
from jitpredict.hazards.kinds.test_weakened.suite import (
    FOCUS,
    MAY_SKIP,
    SHADOW,
    SKIP,
    Case,
    Switch,
    helper,
    tests_of,
)
from jitpredict.hazards.kinds.test_weakened.untouched import without_untouched_tests
from jitpredict.history.store.records import Node
from jitpredict.messages.removals import removes_tests
from jitpredict.source.conventions import TEST
from jitpredict.source.languages import is_source
from jitpredict.source.source import Source
from jitpredict.source.tree import Span
from jitpredict.source.words import code_words, is_name, name_parts, word_set
from jitpredict.wording import counted

_LONGEST_SHARED = 44
_NEAREST = 10
"""An assertion that goes is compared with this many of those that come."""
_PRINTING = word_set("print println Println Printf puts log Log Logf debug info WriteLine var_dump")


class _Loss(NamedTuple):
    assertion: Assertion
    line: int
    message: str
    is_exact: bool = True


class _Version(NamedTuple):
    source: Source
    tests: list[Case]


def _read(old: Source, new: Source) -> tuple[_Version, _Version]:
    return _Version(old, tests_of(old)), _Version(new, tests_of(new))


def _touched(file: FileChange) -> tuple[_Version, _Version]:
    return _read(file.old, file.new) if may_shadow(file) else _read(*without_untouched_tests(file))


def find_weakened(proposal: Proposal, files: list[FileChange], doubtful: list[FileChange]) -> list[Fact]:
    """The touched tests of the `doubtful` files come first. More is read only if they give cause."""
    versions = {file: _touched(file) for file in doubtful}
    comparison = _Comparison(proposal, versions)
    if files != doubtful and (comparison.facts or comparison.loses_a_test()):
        versions = {file: _touched(file) for file in files}
        comparison = _Comparison(proposal, versions)
    if whole := comparison.files_to_read_whole():
        comparison = _Comparison(proposal, versions | {file: _read(file.old, file.new) for file in whole})
    return comparison.facts


class _Comparison:
    def __init__(self, proposal: Proposal, files: Mapping[FileChange, tuple[_Version, _Version]]) -> None:
        """`files`: each with its old and its new version."""
        self._proposal, self._files = proposal, files
        change = proposal.change
        self._changes_code = change.changes_code or any(file.is_unread_code() for file in change.files)
        self._old = {file: old.tests for file, (old, _) in files.items()}
        self._new = {file: new.tests for file, (_, new) in files.items()}
        self._file_of = {case: file for file in files for case in (*self._old[file], *self._new[file])}
        self._gone = [case for file in files for case in self._old[file]]
        self._fresh = [case for file in files for case in self._new[file]]
        self._was: dict[Case, Case] = {}
        self._writers: dict[FileChange, list[int]] = {}
        self._pair(lambda case: (self._file_of[case], case.groups, case.name, case.body))
        self._pair(lambda case: (case.name, case.body))
        self._pair(lambda case: (self._file_of[case], case.groups, case.name))
        self._pair(attrgetter("body"))
        self._pair(lambda case: (self._file_of[case], case.name))
        self._pair_renamed()
        self._moved_and_edited = {tuple(name_parts(case.name)) for case in self._fresh}
        self.facts = list(self._facts())

    def loses_a_test(self) -> bool:
        return bool(self._gone)

    def files_to_read_whole(self) -> set[FileChange]:
        """A new mark may reach the tests that were left out, and a test that goes may have a twin there."""
        told = {fact.path for fact in self.facts}
        gone = [old for old in self._gone if self._file_of[old].path in told]
        focused = [new for new in self._fresh if FOCUS in new.effects]
        marked = [new for new, old in self._was.items() if new.effects != old.effects]
        return {self._file_of[case] for case in gone + focused + marked}

    def _facts(self) -> Iterator[Fact]:
        lost = set(self._gone)
        for file in self._files:
            yield from self._switched(file)
            yield from self._deleted(file, [case for case in self._old[file] if case in lost])
            self._pair_helpers(file)
        for new, old in self._was.items():
            yield from self._weakened(old, new)

    def _pair(self, key: Callable[[Case], Hashable]) -> None:
        """Each test that is gone becomes the first fresh one with the same key."""
        waiting: dict[Hashable, deque[Case]] = defaultdict(deque)
        for old in self._gone:
            waiting[key(old)].append(old)
        for new in self._fresh:
            if candidates := waiting.get(key(new)):
                self._was[new] = candidates.popleft()
        paired = set(self._was.values())
        self._gone = [case for case in self._gone if case not in paired]
        self._fresh = [case for case in self._fresh if case not in self._was]

    def _pair_renamed(self) -> None:
        """A fresh test is the old one in whose place it stands, if it keeps most of that one's lines."""
        starts = {(self._file_of[new], new.lines.start): new for new in self._fresh}
        heirs = {}
        for old in self._gone:
            file = self._file_of[old]
            if new := starts.get((file, file.place_after(old.lines.start))):
                kept = [line for line in map(file.line_after, old.lines) if line is not None]
                heirs[old] = new if 2 * sum(line in new.lines for line in kept) > len(old.lines) else old
        self._pair(lambda case: heirs.get(case, case))

    def _pair_helpers(self, file: FileChange) -> None:
        """Assertions also stand in the functions that tests call."""
        if file.kind != TEST or file.language.family not in FRAMEWORKS:
            return
        was, now = self._files[file]
        if not (_is_in_helper(was, file.deleted_lines()) or _is_in_helper(now, file.added_lines())):
            return
        in_tests = _lines_of(was.tests)
        for before, after in file.functions:
            if before and after and in_tests.isdisjoint(before.lines):
                old, new = helper(file.old, before), helper(file.new, after)
                if old and new:
                    self._file_of[old] = self._file_of[new] = file
                    self._was[new] = old

    def _switched(self, file: FileChange) -> Iterator[Fact]:
        affected: dict[Switch, list[Case]] = defaultdict(list)
        for new in self._new[file]:
            if switch := _new_switch(self._was.get(new), new):
                affected[switch].append(new)
        for (effect, line, text), cases in affected.items():
            fact = Fact(file.path, line + 1, "", f"{effect} {cases[0].groups} {cases[0].name}")
            if effect == FOCUS:
                yield fact._replace(message=f"focuses {_named(cases)} with {quoted(text)}", level="high")
                continue
            message = {
                SKIP: f"silences {_named(cases)} with {quoted(text)}",
                MAY_SKIP: f"may now silence {_named(cases)} with {quoted(text)}",
                SHADOW: f"defines {quoted(text)} again, which shadows {_named(cases)} above",
            }[effect]
            olds = [self._was[case] for case in cases if case in self._was]
            yield self._told(fact._replace(message=message, is_exact=effect != MAY_SKIP), olds)

    def _deleted(self, file: FileChange, gone: list[Case]) -> Iterator[Fact]:
        if not gone or self._goes_with_a_file(file):
            return
        lines = _lines_of(gone)
        others = _words(text for line, text in enumerate(file.old.lines) if line not in lines)
        staying = {case.body for case in self._new[file]}
        in_tests = _lines_of(self._new[file])
        lost: dict[str, list[Case]] = defaultdict(list)
        for case in gone:
            if case.switch(SKIP, SHADOW) or case.body in staying:
                continue
            if verb := self._fate(file, case, others, in_tests):
                lost[verb].append(case)
        heirs = [case for case in self._fresh if any(not each.is_always_true for each in case.assertions)]
        if self._changes_code and any(self._file_of[case] is file for case in heirs):
            lost.pop("deletes", None)  # They are written anew for the new code.
        others_grow = any(edit.new + at in in_tests for edit, offsets in file.fresh_code() for at in offsets)
        for verb, cases in lost.items():
            line = file.place_after(cases[0].lines.start) + 1
            is_exact = verb != "deletes" or not (heirs or others_grow)
            message, what = f"{verb} {_named(cases)}", f"{verb} {[case.name for case in cases]}"
            is_said = verb == "deletes" and removes_tests(self._proposal.message)
            yield self._told(Fact(file.path, line, message, what, is_exact, is_announced=is_said), cases)

    def _fate(self, file: FileChange, case: Case, others: set[bytes], in_tests: set[int]) -> str:
        """What is done to a test that is gone. Empty if it lives on, or goes with its code."""
        words = _words(case.statement.words)
        if not self._vanished.isdisjoint(words):
            return ""
        body = case.statement.body or [case.statement]
        if self._is_commented_out(file, body[-1]):
            return "comments out"
        kept = [file.line_after(each.span.lines.start) for each in case.assertions]
        if kept and None not in kept:
            line = kept[0] or 0
            return "" if line in in_tests or not _is_left_unused(file, line) else "no longer declares"
        own = _words(case.body) - others
        is_merged = self._is_added(own, 0.5) if own else self._is_added(_words(case.body), 0.8)
        return "" if is_merged or tuple(name_parts(case.name)) in self._moved_and_edited else "deletes"

    def _weakened(self, old: Case, new: Case) -> Iterator[Fact]:
        """The gravest loss among its assertions, if there is one."""
        if old.body == new.body:
            return
        for before, line, message, is_exact in nlargest(1, self._losses(old, new), attrgetter("is_exact")):
            if old.switch(SKIP, SHADOW) or new.switch(SKIP, SHADOW):
                return
            what = f"{old.groups} {old.name} {before.span.text}"
            message = f"in {quoted(new.name)}, {message}"
            yield self._told(
                Fact(self._file_of[new].path, line + 1, message, what, is_exact), [old], before.span
            )

    def _losses(self, old: Case, new: Case) -> Iterator[_Loss]:
        file = self._file_of[old]
        gone, came = _differing(file, old.assertions, new.assertions)
        missing = len(gone) - len(came)
        twins = {each.span.words: each for each in came}
        for before in gone:
            if before.is_always_true or not self._vanished.isdisjoint(_words(before.span.words)):
                continue
            after = twins.get(before.span.words) or most_alike(before, came[:_NEAREST])
            text = quoted(before.span.text)
            if after and (loss := self._loss(before, after, missing >= 0)):
                yield loss
            elif missing > 0 and before.span.words not in twins:
                line = (
                    file.place_after(before.span.lines.start) if file is self._file_of[new] else new.lines[0]
                )
                if self._is_commented_out(file, before.span):
                    yield _Loss(before, line, f"comments out {text}")
                elif not self._lives_on(before, old, new, bool(came)):
                    yield _Loss(before, line, f"drops {text}", is_exact=not came)
            elif after and self._only_expects_otherwise(old, new, before, after):
                message = "changes {} to {}".format(*_contrasted(before.span, after.span))
                yield _Loss(before, after.span.lines.start, message, is_exact=False)

    def _loss(self, before: Assertion, after: Assertion, gains_none: bool) -> _Loss | None:
        """`gains_none`: whether the test gains no further assertion, which might make up for a looser one."""
        old, new, line = quoted(before.span.text), quoted(after.span.text), after.span.lines.start
        if after.hindrance and after.hindered > before.hindered:
            how, is_certain = after.hindrance
            if is_certain or (old == new and not self._changes_code):
                return _Loss(before, line, f"puts {new} {how}", is_certain)
        if after.is_always_true:
            return _Loss(before, line, f"makes {old} always true, as {new}")
        if gains_none and is_looser(before, after):
            return _Loss(before, line, "loosens {} to {}".format(*_contrasted(before.span, after.span)))
        return None

    def _only_expects_otherwise(self, old: Case, new: Case, before: Assertion, after: Assertion) -> bool:
        if len(self._proposal.change.files) > 1 or self._changes_code:
            return False
        lost = Counter(old.body) - Counter(new.body)
        return lost.total() == 1 and changed_literal(before, after) is not None

    def _lives_on(self, assertion: Assertion, old: Case, new: Case, has_others: bool) -> bool:
        """Whether it moves, is merged into another, or gives way to a call that may check the same."""
        words = _words(assertion.span.words)
        is_only_disarmed = words <= _words(new.statement.words) | {b"assert"} and not has_others
        if self._is_added(words, 0.8) and not is_only_disarmed:
            return True
        return bool(_called(new) - _called(old) - _PRINTING)

    def _is_added(self, words: set[bytes], share: float) -> bool:
        return len(words & self._added) >= share * len(words)

    def _is_commented_out(self, file: FileChange, span: Span) -> bool:
        line = span.lines.start
        written = b"".join(file.old.lines[line].split())
        return written in self._comments[file]

    def _goes_with_a_file(self, file: FileChange) -> bool:
        return any(stem in _stem(file.path) for stem in self._deleted_stems) and file.kind == TEST

    @cached_property
    def _deleted_stems(self) -> set[str]:
        deleted = (file for file in self._proposal.change.files if file.kind != TEST and not file.patch.blob)
        return {_stem(file.path) for file in deleted if is_source(file.path) and len(_stem(file.path)) > 2}

    @cached_property
    def _comments(self) -> dict[FileChange, set[bytes]]:
        """The lines of each file that hold no code, without whitespace and comment marks."""
        found = {}
        for file in self._files:
            pairs = zip(file.new.written.split(b"\n"), file.new.outline.split(b"\n"), strict=False)
            lines = (text for text, code in pairs if not code.strip(b"\0 \t\r"))
            found[file] = {b"".join(text.split()).lstrip(b"/#*").removesuffix(b"*/") for text in lines}
        return found

    @cached_property
    def _added(self) -> set[bytes]:
        """The words that tests and their data gain, outside comments."""
        words: set[bytes] = set()
        for file in {*self._files, *(each for each in self._proposal.change.files if each.kind == TEST)}:
            lines = set(file.added_lines())
            if file in self._files:
                _, new = self._files[file]
                words |= _words(
                    compress(new.source.tokens.texts, map(lines.__contains__, new.source.tokens.lines))
                )
            else:
                words |= _words(edit.added for edit in file.edits)
        return words

    @cached_property
    def _vanished(self) -> set[bytes]:
        """The names that a file of production code had, and that neither it nor any new code has now."""
        if not self._changes_code:
            return set()
        files = self._proposal.change.production
        found: set[bytes] = set()
        for file in files:
            if deleted := _words(edit.old_code for edit in file.edits):
                found |= deleted - _words([file.new.outline])
        added = _words(line for file in files for edit in file.edits for line in edit.new_code)
        return {word for word in found - added if len(word) > 2 and is_name(word)}

    def _told(self, fact: Fact, olds: list[Case], part: Span | None = None) -> Fact:
        """With what the rest of the change and the history add to it."""
        if self._changes_code:
            fact = fact._replace(is_exact=False)
        else:
            fact = fact._replace(message=f"{fact.message}, though no production code changes")
        history = self._proposal.history
        for old in olds:
            if (fix := self._fix_behind(self._file_of[old], (part or old.statement).lines)) is not None:
                subject = "it" if part or len(olds) == 1 else quoted(old.name)
                message = f"{fact.message}; {subject} came with the fix {cited(history, fix)}"
                return fact._replace(message=message, commits=[history.numbered(fix).hash])
        return fact

    def _fix_behind(self, file: FileChange, lines: range) -> int | None:
        """The fix that wrote the first of these old lines, and most of them."""
        history, parent = self._proposal.history, self._proposal.parent
        if parent is None:
            return None
        if file not in self._writers:
            self._writers[file] = history.writers(file.patch.old_path, file.patch.old_blob, parent)
        writers = self._writers[file][lines.start : lines.stop]
        if not writers or writers[0] < 0 or 2 * writers.count(writers[0]) <= len(writers):
            return None
        return writers[0] if self._is_fix_at(writers[0], parent) else None

    @cached_property
    def _is_fix_at(self) -> Callable[[int, Node], bool]:
        from jitpredict.labels.fixes import Fixes  # Only a finding needs it.

        return Fixes(self._proposal.history).is_fix


def _lines_of(cases: list[Case]) -> set[int]:
    return {line for case in cases for line in case.lines}


def _is_in_helper(version: _Version, lines: Iterable[int]) -> bool:
    """Whether one of these lines is in the body of a function, and in none of the tests."""
    source, tests = version
    in_tests = _lines_of(tests)
    indented = (line for line in lines if line not in in_tests and source.lines[line][:1].isspace())
    return any(map(source.function_at, indented))


def _new_switch(old: Case | None, new: Case) -> Switch | None:
    """A test that is skipped from its start loses nothing, but a focus mark or a second name is a slip."""
    if old and old.is_switched_as(new):
        return None
    for effect in (FOCUS, SHADOW):
        if new.switch(effect) and not (old and old.switch(effect)):
            return new.switch(effect)
    if old is None or not new.switches or old.switch(SKIP, SHADOW):
        return None
    return new.switch(SKIP) or (None if old.switch(MAY_SKIP) else new.switch(MAY_SKIP))


def _differing(
    file: FileChange, old: list[Assertion], new: list[Assertion]
) -> tuple[list[Assertion], list[Assertion]]:
    """The assertions that only the old test has, and only the new one, whatever a formatter did."""

    def written(each: Assertion) -> Hashable:
        return each.span.words, each.hindered

    def meant(each: Assertion) -> Hashable:
        return spelling(file.language, each.span.own_tokens), each.hindered

    for key in (written, meant):  # The first is quick, and pairs most.
        old, new = _without(old, new, key), _without(new, old, key)
    return old, new


def _without(
    own: list[Assertion], others: list[Assertion], key: Callable[[Assertion], Hashable]
) -> list[Assertion]:
    spare = Counter(map(key, others))
    found = []
    for each in own:
        spare[words := key(each)] -= 1
        if spare[words] < 0:
            found.append(each)
    return found


def _is_left_unused(file: FileChange, line: int) -> bool:
    """Whether the function at this new line is neither called nor newly annotated."""
    function = file.new.function_at(line)
    if function is None or file.new.text.count(function.name.encode()) > 1:
        return False
    return not any(statement.marks for statement in file.new.statements_of(function))


def _called(case: Case) -> set[bytes]:
    return {code_words(call.name)[-1] for statement in case.statement.body for call in statement.calls()}


def _contrasted(old: Span, new: Span) -> tuple[str, str]:
    """Quotes of both that show where they differ, also if they begin alike for long."""
    shared = next((at for at, (a, b) in enumerate(zip_longest(old.text, new.text)) if a != b), 0)
    if shared < _LONGEST_SHARED:
        return quoted(old.text), quoted(new.text)
    start = shared - _LONGEST_SHARED // 2
    return quoted("..." + old.text[start:]), quoted("..." + new.text[start:])


def _words(texts: Iterable[bytes]) -> set[bytes]:
    return set(code_words(b" ".join(texts)))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0].lower()


def _named(cases: list[Case]) -> str:
    first = quoted(cases[0].name)
    if len(cases) == 1:
        return f"the test {first}"
    return f"{counted(len(cases), 'test')} ({first} and {len(cases) - 1:,} more)"
