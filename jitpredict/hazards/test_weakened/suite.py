"""The tests in one version of a file. Their extent is read from the indentation, in every language."""

import re
from codecs import BOM_UTF8
from itertools import repeat
from typing import NamedTuple

from jitpredict.diff.syntax import strip_comments
from jitpredict.diff.tokens import lexer_of
from jitpredict.hazards.test_weakened.frameworks import frameworks_of

_LONGEST_LINE = 500
MAX_TESTS = 3000
"""Reading stops at the next test."""
_DEEPEST = 20
"""Tests and groups that lie within more than this many others are not read."""
_GOES_ON = rb"[)\]}{\0]|end\b|(?:rescue|ensure)\b|#\s*(?:if|el|endif|define|undef|pragma)|\w+:$"
_DISABLED = rb"(?m)^#if (?:0|false)\b.*(?:\n(?!#e(?:ndif|l)).*+)*+"
_TITLE = rb"""(["'`])((?:\\.|(?!\1).)+)\1"""
_NAME = rb"\b(?:def|fn|fun|function|func(?: \([^()]*\))?) +(\w+)|^[A-Z_]+ ?\((\w[\w, ]*)\)|(\w+)\s*[(<]"


class Mark(NamedTuple):
    line: int
    text: bytes
    always: bool


class Case(NamedTuple):
    name: bytes
    lines: range
    """From 0, with its annotations."""
    body: tuple[bytes, ...]
    """Its lines after the opening one, without comments and whitespace."""
    checks: list[int]
    """The lines that assert something."""
    skip: Mark | None


def _with_strings(path: str, outline: bytes, raw: bytes) -> bytes:
    if outline.startswith(b"\0"):
        return raw
    return strip_comments(path, raw) or outline if b'""' in outline else outline


class Suite:
    def __init__(self, path: str, content: bytes) -> None:
        self.raw = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        self.length = self.raw.count(b"\n") + (not self.raw.endswith(b"\n"))
        self.cases: list[Case] = []
        self.focus: Mark | None = None
        self.focused: set[int] = set()
        """The first lines of the tests that a focus leaves running."""
        text = re.sub(_DISABLED, lambda match: b"\n" * match[0].count(b"\n"), self.raw)
        frameworks, lexer = frameworks_of(path), lexer_of(path)
        assert frameworks and lexer
        outline = lexer.outline(text).split(b"\n")
        self.lines = list(map(_with_strings, repeat(path), outline, text.split(b"\n")))
        """Without comments."""
        self._frameworks = frameworks
        self._outline = [line[:_LONGEST_LINE].rstrip() for line in outline]
        self._code = [line.lstrip() for line in self._outline]
        self._read()

    def text(self, lines: range) -> bytes:
        return b"\n".join(self.lines[lines.start : lines.stop])

    def statement(self, line: int) -> bytes:
        """With the next line, if this one only opens a bracket."""
        text = self.lines[line].strip()
        return text + self.text(range(line + 1, line + 2)).strip() if text.endswith(b"(") else text

    def has_code(self, line: int) -> bool:
        return bool(self._code[line].strip(b'\0"'))

    def has_annotation(self, lines: range) -> bool:
        return any(map(self._is_annotation, lines))

    def key(self, line: int) -> bytes:
        return b"".join(self.lines[line].replace(b"'", b'"').split()).rstrip(b";,")

    def _read(self) -> None:
        facts, code = self._frameworks, self._code
        head, group, check, focus = map(re.compile, (facts.head, facts.group, facts.check, facts.focus))
        opens = {
            at: bool(head.match(line))
            for at, line in enumerate(code)
            if head.match(line) or group.match(line)
        }
        self._opens = opens
        outermost = [at for at, line in enumerate(self._outline) if line.startswith((b"pytest", b"__test"))]
        around = [(len(code), self._skip(outermost), False)]
        done = -1
        for at, is_case in opens.items():
            while at >= around[-1][0]:
                around.pop()
            if at <= done or len(around) > _DEEPEST or len(self.cases) > MAX_TESTS:
                continue
            done = opening = self._past_annotations(at)
            lines = range(self._first_annotation(at), self._end(opening))
            checks = [n for n in range(opening, lines.stop) if check.search(code[n])] if is_case else []
            skips = (around[-1][1], self._own_skip(lines, opening, is_case))
            skip = max(filter(None, skips), key=lambda mark: mark.always, default=None)
            if focused := bool(focus.match(code[opening])):
                self.focus = self.focus or self._mark(opening, True)
            around.append((lines.stop, skip, focused or around[-1][2]))
            if is_case:
                body = tuple(filter(None, map(self.key, range(opening + 1, lines.stop))))
                self.cases.append(Case(self._name(opening), lines, body, checks, skip))
                if around[-1][2]:
                    self.focused.add(lines.start)

    def _indent(self, line: int) -> int:
        return len(self._outline[line]) - len(self._code[line])

    def _begins_statement(self, line: int, indent: int) -> bool:
        return (
            bool(self._code[line])
            and self._indent(line) <= indent
            and not re.match(_GOES_ON, self._code[line])
        )

    def _end(self, opening: int) -> int:
        indent, last = self._indent(opening), opening
        for at in range(opening + 1, len(self._code)):
            closes_outer = self._indent(at) < indent and self._code[at].startswith((b"}", b"end"))
            if closes_outer or self._begins_statement(at, indent):
                break
            last = at if self._code[at] else last
        return last + 1

    def _is_annotation(self, line: int) -> bool:
        code = self._code[line]
        return code.startswith(self._frameworks.annotations) and not re.search(
            rb"\b(?:fun|void|fn|Task) ", code
        )

    def _past_annotations(self, at: int) -> int:
        indent = self._indent(at)
        for line in range(at, len(self._code)):
            if self._begins_statement(line, indent) and not self._is_annotation(line):
                return line
        return len(self._code) - 1

    def _first_annotation(self, at: int) -> int:
        indent = self._indent(at)
        for line in range(at - 1, -1, -1) if self._frameworks.annotations else ():
            if self._begins_statement(line, indent):
                if not self._is_annotation(line):
                    break
                at = line
        return at

    def _own_skip(self, lines: range, opening: int, is_case: bool) -> Mark | None:
        """A statement that is indented further than the first lies under some condition."""
        code, indent = self._code, self._indent(opening)
        inner = [at for at in range(opening + 1, lines.stop) if code[at] and self._indent(at) > indent]
        level = min(map(self._indent, inner), default=0)
        inner = [at for at in inner if at not in self._opens and not self._is_annotation(at)]
        direct = [at for at in inner if self._indent(at) == level]
        if not is_case:
            return self._skip([*range(lines.start, opening + 1), *direct])
        mark = self._skip([*range(lines.start, opening + 1), *direct, lines.stop - 1])
        # After the last assertion, a `return` only sets off local functions.
        last = max((at for at in direct if re.search(self._frameworks.check, code[at])), default=0)
        before = [at for at in direct[:-1] if at < last] if last else direct[:-1][:1]
        early = next((at for at in before if re.fullmatch(rb"return(?: 0)?;?", code[at])), None)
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

    def _skip(self, lines: list[int]) -> Mark | None:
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

    def _name(self, opening: int) -> bytes:
        text = self.statement(opening)[:_LONGEST_LINE]
        has_title = re.match(rb"""[\w.: ]+[ (]\s*["'`]|.*\bfun `""", text)
        if title := has_title and re.search(_TITLE, text):
            return title[2]
        named = re.search(_NAME, text.replace(b"test!(", b"test fn "))
        return (named[named.lastindex or 0] if named else text).replace(b"DISABLED_", b"") or b"?"
