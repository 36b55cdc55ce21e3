"""A run of tokens, kept as three plain lists. An object for each token would cost more than finding it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, compress, count, repeat
from operator import add, not_
from typing import NamedTuple

from jitpredict.source.words import CLOSERS, OPENERS

NEWLINE = ord("\n")
_BRACKETS = OPENERS | CLOSERS
_OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{"}


class Token(NamedTuple):
    text: bytes
    line: int
    """Where it begins, from 0."""
    gap: bytes
    """The whitespace before it. A comment counts as its line breaks, or else as one space."""


class Tokens:
    def __init__(self, texts: list[bytes], lines: list[int], gaps: list[bytes]) -> None:
        self.texts, self.lines, self.gaps = texts, lines, gaps
        self.written = texts
        """The same, even if a reader of SQL replaces `texts` by lower case."""

    @classmethod
    def of(cls, tokens: Iterable[tuple[bytes, int, bytes]]) -> "Tokens":
        texts, lines, gaps = list(zip(*tokens, strict=True)) or ((), (), ())
        return cls(list(texts), list(lines), list(gaps))

    @classmethod
    def scanned(cls, spaces: list[bytes], comments: list[bytes], texts: list[bytes], line: int) -> "Tokens":
        """From a scan that starts at `line`. Each step gave some space, and then a comment or a token."""
        passed: list[bytes] = []
        for at in compress(range(len(texts) - 1), map(not_, texts)):
            passed.append(spaces[at])
            if comment := comments[at]:
                passed.append(b"\n" * comment.count(NEWLINE) or b" ")
            if texts[at + 1]:
                spaces[at + 1], passed = b"".join([*passed, spaces[at + 1]]), []
        gaps, texts = list(compress(spaces, texts)), list(filter(None, texts))
        has_long_tokens = NEWLINE in b"".join(texts)
        between_starts = map(add, [b"", *texts], gaps) if has_long_tokens else gaps
        lines = accumulate(map(bytes.count, between_starts, repeat(NEWLINE)), initial=line)
        return cls(texts, list(lines)[1:], gaps)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Token]:
        return map(Token, self.texts, self.lines, self.gaps)

    def part(self, start: int, stop: int) -> "Tokens":
        return Tokens(self.texts[start:stop], self.lines[start:stop], self.gaps[start:stop])

    @cached_property
    def closers(self) -> dict[int, int]:
        """By the place of each opener. A bracket without a partner is a token like any other."""
        texts, found = self.texts, {}
        opened: list[int] = []
        for at in compress(count(), map(_BRACKETS.__contains__, texts)):
            if (opener := _OPENER_OF.get(texts[at])) is None:
                opened.append(at)
            elif opened and texts[opened[-1]] == opener:
                found[opened.pop()] = at
            elif near := [each for each in opened[-3:] if texts[each] == opener]:
                del opened[bisect_left(opened, near[-1]) :]
                found[near[-1]] = at
        return found

    @cached_property
    def braces(self) -> list[int]:
        """The place of each `{`, and then the end."""
        return [*compress(count(), map(b"{".__eq__, self.texts)), len(self.texts)]

    def after(self, at: int) -> int:
        """The place after this token or, if it opens a bracket, after that closes."""
        return self.closers.get(at, at) + 1

    def starts_line(self, at: int) -> bool:
        return at == 0 or NEWLINE in self.gaps[at]
