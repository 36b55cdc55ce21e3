"""The tests in one version of a file. Their extent is read from the indentation, in every language."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, count
from operator import sub
from typing import NamedTuple

from jitpredict.hazards.kinds.test_weakened.frameworks import frameworks_of
from jitpredict.source.comments import strip_comments
from jitpredict.source.languages import language_of
from jitpredict.source.lexer import lexer_of

_LONGEST_LINE = 500
MAX_TESTS = 3000
"""Reading stops at the next test."""
_DEEPEST = 20
"""Tests and groups that lie within more than this many others are not read."""
_GOES_ON = rb"[)\]}{\0]|end\b|(?:rescue|ensure)\b|#\s*(?:if|el|endif|define|undef|pragma)|\w+:$"
_DISABLED = rb"(?m)^#if (?:0|false)\b.*(?:\n(?!#e(?:ndif|l)).*+)*+"
_RETURN = rb"return(?: 0)?;?"
_TITLE = rb"""(["'`])((?:\\.|(?!\1).)+)\1"""
_NAME = rb"\b(?:def|fn|fun|function|func(?: \([^()]*\))?) +(\w+)|^[A-Z_]+ ?\((\w[\w, ]*)\)|(\w+)\s*[(<]"


class Mark(NamedTuple):
    line: int
    text: bytes
    always: bool


class Case:
    """A test, or a group of tests. Most are never read closely, because a change leaves them as they were."""

    def __init__(self, suite: "Suite", at: int, is_test: bool, outer: "Case | None") -> None:
        self._suite, self._is_test, self._outer = suite, is_test, outer
        self.opening = suite.past_annotations(at)
        self.lines = range(suite.first_annotation(at), suite.end(self.opening))
        """From 0, with its annotations."""
        self.name = suite.name(self.opening) if is_test else b""

    @cached_property
    def body(self) -> tuple[bytes, ...]:
        """Its lines after the opening one, without comments and whitespace."""
        return tuple(filter(None, map(self._suite.key, range(self.opening + 1, self.lines.stop))))

    @cached_property
    def checks(self) -> list[int]:
        """The lines that assert something."""
        return self._suite.checks(range(self.opening, self.lines.stop))

    @cached_property
    def skip(self) -> Mark | None:
        inherited = self._outer.skip if self._outer else self._suite.file_skip
        own = self._suite.own_skip(self.lines, self.opening, self._is_test)
        return max(filter(None, (inherited, own)), key=lambda mark: mark.always, default=None)


class Suite:
    def __init__(self, path: str, content: bytes) -> None:
        self.raw = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        self.length = self.raw.count(b"\n") + (not self.raw.endswith(b"\n"))
        self.focus: Mark | None = None
        self.focused: set[int] = set()
        """The first lines of the tests that a focus leaves running."""
        text = re.sub(_DISABLED, lambda match: b"\n" * match[0].count(b"\n"), self.raw)
        frameworks, lexer = frameworks_of(path), lexer_of(language_of(path))
        assert frameworks and lexer
        self._path, self._frameworks = path, frameworks
        self._written, self._whole_outline = text.split(b"\n"), lexer.outline(text).split(b"\n")
        self._outline = [line[:_LONGEST_LINE].rstrip() for line in self._whole_outline]
        self._code = list(map(bytes.lstrip, self._outline))
        self._indents = list(map(sub, map(len, self._outline), map(len, self._code)))
        self._heads, groups = (
            set(compress(count(), map(re.compile(pattern).match, self._code)))
            for pattern in (frameworks.head, frameworks.group)
        )
        self._opens = self._heads | groups

    def line(self, at: int) -> bytes:
        """Without comments."""
        outline, written = self._whole_outline[at], self._written[at]
        if outline.startswith(b"\0"):
            return written
        return strip_comments(language_of(self._path), written) or outline if b'""' in outline else outline

    @cached_property
    def lines(self) -> list[bytes]:
        return list(map(self.line, range(len(self._code))))

    def text(self, lines: range) -> bytes:
        return b"\n".join(map(self.line, range(len(self._code))[lines.start : lines.stop]))

    def sources(self, cases: list[Case]) -> dict[bytes, list[object]]:
        """For each name, all that the bodies and checks of its tests are read from."""
        found: dict[bytes, list[object]] = {}
        for case in cases:
            part = slice(case.opening, case.lines.stop)
            found.setdefault(case.name, []).append((self._written[part], self._whole_outline[part]))
        return found

    def statement(self, line: int) -> bytes:
        """With the next line, if this one only opens a bracket."""
        text = self.line(line).strip()
        return text + self.text(range(line + 1, line + 2)).strip() if text.endswith(b"(") else text

    def has_code(self, line: int) -> bool:
        return bool(self._code[line].strip(b'\0"'))

    def has_annotation(self, lines: range) -> bool:
        return any(map(self._is_annotation, lines))

    def key(self, line: int) -> bytes:
        return b"".join(self.line(line).replace(b"'", b'"').split()).rstrip(b";,")

    def checks(self, lines: range) -> list[int]:
        code = self._code[lines.start : lines.stop]
        return list(compress(lines, map(re.compile(self._frameworks.check).search, code)))

    @cached_property
    def file_skip(self) -> Mark | None:
        return self._skip(
            at for at, line in enumerate(self._outline) if line.startswith((b"pytest", b"__test"))
        )

    def may_skip(self, lines: range) -> bool:
        """Whether any of these lines could be the mark of a skip."""
        known = range(len(self._code))[lines.start : lines.stop]
        return any(self._skip([at]) or re.fullmatch(_RETURN, self._code[at]) for at in known)

    def read_cases(self) -> list[Case]:
        """Notes any focus too. They are not kept here, since the cycle would need the garbage collector."""
        code, heads, focus = self._code, self._heads, re.compile(self._frameworks.focus)
        cases: list[Case] = []
        around: list[tuple[int, Case | None, bool]] = [(len(code), None, False)]
        done = -1
        for at in sorted(self._opens):
            while at >= around[-1][0]:
                around.pop()
            if at <= done or len(around) > _DEEPEST or len(cases) > MAX_TESTS:
                continue
            case = Case(self, at, at in heads, around[-1][1])
            done = case.opening
            if focused := bool(focus.match(code[case.opening])):
                self.focus = self.focus or self._mark(case.opening, True)
            around.append((case.lines.stop, case, focused or around[-1][2]))
            if at in heads:
                cases.append(case)
                if around[-1][2]:
                    self.focused.add(case.lines.start)
        return cases

    def _begins_statement(self, line: int, indent: int) -> bool:
        code = self._code[line]
        return bool(code) and self._indents[line] <= indent and not re.match(_GOES_ON, code)

    def end(self, opening: int) -> int:
        code, indents, last = self._code, self._indents, opening
        indent = indents[opening]
        for at in range(opening + 1, len(code)):
            if code[at]:
                if indents[at] <= indent:
                    closes_outer = indents[at] < indent and code[at].startswith((b"}", b"end"))
                    if closes_outer or self._begins_statement(at, indent):
                        break
                last = at
        return last + 1

    def _is_annotation(self, line: int) -> bool:
        code = self._code[line]
        return code.startswith(self._frameworks.annotations) and not re.search(
            rb"\b(?:fun|void|fn|Task) ", code
        )

    def past_annotations(self, at: int) -> int:
        indent = self._indents[at]
        for line in range(at, len(self._code)):
            if self._begins_statement(line, indent) and not self._is_annotation(line):
                return line
        return len(self._code) - 1

    def first_annotation(self, at: int) -> int:
        indent = self._indents[at]
        for line in range(at - 1, -1, -1) if self._frameworks.annotations else ():
            if self._begins_statement(line, indent):
                if not self._is_annotation(line):
                    break
                at = line
        return at

    def own_skip(self, lines: range, opening: int, is_case: bool) -> Mark | None:
        """A statement that is indented further than the first lies under some condition."""
        code, indent = self._code, self._indents[opening]
        inner = [at for at in range(opening + 1, lines.stop) if code[at] and self._indents[at] > indent]
        level = min((self._indents[at] for at in inner), default=0)
        inner = [at for at in inner if at not in self._opens and not self._is_annotation(at)]
        direct = [at for at in inner if self._indents[at] == level]
        if not is_case:
            return self._skip([*range(lines.start, opening + 1), *direct])
        mark = self._skip([*range(lines.start, opening + 1), *direct, lines.stop - 1])
        # After the last assertion, a `return` only sets off local functions.
        last = max((at for at in direct if re.search(self._frameworks.check, code[at])), default=0)
        before = [at for at in direct[:-1] if at < last] if last else direct[:-1][:1]
        early = next((at for at in before if re.fullmatch(_RETURN, code[at])), None)
        if early and self._stands_alone(early, opening):
            return self._mark(early, True)
        if mark:
            return mark._replace(always=mark.always and self._stands_alone(mark.line, opening))
        own = next((at for at in inner if at + 1 in self._opens), lines.stop)
        mark = self._skip([at for at in inner if at < own])
        return mark and mark._replace(always=False)

    def _stands_alone(self, line: int, opening: int) -> bool:
        """Whether it is outside any preprocessor condition in its test."""
        above = b"\n".join(self._code[opening:line])
        return re.findall(rb"#\s*(if|el|endif)", above)[-1:] in ([], [b"endif"])

    def _skip(self, lines: Iterable[int]) -> Mark | None:
        found = None
        skip, skip_if = re.compile(self._frameworks.skip), re.compile(self._frameworks.skip_if)
        for at in lines:
            code = self._code[at]
            if code.endswith(b"("):
                code += b"".join(self._code[at + 1 : at + 2])
            if skip_if.match(code):
                found = found or self._mark(at, False)
            elif skip.match(code):
                return self._mark(at, True)
        return found

    def _mark(self, line: int, always: bool) -> Mark:
        return Mark(line, self.statement(line), always)

    def name(self, opening: int) -> bytes:
        text = self.statement(opening)[:_LONGEST_LINE]
        has_title = re.match(rb"""[\w.: ]+[ (]\s*["'`]|.*\bfun `""", text)
        if title := has_title and re.search(_TITLE, text):
            return title[2]
        named = re.search(_NAME, text.replace(b"test!(", b"test fn "))
        return (named[named.lastindex or 0] if named else text).replace(b"DISABLED_", b"") or b"?"
