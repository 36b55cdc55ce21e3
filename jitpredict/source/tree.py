"""Tokens as a tree of statements, by brackets and indentation. Any text gives a tree, in linear time."""

import weakref
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property
from operator import add
from typing import NamedTuple

from jitpredict.source.languages import Language
from jitpredict.source.tokens import NEWLINE, Tokens
from jitpredict.source.traits import Trait
from jitpredict.source.words import is_name, may_end_a_value, word_set

_DOTS = word_set(". ?. :: ->")
_CONTROL = word_set("if else for foreach while switch try catch finally guard match loop unless elsif elseif")
_INLINE_BLOCKS = word_set("if elif else for while try except finally with def class async")
_MAY_HOLD_A_BODY = _CONTROL | _INLINE_BLOCKS
_CLOSING_WORDS = word_set("end fi done esac")
_CONTINUES = word_set(". ?. && || ?? ?: ? |> => as extends implements where throws")
_OPERATORS = word_set(": , > + - * / % | & = == != === !==")
"""Where a line may break before an operator, each of these continues the line above."""
_ALSO_END_A_LINE = word_set("++ -- > >> ? ! * | ...")
"""Each can be the end of a type, of a name or of a block's parameters, if no space comes before it."""
_MAY_END = word_set("; { :")
"""Within a line, a statement ends only after one of these, or after the block that it opens."""
_DEEPEST = 60
"""A block within more than this many is left as plain tokens."""


class Span:
    """A run of tokens."""

    _words: tuple[bytes, ...] = ()

    def __init__(self, tokens: Tokens, start: int, stop: int) -> None:
        self.tokens, self.start, self.stop = tokens, start, stop if stop > start else start

    def __len__(self) -> int:
        return self.stop - self.start

    def __getitem__(self, part: slice) -> "Span":
        start, stop, _ = part.indices(len(self))
        return Span(self.tokens, self.start + start, self.start + stop)

    @property
    def words(self) -> tuple[bytes, ...]:
        self._words = self._words or tuple(self.tokens.texts[self.start : self.stop])
        return self._words

    @property
    def own_tokens(self) -> Tokens:
        return self.tokens.part(self.start, self.stop)

    @property
    def first(self) -> bytes:
        return self.tokens.texts[self.start] if self.stop > self.start else b""

    @property
    def lines(self) -> range:
        """From 0."""
        if not self:
            return range(0)
        lines, last = self.tokens.lines, self.tokens.texts[self.stop - 1]
        return range(lines[self.start], lines[self.stop - 1] + last.rstrip(b"\n").count(NEWLINE) + 1)

    @property
    def text(self) -> str:
        """As it is written, but on one line and without comments."""
        own = slice(self.start, self.stop)
        written = b"".join(map(add, self.tokens.gaps[own], self.tokens.written[own]))
        return " ".join(written.decode(errors="replace").split())

    def outer(self) -> Iterator[tuple[int, bytes]]:
        """Each token that lies in none of its brackets, with its offset. A pair shows as its opener."""
        at, texts, closers = self.start, self.tokens.texts, self.tokens.closers
        while at < self.stop:
            yield at - self.start, texts[at]
            at = closers.get(at, at) + 1

    def next_brace(self, at: int) -> int:
        """The place of its first `{` from the place `at` on, at any depth. Else its own end."""
        braces = self.tokens.braces
        return min(braces[bisect_left(braces, at)], self.stop)

    def split(self, separators: Collection[bytes] = (b",",)) -> list["Span"]:
        """The pieces between the separators that lie in no bracket. Empty pieces are left out."""
        cuts = [offset for offset, text in self.outer() if text in separators]
        bounds = zip([-1, *cuts], [*cuts, len(self)], strict=True)
        return [self[start + 1 : stop] for start, stop in bounds if stop > start + 1]

    def inside(self, offset: int) -> "Span":
        """What lies within the bracket that opens at this offset."""
        at = self.start + offset
        return Span(self.tokens, at + 1, self.tokens.closers.get(at, at))

    def unbracketed(self) -> "Span":
        """Without the round brackets around all of it."""
        span = self
        while span.first == b"(" and span.tokens.after(span.start) == span.stop > span.start + 1:
            span = span.inside(0)
        return span

    def calls(self) -> Iterator["Call"]:
        """Each name with round brackets after it, at any depth, in the order of the text."""
        texts = self.tokens.texts
        for at in range(self.start + 1, self.stop):
            if texts[at] != b"(" or at not in self.tokens.closers:
                continue
            is_macro = texts[at - 1] == b"!" and not self.tokens.gaps[at - 1]
            start = at - 2 if is_macro else at - 1
            if start >= self.start and is_name(texts[start]):
                while start - 2 >= self.start and texts[start - 1] in _DOTS and is_name(texts[start - 2]):
                    start -= 2
                whole = Span(self.tokens, start, self.tokens.after(at))
                yield Call(b"".join(texts[start:at]), self.inside(at - self.start).split(), whole)


