"""Finding what each old test has become, and telling what it lost."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from jitpredict.change.change import FileChange
from jitpredict.change.equivalences import spelling
from jitpredict.hazards.hazard import Fact, Proposal, cited, quoted
from jitpredict.hazards.kinds.test_weakened.assertions import Assertion, changed_literal, is_looser
from jitpredict.hazards.kinds.test_weakened.suite import FOCUS, MAY_SKIP, SHADOW, SKIP, Case, Switch, tests_of
from jitpredict.labels.fixes import Fixes
from jitpredict.source.conventions import TEST
from jitpredict.source.languages import is_source
from jitpredict.source.tree import Span
from jitpredict.source.words import code_words, is_name, name_parts, word_set
from jitpredict.wording import counted

_NEAREST = 10
"""An assertion that goes is compared with this many of those that come."""
_PRINTING = word_set("print println Println Printf puts log Log Logf debug info WriteLine var_dump")


class Comparison:
    def __init__(self, proposal: Proposal, files: list[FileChange]) -> None:
        self._proposal, self._files = proposal, files
        change = proposal.change
        self._changes_code = change.changes_code or any(file.is_unread_code() for file in change.files)
        self._old = {file: tests_of(file.old) for file in files}
        self._new = {file: tests_of(file.new) for file in files}
        self._file_of = {case: file for file in files for case in (*self._old[file], *self._new[file])}
        self._gone = [case for file in files for case in self._old[file]]
        self._fresh = [case for file in files for case in self._new[file]]
        self._was: dict[Case, Case] = {}
        self._writers: dict[FileChange, list[int]] = {}
        self._pair(lambda case: (self._file_of[case], case.groups, case.name, _body(case)))
        self._pair(lambda case: (case.name, _body(case)))
        self._pair(lambda case: (self._file_of[case], case.groups, case.name))
        self._pair(_body)
        self._pair(lambda case: (self._file_of[case], case.name))
        self._moved_and_edited = {tuple(name_parts(case.name)) for case in self._fresh}

    def facts(self) -> Iterator[Fact]:
        lost = set(self._gone)
        for file in self._files:
            yield from self._switched(file)
            yield from self._deleted(file, [case for case in self._old[file] if case in lost])
        for new, old in self._was.items():
            if _body(new) != _body(old) or not old.statement.body:
                yield from islice(self._weakened(old, new), 1)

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
        lines = {line for case in gone for line in case.lines}
        others = _words(text for line, text in enumerate(file.old.lines) if line not in lines)
        staying = {_body(case) for case in self._new[file]}
        in_tests = {line for case in self._new[file] for line in case.lines}
        lost: dict[str, list[Case]] = defaultdict(list)
        for case in gone:
            if case.switch(SKIP, SHADOW) or _body(case) in staying:
                continue
            if verb := self._fate(file, case, others, in_tests):
                lost[verb].append(case)
        has_heirs = any(not each.is_always_true for case in self._fresh for each in case.assertions)
        for verb, cases in lost.items():
            line = file.place_after(cases[0].lines.start) + 1
            is_exact = verb != "deletes" or not has_heirs
            message, what = f"{verb} {_named(cases)}", f"{verb} {[case.name for case in cases]}"
            yield self._told(Fact(file.path, line, message, what, is_exact), cases)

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
        own = _words(_body(case)) - others
        is_merged = self._is_added(own, 0.5) if own else self._is_added(_words(_body(case)), 0.8)
        return "" if is_merged or tuple(name_parts(case.name)) in self._moved_and_edited else "deletes"

    def _weakened(self, old: Case, new: Case) -> Iterator[Fact]:
        """The gravest first."""
        if old.switch(SKIP, SHADOW) or new.switch(SKIP, SHADOW):
            return
        found = [*self._hindered(old, new), *self._replaced(old, new)]
        for before, line, message, is_exact in sorted(found, key=lambda each: not each[3]):
            what = f"{old.groups} {old.name} {before.span.text}"
            fact = Fact(
                self._file_of[new].path, line + 1, f"in {quoted(new.name)}, {message}", what, is_exact
            )
            yield self._told(fact, [old], before.span)

    def _hindered(self, old: Case, new: Case) -> Iterator[tuple[Assertion, int, str, bool]]:
        def grade(each: Assertion) -> int:
            return (2 if each.hindrance.is_certain else 1) if each.hindrance else 0

        earlier = {each.span.words: each for each in sorted(old.assertions, key=grade, reverse=True)}
        later = {each.span.words: each for each in sorted(new.assertions, key=grade, reverse=True)}
        for words, after in sorted(later.items(), key=lambda pair: pair[1].span.start):
            before = earlier.get(words)
            if before and after.hindrance and grade(after) > grade(before):
                how, is_certain = after.hindrance
                if is_certain or not self._changes_code:
                    yield before, after.span.lines.start, f"puts {quoted(after.span.text)} {how}", is_certain

    def _replaced(self, old: Case, new: Case) -> Iterator[tuple[Assertion, int, str, bool]]:
        file = self._file_of[old]
        gone, came = _without(file, old, new), _without(file, new, old)
        missing = len(gone) - len(came)
        for before in gone:
            if before.is_always_true or not self._vanished.isdisjoint(_words(before.span.words)):
                continue
            text = quoted(before.span.text)
            weaker = (each for each in came[:_NEAREST] if each.is_always_true or is_looser(before, each))
            if after := next(weaker, None):
                came.remove(after)
                verb = "makes {} always true, as {}" if after.is_always_true else "loosens {} to {}"
                if after.is_always_true or missing >= 0:
                    yield before, after.span.lines.start, verb.format(text, quoted(after.span.text)), True
                continue
            line = (
                file.place_after(before.span.lines.start) if file is self._file_of[new] else new.lines.start
            )
            if missing > 0 and self._is_commented_out(file, before.span):
                yield before, line, f"comments out {text}", True
            elif missing > 0 and not self._lives_on(before, old, new, bool(came)):
                yield before, line, f"drops {text}", not came
            elif len(came) == 1 and self._only_expects_otherwise(old, new, before, came[0]):
                yield before, line, f"changes {text} to {quoted(came[0].span.text)}", False

    def _only_expects_otherwise(self, old: Case, new: Case, before: Assertion, after: Assertion) -> bool:
        if len(self._proposal.change.files) > 1 or self._changes_code:
            return False
        lost = Counter(_body(old)) - Counter(_body(new))
        return lost.total() == 1 and changed_literal(before, after) is not None

    def _lives_on(self, assertion: Assertion, old: Case, new: Case, has_others: bool) -> bool:
        """Whether it moves, is merged into another, or gives way to a call that may check the same."""
        words = _words(assertion.span.words)
        is_only_disarmed = words <= _words(new.statement.words) | {b"assert"} and not has_others
        if self._is_added(words, 0.8) and not is_only_disarmed:
            return True
        before, after = (
            {code_words(each.name)[-1] for each in case.statement.calls()} for case in (old, new)
        )
        return bool(after - before - _PRINTING)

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
            code = {token.line for token in file.new.tokens}
            lines = (text for line, text in enumerate(file.new.written.split(b"\n")) if line not in code)
            found[file] = {b"".join(text.split()).lstrip(b"/#*").removesuffix(b"*/") for text in lines}
        return found

    @cached_property
    def _added(self) -> set[bytes]:
        """The words that tests and their data gain, outside comments."""
        words: set[bytes] = set()
        for file in {*self._files, *(each for each in self._proposal.change.files if each.kind == TEST)}:
            lines = {line for edit in file.edits for line in edit.new_lines()}
            if file in self._new:
                words |= _words(token.text for token in file.new.tokens if token.line in lines)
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
        return writers[0] if self._fixes.is_fix(writers[0], parent) else None

    @cached_property
    def _fixes(self) -> Fixes:
        return Fixes(self._proposal.history)


def _new_switch(old: Case | None, new: Case) -> Switch | None:
    """A test that is skipped from its start loses nothing, but a focus mark or a second name is a slip."""
    for effect in (FOCUS, SHADOW):
        if new.switch(effect) and not (old and old.switch(effect)):
            return new.switch(effect)
    if old is None or old.switch(SKIP, SHADOW):
        return None
    return new.switch(SKIP) or (None if old.switch(MAY_SKIP) else new.switch(MAY_SKIP))


def _without(file: FileChange, case: Case, other: Case) -> list[Assertion]:
    """Its assertions that the other test lacks, whatever a formatter did."""

    def key(each: Assertion) -> tuple[bytes, ...]:
        return spelling(file.language, each.span.tokens.all[each.span.start : each.span.stop])

    spare = Counter(map(key, other.assertions))
    found = []
    for each in case.assertions:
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


def _body(case: Case) -> tuple[bytes, ...]:
    statement = case.statement
    return statement.words[statement.body[0].start - statement.start :] if statement.body else statement.words


def _words(texts: Iterable[bytes]) -> set[bytes]:
    return set(code_words(b" ".join(texts)))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0].lower()


def _named(cases: list[Case]) -> str:
    first = quoted(cases[0].name)
    if len(cases) == 1:
        return f"the test {first}"
    return f"{counted(len(cases), 'test')} ({first} and {len(cases) - 1:,} more)"
