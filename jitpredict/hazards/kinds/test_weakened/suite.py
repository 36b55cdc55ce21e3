"""The tests of one file, each with its assertions and with the marks that skip or focus it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from jitpredict.hazards.kinds.test_weakened.assertions import Assertion, assertions_in, is_plain_data, shape
from jitpredict.hazards.kinds.test_weakened.frameworks import FRAMEWORKS, JS_LEAD, Frameworks
from jitpredict.source.functions import Definition
from jitpredict.source.source import SOURCES_KEPT, Source
from jitpredict.source.traits import Trait
from jitpredict.source.tree import Span, Statement
from jitpredict.source.words import is_string

SKIP, MAY_SKIP, FOCUS, SHADOW = "skip", "may skip", "focus", "shadow"
_SET_UP = r"(?:\w+ )*(?:set_?[uU]p|SetUp|(?:test\.)?[bB]efore|if[ (](?:[tT]rue|1)\)?(?:\{|$))"
_FUNCTION_NAME = r"(`[^`]+`|\w+)(?:<[^()]*>)?\("
_SUBJECT = JS_LEAD + r"""[\w.]+[ (](?:\{ ?name: ?["'])?(?!do\b)(\w[\w.: ]*?)(?:["',]| do\b)"""
_NEVER_BUILT = rb"(?m)^// ?(?:go:|\+)build (?:ignore|never|false)$"


class Switch(NamedTuple):
    """What decides whether a test runs."""

    effect: str
    line: int
    text: str


class Case:
    def __init__(self, name: str, groups: tuple[str, ...], statement: Statement, reader: "_Reader") -> None:
        self.name, self.groups, self.statement, self._reader = name, groups, statement, reader
        self.lines = statement.lines
        """From 0, with its annotations."""
        self.given: list[Switch] = []
        """The switches of its file, its groups and its marks."""
        self.shadow: list[Switch] = []

    @cached_property
    def switches(self) -> list[Switch]:
        return [*self.given, *self._reader.switches_in(self.statement.body, in_test=True), *self.shadow]

    @property
    def effects(self) -> list[str]:
        """Those of the switches that do not stand in its body."""
        return [each.effect for each in self.given + self.shadow]

    def is_switched_as(self, other: "Case") -> bool:
        """Whether that is plain without reading the statements of either."""
        return self.effects == other.effects and self._written() == other._written()

    def _written(self) -> list[bytes]:
        return self._reader.source.lines[self.lines.start : self.lines.stop]

    @cached_property
    def body(self) -> tuple[bytes, ...]:
        whole = self.statement
        return whole.words[whole.body[0].start - whole.start :] if whole.body else whole.words

    def switch(self, *effects: str) -> Switch | None:
        return next((each for each in self.switches if each.effect in effects), None)

    @cached_property
    def assertions(self) -> list[Assertion]:
        """Without those of the tests that are nested in it."""
        reader = self._reader
        return assertions_in(
            self.statement, reader.siblings.get(self.statement, []), reader.forms, reader.siblings
        )


@lru_cache(SOURCES_KEPT)
def tests_of(source: Source) -> list[Case]:
    """In the order of the text."""
    forms = FRAMEWORKS.get(source.language.family)
    if forms is None:
        return []
    reader = _Reader(source, forms)
    switches = list(reader.switches_in(source.statements))
    if tag := re.search(_NEVER_BUILT, source.text):
        switches.append(Switch(SKIP, source.text.count(b"\n", 0, tag.start()), tag[0].decode()))
    return list(reader.tests_in(source.statements, (), switches))


def helper(source: Source, function: Definition) -> Case | None:
    """A function that is no test, read as if it were one."""
    statements = source.statements_of(function)
    reader = _Reader(source, FRAMEWORKS[source.language.family])
    if not statements:
        return None
    case = Case(function.name, (), statements[0], reader)
    case.switches = []
    return case


class _Reader:
    def __init__(self, source: Source, forms: Frameworks) -> None:
        self.source, self.forms = source, forms
        self._is_indented = Trait.BLOCKS_BY_INDENTATION in source.language.traits
        self._shapes: dict[Statement, str] = {}
        self.siblings: dict[Statement, list[Statement]] = {}
        """For each test, the statement after it, which in Ruby may be its handler."""

    def tests_in(
        self, block: list[Statement], groups: tuple[str, ...], outer: list[Switch]
    ) -> Iterator[Case]:
        tests = {each: name for each in block if (name := self._test_name(each))}
        names = [tests.get(each) or self._group_name(each) for each in block]
        last = dict(zip(names, block, strict=True))
        for at, (statement, name) in enumerate(zip(block, names, strict=True)):
            if not name:
                if self._may_hold_tests(statement):
                    yield from self.tests_in(statement.body, groups, outer)
                continue
            given = [*outer, *self._marks(block, at)]
            is_shadowed = last[name] is not statement and re.match(
                self.forms.replaces, self._shape(statement)
            )
            shadow = [Switch(SHADOW, last[name].head.lines.start, name)] if is_shadowed else []
            if statement not in tests:
                switches = [*given, *self.switches_in(statement.body), *shadow]
                yield from self.tests_in(statement.body, (*groups, name), switches)
                continue
            case = Case(name, groups, statement, self)
            case.given, case.shadow = given, shadow
            self.siblings[statement] = block[at + 1 : at + 2]
            yield case
            if self.forms.subtest and self._may_hold_tests(statement):
                yield from self.tests_in(statement.body, (*groups, name), case.switches)

    def _may_hold_tests(self, statement: Statement) -> bool:
        words = statement.tokens.texts[statement.head.stop : statement.stop]
        return bool(words) and bool(re.search(self.forms.subtest.encode(), b" ".join(words)))

    def switches_in(self, block: list[Statement], in_test: bool = False) -> Iterator[Switch]:
        """The statements that skip the test, group or file whose block this is."""
        open_directives = 0
        for statement in block:
            text = self._shape(statement)
            if text.startswith(("#if", "#endif")):
                open_directives += 1 if text.startswith("#if") else -1
            is_set_up = re.match(_SET_UP, text)
            looks_inside = is_set_up or in_test or statement.first == b"if"
            inner = statement.body if looks_inside and not is_plain_data(statement) else []
            if not (inner or _switch_in(self.forms, text)):
                continue
            if self._test_name(statement) or self._group_name(statement) or text.startswith("@tag"):
                continue
            found = list(self._switches(statement, text))
            within = self.switches_in(inner, in_test=True)
            found += within if is_set_up else (each._replace(effect=MAY_SKIP) for each in within)
            yield from (each._replace(effect=MAY_SKIP) if open_directives else each for each in found)

    def _marks(self, block: list[Statement], at: int) -> Iterator[Switch]:
        statement = block[at]
        marks: list[Span] = [*statement.marks]
        while at and self._shape(block[at - 1]).startswith("@tag"):  # In Elixir a tag is a statement.
            at -= 1
            marks.append(block[at])
        for mark in marks:
            yield from self._switches(mark, shape(mark))
        yield from self._switches(statement.head, self._shape(statement))

    def _switches(self, span: Span, text: str) -> Iterator[Switch]:
        if found := _switch_in(self.forms, text):
            (effect, matched), line = found, span.lines.start
            yield Switch(effect, line, _as_written(span, matched, self.source.quote(line)))

    def _shape(self, statement: Statement) -> str:
        if statement not in self._shapes:
            span = (
                statement.head
                if self._is_indented
                else Span(statement.tokens, statement.head.start, statement.stop)
            )
            self._shapes[statement] = shape(span)
        return self._shapes[statement]

    def _test_name(self, statement: Statement) -> str:
        text = self._shape(statement)
        is_marked = statement.marks and any(re.match(self.forms.mark, shape(m)) for m in statement.marks)
        if is_marked or self._is_tagged(statement):
            name = re.search(_FUNCTION_NAME, text)
            return name[1].strip("`") if name else ""
        return _name(statement, re.match(self.forms.test, text))

    def _group_name(self, statement: Statement) -> str:
        return _name(statement, re.match(self.forms.group, self._shape(statement)))

    def _is_tagged(self, statement: Statement) -> bool:
        """Whether PHPUnit's `@test` stands in the comment above it."""
        if self.source.language.family != "php" or b"function" not in statement.head.words:
            return False
        above = statement.tokens.lines[statement.start - 1] + 1
        return bool(re.search(rb"@test\b", b" ".join(self.source.lines[above : statement.lines.start])))


@lru_cache(4096)  # Tests repeat themselves.
def _switch_in(forms: Frameworks, text: str) -> tuple[str, str] | None:
    """Its effect, and the part of this shape that has it."""
    for effect, pattern in ((FOCUS, forms.focus), (MAY_SKIP, forms.skip_if), (SKIP, forms.skip)):
        if match := re.match(pattern, text):
            return effect, match[0]
    return None


def _as_written(span: Span, matched: str, first_line: str) -> str:
    """A mark that follows the test's body, as in Pest, is not on its first line."""
    _, block, trailer = matched.rpartition("{})")
    if block and trailer:
        return f"{trailer})"
    return first_line if matched.endswith("only") or b"{" in span.words else span.text


def _name(statement: Statement, match: re.Match[str] | None) -> str:
    """What the pattern captures, else the string that the call begins with, else how it is written."""
    if match is None:
        return ""
    if match.lastindex:
        return ".".join(filter(None, match.groups()))
    for offset, word in statement.outer():
        first = statement.inside(offset).first if word == b"(" else word
        is_table = word.startswith(b"`")
        if is_string(first) and not is_table:
            return first.decode(errors="replace").strip("\"'`") or '""'
        if word == b"do":
            break
    opening = statement[:30].text
    subject = re.match(_SUBJECT, opening)
    return subject[1] if subject else opening