class Call(NamedTuple):
    name: bytes
    """With the names that lead up to it, as in `self.assertEqual` or `assert_eq!`."""
    arguments: list[Span]
    span: Span


class Statement(Span):
    """`else`, `catch` and their like are statements of their own, after the one that they continue."""

    def __init__(self, parser: "_Parser", start: int, parent: "Statement | None") -> None:
        self.tokens, self.start, self.stop = parser.tokens, start, start
        self._parser, self._parent = parser, None if parent is None else weakref.ref(parent)
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.marks: list[Span] = []
        """Its decorators, annotations or attributes."""
        self.head = Span(self.tokens, start, start)
        """What comes after those and before its first block, without a closing colon or semicolon."""

    @property
    def parent(self) -> "Statement | None":
        """Held weakly, so that a tree is freed as soon as it is let go, and not by a slow collection."""
        return self._parent() if self._parent else None

    @cached_property
    def body(self) -> "list[Statement]":
        """The statements of its blocks, also of those within its brackets, such as a callback's."""
        return self._parser.in_braces(self)

    def around(self) -> Iterator["Statement"]:
        """The statements that hold it, the nearest first."""
        statement = self.parent
        while statement is not None:
            yield statement
            statement = statement.parent


def walk(statements: list[Statement]) -> Iterator[Statement]:
    """Each statement and then all that it holds, in the order of the text."""
    waiting = statements[::-1]
    while waiting:
        yield (statement := waiting.pop())
        waiting += reversed(statement.body)


def parse(language: Language, tokens: Tokens) -> list[Statement]:
    return _Parser(language, tokens).block(0, len(tokens), None)


