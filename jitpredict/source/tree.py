"""Tokens as a tree of statements, by brackets and indentation. Any text gives a tree, in linear time."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from jitpredict.source.languages import Language
from jitpredict.source.lexer import NEWLINE, Token
from jitpredict.source.traits import Trait
from jitpredict.source.words import OPENERS, is_name, may_end_a_value, word_set

_OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{"}
_DOTS = word_set(". ?. :: ->")
_CONTROL = word_set("if else for foreach while switch try catch finally guard match loop unless elsif elseif")
_INLINE_BLOCKS = word_set("if elif else for while try except finally with def class async")
_CLOSING_WORDS = word_set("end fi done esac")
_CONTINUES = word_set(". ?. && || ?? ?: ? |> => as extends implements where throws")
_OPERATORS = word_set(": , > + - * / % | & = == != === !==")
"""Where a line may break before an operator, each of these continues the line above."""
_ALSO_END_A_LINE = word_set("++ -- > >> ? ! * | ...")
"""Each can be the end of a type, of a name or of a block's parameters, if no space comes before it."""
_DEEPEST = 60
"""A block within more than this many is left as plain tokens."""


class Tokens:
    """A list of tokens whose brackets are paired. A bracket without a partner is a token like any other."""

    def __init__(self, tokens: list[Token]) -> None:
        self.all = tokens
        self.texts = [token.text for token in tokens]
        self.closers: dict[int, int] = {}
        opened: list[int] = []
        for at, text in enumerate(self.texts):
            if text in OPENERS:
                opened.append(at)
            elif text in _OPENER_OF:
                near = [each for each in opened[-3:] if self.texts[each] == _OPENER_OF[text]]
                if near:
                    del opened[bisect_left(opened, near[-1]) :]
                    self.closers[near[-1]] = at

    def after(self, at: int) -> int:
        """The place after this token or, if it opens a bracket, after that closes."""
        return self.closers.get(at, at) + 1

    def starts_line(self, at: int) -> bool:
        return at == 0 or NEWLINE in self.all[at].gap


class Span:
    """A run of tokens."""

    def __init__(self, tokens: Tokens, start: int, stop: int) -> None:
        self.tokens, self.start, self.stop = tokens, start, max(start, stop)

    def __len__(self) -> int:
        return self.stop - self.start

    def __getitem__(self, part: slice) -> "Span":
        start, stop, _ = part.indices(len(self))
        return Span(self.tokens, self.start + start, self.start + stop)

    @cached_property
    def words(self) -> tuple[bytes, ...]:
        return tuple(self.tokens.texts[self.start : self.stop])

    @property
    def first(self) -> bytes:
        return self.tokens.texts[self.start] if self else b""

    @property
    def lines(self) -> range:
        """From 0."""
        if not self:
            return range(0)
        first, last = self.tokens.all[self.start], self.tokens.all[self.stop - 1]
        return range(first.line, last.line + last.text.rstrip(b"\n").count(NEWLINE) + 1)

    @property
    def text(self) -> str:
        """As it is written, but on one line and without comments."""
        written = b"".join(
            b" " + text if gap else text for text, _, gap in self.tokens.all[self.start : self.stop]
        )
        return " ".join(written.decode(errors="replace").split())

    def outer(self) -> Iterator[tuple[int, bytes]]:
        """Each token that lies in none of its brackets, with its offset. A pair shows as its opener."""
        at = self.start
        while at < self.stop:
            yield at - self.start, self.tokens.texts[at]
            at = self.tokens.after(at)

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
            is_macro = texts[at - 1] == b"!" and not self.tokens.all[at - 1].gap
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

    def __init__(self, tokens: Tokens, start: int, parent: "Statement | None") -> None:
        super().__init__(tokens, start, start)
        self.parent = parent
        self.marks: list[Span] = []
        """Its decorators, annotations or attributes."""
        self.head = Span(tokens, start, start)
        """What comes after those and before its first block, without a closing colon or semicolon."""
        self.body: list[Statement] = []
        """The statements of its blocks, also of those within its brackets, such as a callback's."""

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


def parse(language: Language, tokens: list[Token]) -> list[Statement]:
    return _Parser(language, Tokens(tokens)).block(0, len(tokens), None, 0)


