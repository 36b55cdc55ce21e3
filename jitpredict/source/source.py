"""One version of one file. Each way of looking at it is worked out at the first question, and only once.

How the file was saved ends here: its encoding, byte order mark, line ends and last newline, and the regions
that `#if 0` switches off. Lines count from 0, as git counts them.
"""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from jitpredict.source.comments import WITHOUT_DOCS
from jitpredict.source.functions import Definition, find_definitions
from jitpredict.source.languages import language_of
from jitpredict.source.lexer import has_markup, lexer_of, tokenize
from jitpredict.source.tokens import Tokens
from jitpredict.source.traits import Trait
from jitpredict.wording import shortened

if TYPE_CHECKING:
    from jitpredict.source.tree import Statement

ReadBlob = Callable[[str], bytes]
OpenSource = Callable[[str, str], "Source"]
"""From a path and a blob."""

SWITCHES_OFF = rb"#[ \t]*+if[ \t(]++(?:0|false)\b[ \t)]*+(?=\r?\n|\Z|/[/*])"
_DIRECTIVE = (
    rb"\n[^\S\n]*+(?:(?P<off>%b)|#[^\S\n]*+(?:(?P<on>if)|(?P<otherwise>else\b)|(?P<other>el)|(?P<end>endif)))"
    % SWITCHES_OFF
)
# An item at the margin, up to its brace. A brace that a quote or a comma follows is in a raw string.
_INLINE_TESTS = (
    rb"\n#\[(?:cfg\((?:all\()?test\b.*|test\])\n(?:#\[.*\n){0,9}(?:pub\S* )?(?:mod|fn|impl)\b.*\{(?=\n)"
    rb'(?:\n(?!\}(?!\s{0,20}[",])).*+)*(?:\n\})?'
)
_LONGEST_QUOTE = 120
SOURCES_KEPT = 64
"""What one commit writes, the next to touch that file starts from."""


def source_opener(read: ReadBlob) -> OpenSource:
    """It gives the same `Source` to all who ask for a blob within a short while."""
    return lru_cache(SOURCES_KEPT)(lambda path, blob: Source(path, blob, read))


