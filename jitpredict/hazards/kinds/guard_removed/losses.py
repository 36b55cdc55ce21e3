"""Comparing the statements of each changed function, before and after, for the checks that it loses."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jitpredict.change.change import Change, ChangedFunction, FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.equivalences import spelling
from jitpredict.hazards.hazard import Fact, quoted
from jitpredict.hazards.kinds.guard_removed.checks import (
    Check,
    check_of,
    check_of_mark,
    names_a_check,
    refuses,
    subjects,
    terms,
)
from jitpredict.hazards.kinds.guard_removed.elsewhere import Elsewhere
from jitpredict.source.functions import Definition
from jitpredict.source.source import Source
from jitpredict.source.tree import Span, Statement, walk
from jitpredict.source.words import CONDITIONS, code_words, is_name, word_set

_CONSTANTS = word_set("true false True False 0 1")
_BRANCHING = CONDITIONS | word_set("else switch match try catch except rescue ? ?. ?? ?: && ||")
_OTHERWISE = word_set("else elif elsif elseif")
_LOOPS = word_set("for foreach while loop do")
_ASSIGNS = word_set("= :=")
_NOTHING = word_set("nil null NULL nullptr None undefined")
_LONGEST_GUARD = 3
"""In statements. A longer block is a branch that does work of its own."""
_NEAR = 4
"""So many statements after a guard stand for the code that it guards."""
_MOST_LINES_AT_THE_TOP = 1000
"""Code outside functions is compared only in a file up to this long, as all of the file has to be parsed."""

Key = tuple[bytes, ...]


class _Step(NamedTuple):
    """A statement without those that it holds, or a decorator."""

    span: Span
    key: Key
    check: Check | None
    statement: Statement


def find_losses(change: Change, files: dict[FileChange, list[Edit]]) -> Iterator[Fact]:
    """`files`: each with the edits that give a reason to look."""
    rest = {family: Elsewhere(change, family) for family in {file.language.family for file in files}}
    for file, edits in files.items():
        deleted = _deleted_lines(file)
        elsewhere = rest[file.language.family]
        for pair in _worth_comparing(file, edits, deleted):
            yield from _Comparison(file, pair, deleted, change.renames.names, elsewhere).facts()


def _worth_comparing(file: FileChange, edits: list[Edit], deleted: set[int]) -> list[ChangedFunction]:
    """A pair without functions stands for the code outside them."""
    calm = {line for edit in set(file.edits).difference(edits) for line in edit.old_lines()}
    around = set(map(file.old.function_at, deleted - calm))
    if len(file.old.lines) > _MOST_LINES_AT_THE_TOP:
        around.discard(None)
    doubtful = {function for function in around if _edits_a_check(file.old, function, deleted)}
    if not doubtful:
        return []
    kept = [pair for pair in file.functions if pair.old and pair.new]
    pairs = [pair for pair in kept if pair.old in doubtful]
    if None in doubtful and kept == file.functions:
        pairs.append(ChangedFunction(None, None))
    return pairs


def _edits_a_check(source: Source, function: Definition | None, deleted: set[int]) -> bool:
    """Whether one of the lines holds a check or its exit."""
    edited = (each for each in _statements(source, function) if not deleted.isdisjoint(each.lines))
    for span, check in (part for statement in edited for part in _parts(source, statement)):
        spans = [span, *(last.head for last in check.under[-1:])] if check else []
        if any(not deleted.isdisjoint(each.lines) for each in spans):
            return True
    return False


def _deleted_lines(file: FileChange) -> set[int]:
    """With those that a new comment encloses, and without those that only move."""
    found = {edit.old + at for edit in file.edits for at in range(len(edit.old_keys)) if edit.deletes(at)}
    if any(b"/*" in edit.added for edit in file.edits):
        before, after = file.old.outline.split(b"\n"), file.new.outline.split(b"\n")
        kept = ((n, file.line_after(n)) for n, line in enumerate(before) if line.strip())
        found.update(old for old, new in kept if new is not None and not after[new].strip())
    return found


class _Comparison:
    """Of one function or, without one, of the code outside functions."""

    def __init__(
        self,
        file: FileChange,
        function: ChangedFunction,
        deleted: set[int],
        renames: dict[bytes, bytes],
        elsewhere: Elsewhere,
    ) -> None:
        (old, new), self._renames = function, renames
        self._file, self._name, self._elsewhere = file, new.name if new else "", elsewhere
        self._old = _steps(file.old, old, renames)
        self._new = _steps(file.new, new, {})
        before, after = Counter(step.key for step in self._old), Counter(step.key for step in self._new)
        lost, won = before - after, after - before
        self._gone = [s for s in self._old if s.key in lost and not deleted.isdisjoint(s.span.lines)]
        self._gone_spans = {step.span for step in self._gone}
        self._gained = [step for step in self._new if step.key in won and step.key != (b"pass",)]
        self._gained_words = {word for step in self._gained for word in step.span.words}
        self._gained_branches = [
            step.check.condition.split([b";"])[-1] if step.check and step.check.condition else step.span
            for step in self._gained
            if step.check or not _BRANCHING.isdisjoint(step.span.words)
        ]
        self._lines = new.lines if new else range(0)

    def facts(self) -> Iterator[Fact]:
        for step in self._old:
            if step.check is None:
                continue
            if step.span not in self._gone_spans:
                fact = self._lost_exit(step, step.check)
            elif heir := self._heirs.get(_place(step.statement, step.check)):
                fact = self._weakened(step, step.check, heir)
            else:
                fact = self._dropped(step, step.check)
            if fact:
                yield fact

    @cached_property
    def _heirs(self) -> dict[Key, Check]:
        return {_place(step.statement, step.check): step.check for step in self._gained if step.check}

    def _weakened(self, step: _Step, old: Check, new: Check) -> Fact | None:
        if len(self._gained_branches) > 1:
            return None
        before, after = ({self._key(term): term for term in terms(c.condition)} for c in (old, new))
        added = [term for key, term in after.items() if key not in before]
        if any(len(term) == 1 and term.first in _CONSTANTS for term in added):
            if len(self._gained) > 1 or not subjects(new.condition) <= subjects(old.condition):
                return None
            message = f"turns {quoted(old.shown.text)} into {quoted(new.shown.text)}{self._where('in')}"
            return self._fact(old.shown, message, is_exact=old.exit is not None or old.noun != "condition")
        lost = [term for key, term in before.items() if key not in after]
        if added or not lost or self._is_accounted_for(lost, step, new.shown.lines):
            return None
        message = f"drops {quoted(lost[0].text)} from a condition{self._where('in')}"
        return self._fact(lost[0], f"{message}, which now reads {quoted(new.shown.text)}", is_exact=False)

    def _dropped(self, step: _Step, check: Check) -> Fact | None:
        message = f"drops the {check.noun} {quoted(check.shown.text)}{self._where('from')}"
        if self._unwraps_a_missing_value(step, check):
            return self._fact(check.shown, f"{message}, and keeps code that it wrapped", is_exact=False)
        if self._gained_branches or not self._gained_words.isdisjoint(subjects(check.condition)):
            return None
        if self._does_work(check) or self._is_accounted_for(terms(check.condition), step):
            return None
        if check.under and all(map(self._stays, check.under)) and not (check.exit and self._gained):
            return self._fact(check.shown, f"{message}, and keeps the code that it wrapped", is_exact=False)
        if step.span is not step.statement.head:  # A decorator.
            return self._fact(check.shown, message, not self._gained) if self._stays(step.statement) else None
        if not self._guards_what_stays(step.statement, check) or self._is_replaced(step.statement, check):
            return None
        if check.exit and check.under:
            message += f", with its {quoted(check.exit.text.rstrip(';'))}"
        return self._fact(check.shown, message, is_exact=not self._gained)

    def _unwraps_a_missing_value(self, step: _Step, check: Check) -> bool:
        """Whether new code uses what was tested for null, and tests it no more."""
        names = subjects(check.condition)
        if check.exit or len(names) != 1 or _NOTHING.isdisjoint(check.condition.words):
            return False
        if not names <= self._gained_words or any(names <= set(each.words) for each in self._gained_branches):
            return False
        keeps_a_call = any(self._stays(each) and any(each.head.calls()) for each in check.under)
        return keeps_a_call and not self._is_accounted_for([check.condition], step, self._lines)

    def _lost_exit(self, step: _Step, check: Check) -> Fact | None:
        if not (check.exit and check.under) or self._stays(check.under[-1]) or self._gained:
            return None
        if step.key not in self._without_exit or not self._guards_what_stays(step.statement, check):
            return None
        exit = quoted(check.exit.text.rstrip(";"))
        message = f"drops {exit} from under {quoted(check.shown.text)}{self._where('in')}"
        return self._fact(check.exit, message, is_exact=True, condition=check.condition)

    @cached_property
    def _without_exit(self) -> set[Key]:
        return {step.key for step in self._new if step.check and not step.check.exit}

    def _is_accounted_for(self, lost: list[Span], step: _Step, apart_from: range = range(0)) -> bool:
        """Whether a term turns up elsewhere, or a thing that it asks about goes too."""
        for term in lost:
            renamed = {self._renames.get(name, name) for name in subjects(term)}
            called = {word for call in term.calls() for word in code_words(call.name)[-1:]}
            things = {word for word in term.words if is_name(word)} - called
            if self._elsewhere.tests(renamed, self._file, apart_from) or any(
                self._goes(n, step) for n in things
            ):
                return True
        return False

    def _goes(self, name: bytes, step: _Step) -> bool:
        if name in self._unset:
            return True
        if name in self._words_left or (step.check and step.check.noun == "check"):
            return False
        return self._elsewhere.deletes_a_use(name, self._file, step.statement.lines)

    @cached_property
    def _words_left(self) -> set[bytes]:
        return set(code_words(self._file.new.outline))

    @cached_property
    def _unset(self) -> set[bytes]:
        """The names that lose an assignment, and the parameters that go."""
        plain = [step.span for step in self._gone if not step.check]
        targets = (parts[0] for span in plain if len(parts := span.split(_ASSIGNS)) > 1)
        header = set(self._old[0].statement.head.words) if self._name else set()
        lost_parameters = header.difference(*(step.span.words for step in self._new))
        return lost_parameters.union(*map(subjects, targets))

    def _does_work(self, check: Check) -> bool:
        """As in `if err := save(); err != nil`, where the check only leaves with its call."""
        if check.shown.first == b"let":  # Rust's `let Ok(text) = read() else` is there for the name it binds.
            pattern = check.shown.split(_ASSIGNS)[0]
            return any(name[:1].islower() for name in subjects(pattern))
        calls = [call.span for call in check.condition.calls()]
        if check.noun != "condition" or any(names_a_check(self._file.language, c) for c in calls):
            return False
        return bool(calls) and not _ASSIGNS.isdisjoint(text for _, text in check.condition.outer())

    def _guards_what_stays(self, statement: Statement, check: Check) -> bool:
        gives_up = check.exit and refuses(check.exit) and len(check.under) <= _LONGEST_GUARD
        if check.noun == "condition" and not gives_up:
            return False
        after = self._following.get(statement, [])
        if not after or after[0].first in _OTHERWISE or not all(map(self._stays, statement.around())):
            return False
        if check.exit and _changes_nothing(check.exit, statement, after[0]):
            return False
        others = [each for each in after if not check_of(self._file.language, each)] or after
        return 2 * sum(map(self._stays, others)) > len(others)

    @cached_property
    def _following(self) -> dict[Statement, list[Statement]]:
        """What comes next after each statement, in its block or else in those around that."""
        statements = list(dict.fromkeys(step.statement for step in self._old))
        found: dict[Statement, list[Statement]] = {}
        for block in [[s for s in statements if not s.parent], *(s.body for s in statements)]:
            for at, each in enumerate(block):
                beyond = found.get(each.parent, []) if each.parent else []
                found[each] = block[at + 1 : at + 1 + _NEAR] or beyond
        return found

    def _is_replaced(self, statement: Statement, check: Check) -> bool:
        """By new code in its place, or by a new guard of the same thing or in what is called next."""
        calls = (call.name for each in self._following[statement] for call in each.head.calls())
        guarded = self._elsewhere.near_new_guards
        is_passed_on = any(word in guarded for name in calls for word in code_words(name)[-1:])
        is_in_its_place = self._file.place_after(statement.lines.start) in self._gained_lines
        return is_in_its_place or is_passed_on or subjects(check.condition) <= guarded

    @cached_property
    def _gained_lines(self) -> set[int]:
        return {line for step in self._gained for line in step.span.lines}

    def _stays(self, statement: Statement) -> bool:
        is_header = bool(self._name) and statement.parent is None
        return is_header or statement.head not in self._gone_spans

    def _key(self, span: Span) -> Key:
        return _key(self._file.old, span, self._renames)

    def _where(self, preposition: str) -> str:
        return f" {preposition} {self._name}" if self._name else ""

    def _fact(self, lost: Span, message: str, is_exact: bool, condition: Span | None = None) -> Fact:
        asked = condition or lost
        names = [word.decode(errors="replace") for word in sorted(subjects(asked))]
        names += filter(None, [self._name, "check", "guard", "condition", "validation"])
        what = f"{self._name} {b' '.join(asked.words)!r}"
        line = self._file.place_after(lost.lines.start) + 1
        return Fact(self._file.path, line, message, what, is_exact, names=names)


def _statements(source: Source, function: Definition | None) -> Iterator[Statement]:
    """Without those of the functions within it."""
    for statement in walk(source.statements_of(function) if function else source.statements_around_functions):
        line = statement.head.lines.start
        if statement.head and source.function_at(line) == function and source.production_lines[line]:
            yield statement


def _parts(source: Source, statement: Statement) -> Iterator[tuple[Span, Check | None]]:
    """Its decorators and its head, each with the check that it makes."""
    yield from ((mark, check_of_mark(mark)) for mark in statement.marks)
    yield statement.head, check_of(source.language, statement)


def _steps(source: Source, function: Definition | None, renames: dict[bytes, bytes]) -> list[_Step]:
    return [
        _Step(span, _key(source, span, renames), check, statement)
        for statement in _statements(source, function)
        for span, check in _parts(source, statement)
    ]


def _key(source: Source, span: Span, renames: dict[bytes, bytes]) -> Key:
    words = spelling(source.language, span.own_tokens)
    return tuple(map(renames.get, words, words))


def _changes_nothing(exit: Span, guard: Statement, following: Statement) -> bool:
    """Whether the same exit comes next, or it only skips to the end of a loop that ends there anyway."""
    loop = next((each for each in guard.around() if each.head.first in _LOOPS), None)
    ends_its_loop = loop is not None and following.start >= loop.stop
    return exit.words == following.words or (exit.first == b"continue" and ends_its_loop)


def _place(statement: Statement, check: Check) -> Key:
    """The same for a check before and after its condition is edited."""
    governed = check.under[0].head if check.under else check.exit
    return (statement.head.first, *(governed.words if governed else ()))