class _Parser:
    def __init__(self, language: Language, tokens: Tokens) -> None:
        self._language, self._tokens, self._texts = language, tokens, tokens.texts
        self._is_indented = Trait.BLOCKS_BY_INDENTATION in language.traits
        self._colon_opens = self._is_indented and Trait.INDENTATION_MATTERS in language.traits
        self._lines_end = self._is_indented or Trait.FREE_LINE_BREAKS not in language.traits
        breaks_before_operators = Trait.BREAKS_BEFORE_AN_OPERATOR in language.traits
        self._continuing = _CONTINUES | _OPERATORS if breaks_before_operators else _CONTINUES

    def block(self, at: int, stop: int, parent: Statement | None, depth: int) -> list[Statement]:
        found = []
        while at < stop and depth < _DEEPEST:
            if self._texts[at] == b";":
                at += 1
            else:
                found.append(self._statement(at, stop, parent, depth))
                at = found[-1].stop
        return found

    def _statement(self, at: int, stop: int, parent: Statement | None, depth: int) -> Statement:
        statement = Statement(self._tokens, at, parent)
        while (end := self._end_of_mark(at, stop)) > at:
            statement.marks.append(Span(self._tokens, at, end))
            at = end
        statement.head = Span(self._tokens, at, at)
        if depth < _DEEPEST and (body := self._inline_body(at, stop)):
            statement.head.stop = body - 1 if self._texts[body - 1] == b":" else body
            statement.body = [self._statement(body, stop, statement, depth + 1)]
            statement.stop = statement.body[0].stop
        else:
            statement.stop = self._end(at, stop)
            self._read_braces(statement, depth)
        if self._is_indented:
            self._read_indented(statement, stop, depth)
        return statement

    def _end_of_mark(self, at: int, stop: int) -> int:
        """`at` itself if no annotation begins there."""
        texts, mark = self._texts, self._language.marks
        if texts[at] != mark or at + 2 >= stop:
            return at
        if mark != b"@":
            bracket = at + 1 if mark == b"#" else at
            end = self._tokens.after(bracket) if texts[bracket] == b"[" else at
        else:
            end = at + 2
            while end < stop and not self._tokens.all[end].gap:
                end = self._tokens.after(end)
        return end if end < stop else at

    def _inline_body(self, at: int, stop: int) -> int:
        """Where the body begins if it has no block of its own, as in `if (a) return;`. Else 0."""
        texts = self._texts
        if self._colon_opens and texts[at] in _INLINE_BLOCKS:
            line = Span(self._tokens, at, self._end(at, stop))
            body = next((at + offset + 1 for offset, text in line.outer() if text == b":"), stop)
            return body if body < line.stop else 0
        if self._is_indented or texts[at] not in _CONTROL:
            return 0
        body = at + 2 if texts[at : at + 2] == [b"else", b"if"] else at + 1
        if body < stop and texts[body] == b"(":
            body = self._tokens.after(body)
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
        at = start
        while True:
            last, at = texts[at], self._tokens.after(at)
            if at >= stop:
                return stop
            if is_directive:
                is_over = self._tokens.starts_line(at) and last != b"\\"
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
        if self._tokens.starts_line(at):
            return text not in self._continuing and text not in (b";", b",")
        return is_name(text) and not self._lines_end and text not in _CONTINUES and text != b"while"

    def _line_ends_statement(self, at: int) -> bool:
        if not self._lines_end or not self._tokens.starts_line(at):
            return False
        last, following = self._tokens.all[at - 1], self._texts[at]
        if last.text == b"\\":
            return False
        if self._colon_opens or Trait.FREE_SPACES not in self._language.traits:
            return True
        if last.text == b"->":  # It ends a lambda's parameters.
            return True
        is_complete = may_end_a_value(last.text) or (last.text in _ALSO_END_A_LINE and not last.gap)
        opens_block = following == b"{" and not self._is_indented
        return is_complete and not opens_block and following not in self._continuing

    def _read_braces(self, statement: Statement, depth: int) -> None:
        """Finds the end of its head, and the statements in its braces."""
        texts, head = self._texts, statement.head
        head.stop = statement.stop - 1 if texts[statement.stop - 1] in (b";", b":") else statement.stop
        at = head.start
        while at < statement.stop and not self._colon_opens:
            if texts[at] == b"{" and (end := self._tokens.closers.get(at)):
                head.stop = min(head.stop, at)
                statement.body += self.block(at + 1, end, statement, depth + 1)
                at = end
            at += 1

    def _read_indented(self, statement: Statement, stop: int, depth: int) -> None:
        """Adds the lines that are indented under it, and the word that closes them."""
        tokens, at = self._tokens, statement.stop
        if not tokens.starts_line(statement.start):
            return
        column = self._column(statement.start)
        while at < stop and depth < _DEEPEST and tokens.starts_line(at) and self._column(at) > column:
            end = at
            while end == at or (end < stop and not tokens.starts_line(end)):
                statement.body.append(self._statement(end, stop, statement, depth + 1))
                end = statement.body[-1].stop
            at = end
        if at < stop and self._texts[at] in _CLOSING_WORDS and not self._colon_opens:
            is_its_own = tokens.starts_line(at) and self._column(at) == column
            at = self._end(at, stop) if is_its_own else at
        statement.stop = at

    def _column(self, at: int) -> int:
        return len(self._tokens.all[at].gap.rpartition(b"\n")[2].expandtabs())
