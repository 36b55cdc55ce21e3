"""A file's tokens. A string, a regular expression or a here-document is one token; comments are dropped."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from jitpredict.source.languages import Language
from jitpredict.source.notation import Notation, Patterns
from jitpredict.source.tokens import NEWLINE, Tokens
from jitpredict.source.traits import Trait

_PLAIN = rb"[A-Za-z_][\w$\x80-\xff]*+(?![\"'])|[(){},;]"
"""Most tokens, tried first for speed."""
_WORD = rb"\d[\w']*+(?:\.(?![.A-Za-z_])\w*+)?|[\w$\x80-\xff]++"
_OPERATOR = (
    rb"\.\.[.=<]?|[=!]==|<=>|(?:<<|>>>?|\*\*|//|&&|\|\||\?\?|[-+*/%&|^<>=!:])=|[-=|]>|<-|\?\.|::|\+\+|--"
)
_DOUBLED = rb"<<|>>>?|\*\*|//|&&|\|\||\?\?|##"


def comment_pattern(notation: Notation) -> bytes:
    return b"|".join(
        re.escape(opener)
        + condition
        + (rb"(?s:.*?)(?:%b|\Z)" % re.escape(closer) if closer else rb"[^\r\n]*+")
        for opener, closer, condition in notation.comments
    )


def first_bytes(notation: Notation, literals: Iterable[bytes]) -> bytes:
    """For a character class: all that can begin a comment, an escape or one of these literals."""
    openers = [comment.opener for comment in notation.comments]
    return re.escape(b"'\\" + bytes(each.lstrip(b"\\")[0] for each in (*openers, *literals)))


class Lexer:
    """Every text that it is given starts outside any comment or literal."""

    def __init__(self, notation: Notation) -> None:
        literals = (*notation.literals, *notation.strings)
        literal = b"|".join([*literals, rb"\\."])
        self.patterns = Patterns(comment_pattern(notation), literal, first_bytes(notation, literals))
        self._prefix = notation.prefix

    def closed_lines(self, lines: list[bytes]) -> int:
        """How many come before one that opens a comment or literal and leaves it open to the end."""
        text = b"\n".join([*lines, b""])
        closed = self._closed.match(text)
        assert closed
        return len(lines) - text.count(b"\n", closed.end())

    def is_closed(self, lines: list[bytes]) -> bool:
        return self.closed_lines(lines) == len(lines)

    def outline(self, text: bytes) -> bytes:
        """The same lines without comments. A literal is `""`; its further lines begin with a NUL."""
        parts, step = self._spans.split(text), self._spans.groups + 1
        return b"".join(map(_outlined, *(parts[group::step] for group in (1, 2, 3, step - 1))))

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        """Its first three groups are some space, and then a comment or a token."""
        comment, literal, _ = self.patterns
        token = b"|".join([_PLAIN, b"%b(?:%b)" % (self._prefix, literal), _WORD, _OPERATOR, _DOUBLED])
        return re.compile(rb"(\s*+)(?:(%b)|(%b|\S)|\Z)" % (comment, token))

    @cached_property
    def _closed(self) -> re.Pattern[bytes]:
        comment, literal, marks = self.patterns
        return re.compile(rb"(?:[^%b]++|(?>%b|%b|.)(?!\Z))*" % (marks, comment, literal))

    @cached_property
    def _spans(self) -> re.Pattern[bytes]:
        """Its first groups are some code, a comment and a literal. Its last is a mark that begins neither."""
        comment, literal, marks = self.patterns
        return re.compile(rb"([^%b]*+)(?:(%b)|(%b)|(.?))" % (marks, comment, literal))


def _outlined(code: bytes, comment: bytes | None, literal: bytes | None, mark: bytes) -> bytes:
    if literal:
        return code + b'""' + b"\n\0" * literal.count(NEWLINE)
    return code + (b"\n" * comment.count(NEWLINE) if comment else mark)


@cache
def lexer_of(language: Language) -> Lexer | None:
    return Lexer(language.notation) if language.notation else None


def has_markup(language: Language, text: bytes) -> bool:
    """Whether tags may stand in it, with text between them that is no code."""
    return Trait.MARKUP_IN_CODE in language.traits and (b"</" in text or b"/>" in text)


def tokenize(language: Language, text: bytes, line: int = 0) -> Tokens:
    """The text starts at `line`. In a language whose notation is not known, each line is one token."""
    lexer = lexer_of(language)
    if lexer is None:
        lines = enumerate(map(bytes.rstrip, text.split(b"\n")), line)
        return Tokens.of((each, number, b"\n") for number, each in lines if each)
    if has_markup(language, text):
        from jitpredict.source.markup import scan  # Compiling its patterns would slow the hook.

        parts = scan(text, lexer.patterns, lexer.pattern, Trait.CODE_IN_MARKUP in language.traits)
        return Tokens.scanned(parts[0::3], parts[1::3], parts[2::3], line)
    parts, step = lexer.pattern.split(text), lexer.pattern.groups + 1
    return Tokens.scanned(parts[1::step], parts[2::step], parts[3::step], line)