class _Parser:
    def __init__(self, language: Language, tokens: Tokens) -> None:
        self._language, self.tokens, self._texts = language, tokens, tokens.texts
        self._is_indented = Trait.BLOCKS_BY_INDENTATION in language.traits
        self._colon_opens = self._is_indented and Trait.INDENTATION_MATTERS in language.traits
        self._lines_end = self._is_indented or Trait.FREE_LINE_BREAKS not in language.traits
        breaks_before_operators = Trait.BREAKS_BEFORE_AN_OPERATOR in language.traits
        self._continuing = _CONTINUES | _OPERATORS if breaks_before_operators else _CONTINUES

    def block(self, at: int, stop: int, parent: Statement | None) -> list[Statement]:
        found = []
        while at < stop:
            if self._texts[at] == b";":
                at += 1
            else:
                found.append(self._statement(at, stop, parent))
                at = found[-1].stop
        return found

    def _statement(self, at: int, stop: int, parent: Statement | None) -> Statement:
        statement = Statement(self, at, parent)
        while self._texts[at] == self._language.marks and (end := self._end_of_mark(at, stop)) > at:
            statement.marks.append(Span(self.tokens, at, end))
            at = end
        statement.head.start = at
        if (
            self._texts[at] in _MAY_HOLD_A_BODY
            and statement.depth < _DEEPEST
            and (body := self._inline_body(at, stop))
        ):
            statement.head.stop = body - 1 if self._texts[body - 1] == b":" else body
            statement.body = [self._statement(body, stop, statement)]
            statement.stop = statement.body[0].stop
        else:
            statement.stop = self._end(at, stop)
            self._end_head(statement)
        if self._is_indented:
            self._read_indented(statement, stop)
        return statement

    def _end_of_mark(self, at: int, stop: int) -> int:
        """`at` itself if no annotation begins there."""
        texts, mark = self._texts, self._language.marks
        if at + 2 >= stop:
            return at
        if mark != b"@":
            bracket = at + 1 if mark == b"#" else at
            end = self.tokens.after(bracket) if texts[bracket] == b"[" else at
        else:
            end = at + 2
            while end < stop and not self.tokens.gaps[end]:
                end = self.tokens.after(end)
        return end if end < stop else at

    def _inline_body(self, at: int, stop: int) -> int:
        """Where the body begins if it has no block of its own, as in `if (a) return;`. Else 0."""
        texts = self._texts
        if self._colon_opens and texts[at] in _INLINE_BLOCKS:
            line = Span(self.tokens, at, self._end(at, stop))
            body = next((at + offset + 1 for offset, text in line.outer() if text == b":"), stop)
            return body if body < line.stop else 0
        if self._is_indented or texts[at] not in _CONTROL:
            return 0
        body = at + 2 if texts[at : at + 2] == [b"else", b"if"] else at + 1
        if body < stop and texts[body] == b"(":
            body = self.tokens.after(body)
        elif texts[body - 1] != b"else":
            return 0
        return body if body < stop and is_name(texts[body]) and texts[body] != b"as" else 0

    def _end(self, start: int, stop: int) -> int:
        """Of the statement that begins here, without the lines that are indented under it."""
        texts, first = self._texts, self._texts[start]
        is_directive = first == b"#" and Trait.DIRECTIVES in self._language.traits
        is_control = first in _CONTROL and not self._is_indented
        head_has_semicolons = is_control and self._language.family == "go"
        is_label = first in (b"case", b"default") and not self._is_indented
        at, closers, gaps = start, self.tokens.closers, self.tokens.gaps
        while True:
            last, at = texts[at], closers.get(at, at) + 1
            if at >= stop:
                return stop
            if last not in _MAY_END and NEWLINE not in gaps[at]:
                continue
            if is_directive:
                is_over = self.tokens.starts_line(at) and last != b"\\"
            elif last == b";":
                is_over = not head_has_semicolons
            elif last == b"{":
                is_over = is_control or texts[at] in _CONTROL or self._follows_block(at)
            else:
                is_over = (is_label and last == b":") or self._line_ends_statement(at)
            if is_over:
                return at

    def _follows_block(self, at: int) -> bool:
        """Whether a new statement begins here, after a closing brace."""
        text = self._texts[at]
        if self.tokens.starts_line(at):
            return text not in self._continuing and text not in (b";", b",")
        return is_name(text) and not self._lines_end and text not in _CONTINUES and text != b"while"

    def _line_ends_statement(self, at: int) -> bool:
        if not self._lines_end or not self.tokens.starts_line(at):
            return False
        last, last_gap, following = self._texts[at - 1], self.tokens.gaps[at - 1], self._texts[at]
        if last == b"\\":
            return False
        if self._colon_opens or Trait.FREE_SPACES not in self._language.traits:
            return True
        if last == b"->":  # It ends a lambda's parameters.
            return True
        is_complete = may_end_a_value(last) or (last in _ALSO_END_A_LINE and not last_gap)
        opens_block = following == b"{" and not self._is_indented
        return is_complete and not opens_block and following not in self._continuing

    def _end_head(self, statement: Statement) -> None:
        """What stands in its braces is read only when it is asked for."""
        head, stop = statement.head, statement.stop
        brace = stop if self._colon_opens else self._next_block(statement, head.start)
        head.stop = min(brace, stop - 1 if self._texts[stop - 1] in (b";", b":") else stop)
        if brace == stop:
            statement.body = []
        elif self._is_indented:  # The lines under it are yet to be added.
            statement.body = self.in_braces(statement)

    def _next_block(self, statement: Statement, at: int) -> int:
        while (at := statement.next_brace(at)) < statement.stop and at not in self.tokens.closers:
            at += 1
        return at

    def in_braces(self, statement: Statement) -> list[Statement]:
        found: list[Statement] = []
        at = statement.head.stop
        while statement.depth < _DEEPEST - 1 and (at := self._next_block(statement, at)) < statement.stop:
            found += self.block(at + 1, self.tokens.closers[at], statement)
            at = self.tokens.after(at)
        return found

    def _read_indented(self, statement: Statement, stop: int) -> None:
        """Adds the lines that are indented under it, and the word that closes them."""
        tokens, at = self.tokens, statement.stop
        if not tokens.starts_line(statement.start):
            return
        column = self._column(statement.start)
        while (
            at < stop and statement.depth < _DEEPEST and tokens.starts_line(at) and self._column(at) > column
        ):
            end = at
            while end == at or (end < stop and not tokens.starts_line(end)):
                statement.body.append(self._statement(end, stop, statement))
                end = statement.body[-1].stop
            at = end
        if at < stop and self._texts[at] in _CLOSING_WORDS and not self._colon_opens:
            is_its_own = tokens.starts_line(at) and self._column(at) == column
            at = self._end(at, stop) if is_its_own else at
        statement.stop = at

    def _column(self, at: int) -> int:
        return len(self.tokens.gaps[at].rpartition(b"\n")[2].expandtabs())