class Source:
    def __init__(self, path: str, blob: str, read: ReadBlob) -> None:
        """An empty `blob` stands for a file that does not exist. `read` gives UTF-16 as UTF-8."""
        self.path, self.blob, self._read = path, blob, read
        self.language = language_of(path)

    @classmethod
    def of_text(cls, path: str, text: bytes) -> "Source":
        return cls(path, "text", lambda _: text)

    @property
    def saved(self) -> bytes:
        """With its own line ends and byte order mark, for what a checksum sees."""
        return self._read(self.blob) if self.blob else b""

    @cached_property
    def written(self) -> bytes:
        """All of it, switched off or not. Each line ends with a line feed."""
        text = self.saved.removeprefix(BOM_UTF8)
        text += b"\n" if text and not text.endswith(b"\n") else b""
        return text if Trait.LINE_ENDS_MATTER in self.language.traits else text.replace(b"\r\n", b"\n")

    @cached_property
    def text(self) -> bytes:
        """As written, but with blank lines in place of what is switched off."""
        lexer = lexer_of(self.language)
        if not (lexer and Trait.DIRECTIVES in self.language.traits and re.search(SWITCHES_OFF, self.written)):
            return self.written
        lines = self.written.split(b"\n")
        for number in _switched_off(lexer.outline(self.written)):
            lines[number] = b""
        return b"\n".join(lines)

    @cached_property
    def lines(self) -> list[bytes]:
        """Of `text`, with an empty one after the last line feed."""
        return self.text.split(b"\n")

    @cached_property
    def outline(self) -> bytes:
        """The same lines without comments. A literal is `""`; its further lines begin with a NUL."""
        lexer = lexer_of(self.language)
        return lexer.outline(self.text) if lexer else self.text

    @cached_property
    def production_lines(self) -> list[bytes]:
        """With blanks for inline tests, and for the documentation that tokens would take for a string."""
        docs = self.language.notation.docs if self.language.notation else ""
        tokens_tell = not docs or Trait.DOCSTRINGS in self.language.traits
        lines = [*self.lines] if tokens_tell else WITHOUT_DOCS[docs](self.text).split(b"\n")
        for span in self.inline_tests:
            lines[span.start : span.stop] = [b""] * len(span)
        return lines

    @cached_property
    def inline_tests(self) -> list[range]:
        """The lines of the tests that stand among the code."""
        if Trait.INLINE_TESTS not in self.language.traits:
            return []
        text, line, done = b"\n" + self.text, 0, 0
        found = []
        for item in re.finditer(_INLINE_TESTS, text):
            first = line + text.count(b"\n", done, item.start())
            line, done = first + item[0].count(b"\n"), item.end()
            found.append(range(first, line))
        return found

    @cached_property
    def lines_for_cutting(self) -> list[bytes] | None:
        """Where a lexer finds these closed, the file can be read in parts. None if it cannot anywhere."""
        lexer = lexer_of(self.language)
        if lexer and not has_markup(self.language, self.text):
            return self.production_lines
        if not lexer or Trait.CODE_IN_MARKUP in self.language.traits:
            return None
        from jitpredict.source.markup import with_elements_as_literals  # Slow to import for the hook.

        return with_elements_as_literals(self.text, lexer.patterns).split(b"\n")

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.language, self.text)

    @cached_property
    def statements(self) -> "list[Statement]":
        """Those at the top. Reading a whole file takes about a millisecond for each hundred lines."""
        return self._parse(self.tokens)

    @cached_property
    def statements_around_functions(self) -> "list[Statement]":
        """The same, but most functions are empty, which is far quicker to read."""
        lines, cut, lexer = [*self.lines], self.lines_for_cutting, lexer_of(self.language)
        if lexer is None or cut is None:
            return self.statements
        ends_with_its_body = Trait.INDENTATION_MATTERS in self.language.traits
        done = 0
        for function in self.functions:
            start, stop = function.body, function.lines.stop - (not ends_with_its_body)
            if done <= start < stop and all(
                map(lexer.is_closed, (cut[function.lines.start : start], cut[start:stop]))
            ):
                lines[start:stop], done = [b""] * (stop - start), stop
        return self._parse(tokenize(self.language, b"\n".join(lines)))

    def statements_of(self, definition: Definition) -> "list[Statement]":
        """Reads only that function or class, which is usually one statement."""
        if definition.lines not in self._parsed:
            self._parsed[definition.lines] = self._parse(self.tokens_of(definition.lines))
        return self._parsed[definition.lines]

    def tokens_of(self, lines: range) -> Tokens:
        """The first line must begin outside any comment, literal or markup, as a definition does."""
        if Trait.CODE_IN_MARKUP in self.language.traits:
            return self.tokens.part(*(bisect_left(self.tokens.lines, n) for n in (lines.start, lines.stop)))
        return tokenize(self.language, b"\n".join([*self.lines[lines.start : lines.stop], b""]), lines.start)

    @cached_property
    def definitions(self) -> list[Definition]:
        """Its functions and classes, each before those that are nested in it."""
        return find_definitions(self.language, self.outline, self.lines) if self.language.notation else []

    @cached_property
    def functions(self) -> list[Definition]:
        return [each for each in self.definitions if not each.is_class]

    def function_at(self, line: int) -> Definition | None:
        """The innermost."""
        return self._innermost[line] if 0 <= line < len(self._innermost) else None

    def counterpart(self, function: Definition, other: "Source") -> Definition | None:
        """What a function of another version is here. Overloads are told apart by their headers.

        Those with equal headers are told apart by their order, and only if there are still as many.
        """
        found, twins = self._by_title.get(function.title, []), other._by_title[function.title]
        if len(found) > 1 or len(twins) > 1:
            header = other._header(function)
            found = [each for each in found if self._header(each) == header]
            twins = [each for each in twins if other._header(each) == header]
        return found[twins.index(function)] if len(found) == len(twins) else None

    def quote(self, line: int) -> str:
        text = b"".join(self.lines[line : line + 1]).decode(errors="replace").strip()
        return shortened(text, _LONGEST_QUOTE)

    def _parse(self, tokens: Tokens) -> "list[Statement]":
        from jitpredict.source.tree import parse  # The hook's usual path needs none.

        return parse(self.language, tokens)

    @cached_property
    def _parsed(self) -> "dict[range, list[Statement]]":
        return {}

    @cached_property
    def _innermost(self) -> list[Definition | None]:
        found: list[Definition | None] = [None] * len(self.lines)
        for function in self.functions:
            found[function.lines.start : function.lines.stop] = [function] * len(function.lines)
        return found

    @cached_property
    def _by_title(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for function in self.functions:
            found.setdefault(function.title, []).append(function)
        return found

    def _header(self, function: Definition) -> bytes:
        lines = self.lines[function.lines.start : function.lines.stop]
        name = function.name.encode()
        return next((b"".join(line.split()) for line in lines if name in line), b"")


def _switched_off(outline: bytes) -> Iterator[int]:
    """The lines from each `#if 0` to its end. So are `#else` and `#endif`, if no `#elif` needs them."""
    depth, off_at = 0, None
    spare_ends: set[int] = set()
    text, line, done = b"\n" + outline, -1, 0
    for directive in re.finditer(_DIRECTIVE, text):
        word, after_the_last = directive.lastgroup, line + 1
        line, done = line + text.count(b"\n", done, directive.end()), directive.end()
        if off_at is not None:
            yield from range(after_the_last, line)
        if word in ("off", "on"):
            depth += 1
        if word == "off" and off_at is None:
            off_at = depth
        if word == "other" and off_at == depth:
            off_at = None
        if off_at is not None or (word == "end" and depth in spare_ends):
            yield line
        if word == "otherwise" and off_at == depth:
            off_at = None
            spare_ends.add(depth)
        if word == "end":
            off_at = None if off_at == depth else off_at
            spare_ends.discard(depth)
            depth -= 1
    if off_at is not None:
        yield from range(line + 1, text.count(b"\n"))
