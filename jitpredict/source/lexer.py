"""A whole file's tokens. Strings, regular expressions and here-documents are single; comments are dropped."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from jitpredict.source.comments import LONG_STRINGS, Syntax, syntax_of
from jitpredict.source.languages import WITH_TAGS, extension


class Token(NamedTuple):
    text: bytes
    line: int
    """Where it begins, from 0."""
    gap: bytes
    """The whitespace before it."""


def _long(opener: bytes, closer: bytes) -> bytes:
    """What is never closed runs to the end of the file, which keeps it code."""
    return rb"%b(?s:.*?)(?:%b|\Z)" % (opener, closer)


def hole(depth: int = 3) -> bytes:
    """A pattern for `${...}` in a template, which may hold templates itself."""
    inner = b"|" + _template(depth - 1) if depth else b""
    return rb"\$\{(?:[^`{}]++|\{[^`{}]*+\}%b)*+\}" % inner


def _template(depth: int) -> bytes:
    return rb"`(?:[^`\\$]++|\\(?s:.)|%b|\$)*+`?" % hole(depth)


_DOUBLE = rb'"(?s:[^"\\]++|\\.)*+"?'
_SINGLE = _DOUBLE.replace(b'"', b"'")
_TRIPLE = (_long(b'"""', b'"""'), _long(b"'''", b"'''"))
_ONE_LINE = rb'"(?:[^"\\\n]++|\\\r?(?s:.))*+"?'
_CONTINUED = (_ONE_LINE, _ONE_LINE.replace(b'"', b"'"))
_FORMATTED = rb'"(?:(?<=[fF]")|(?<=[fF][rR]"))(?!"")(?:[^"\\\n{]++|\\.|\{\{|\{[^{}\n]*+\}|\{)*+"'
_INTERPOLATED = rb'"(?s:[^"\\$#]++|\\.|[$#]\{[^{}\n]*+\}|\$\([^()\n]*+\)|[$#])*+"?'
# After a value a slash divides, unless it is spaced like the start of an argument.
_REGEX = (
    rb"/(?:(?<![\w)\]<]/)(?<![\w)\]] /)|(?<=return /)|(?<= /)(?![ =]))"
    rb"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,2000}+/"
)
_HERE = rb"""<<(?<!<<<)%b["'\\]?(?P<end>[A-Za-z_]\w*)(?s:.*?)(?:\n[ \t]*(?P=end)\b%b|\Z)"""
_SCRIPT_HERE = _HERE % (rb"""(?:[-~]|(?=["'A-Z]))""", rb"(?=\r?\n)")
_PERCENT = rb"%[qQrx]?(?<![\w)]%)(?:\((?:[^()]|\([^()]*+\))*+\)?|\{(?:[^{}]|\{[^{}]*+\})*+\}?)"
_PAGE_AROUND_PHP = (_long(rb"\?>", rb"(?=<\?)"), _long(rb"<(?<!(?s:.)<)(?!\?)", rb"(?=<\?)"))
_JAVASCRIPT = (*_TRIPLE, *_CONTINUED, _template(3), _REGEX)

# Literals that only a whole file shows. Each begins with a plain character, and goes before `syntax`'s own.
_LITERALS: dict[str, tuple[bytes, ...]] = {
    "c": (
        _long(rb'"(?<=R")(?P<raw>\w{0,16})\(', rb'\)(?P=raw)"'),
        _long(rb'#(?<=r#)(?P<hashes>#*+)"', rb'"#(?P=hashes)'),
        rb'"(?:(?<=@")|(?<=@\$")|(?<=\br"))(?:[^"]++|"")*+"?',
        *(_TRIPLE[0], _DOUBLE, rb"'\\[^'\n]{2,9}'"),
    ),
    "go": (rb"`[^`]*+`?",),
    "javascript": _JAVASCRIPT,
    "component": _JAVASCRIPT,
    "php": (_HERE % (rb"(?:< *|-?)", b""), _DOUBLE, _SINGLE, *_PAGE_AROUND_PHP),
    "python": (_FORMATTED, _FORMATTED.replace(b'"', b"'"), *LONG_STRINGS, *_CONTINUED),
    "hash": (*_TRIPLE, _DOUBLE),
    "elixir": (*_TRIPLE, _INTERPOLATED, _long(rb"~[a-zA-Z]/", rb"(?<!\\)/")),
    "julia": (_TRIPLE[0], _DOUBLE),
    "perl": (_SCRIPT_HERE, _DOUBLE, _SINGLE, _REGEX),
    "ruby": (_SCRIPT_HERE, _INTERPOLATED, _SINGLE, _REGEX, _PERCENT),
    "shell": (_HERE % (b"-? *", rb"(?=\r?\n)"), _INTERPOLATED, rb"'(?<=\$')" + _SINGLE[1:], rb"'[^']*+'?"),
    "powershell": (_long(b'@"', b'\n"@'), _long(b"@'", b"\n'@"), rb'"[^"]*+"?', rb"'[^']*+'?"),
    "sql": (rb"'[^']*+'?",),
    "lua": (_long(rb"\[(?P<level>=*+)\[", rb"\](?P=level)\]"),),
    **dict.fromkeys(("lisp", "erlang", "ocaml", "fsharp", "haskell"), (_DOUBLE,)),
}
_PREFIXES = {"python": rb"(?:[rRbBuUfFtT]{1,2}(?=[\"']))?", "c": rb'(?:L(?="))?'}
_PLAIN = rb"[A-Za-z_][\w$\x80-\xff]*+(?![\"'])|[(){},;]"
"""Most tokens, tried first for speed."""
_WORD = rb"\d[\w']*+(?:\.(?![.A-Za-z_])\w*+)?|[\w$\x80-\xff]++"
_OPERATOR = (
    rb"\.\.[.=<]?|[=!]==|<=>|(?:<<|>>>?|\*\*|//|&&|\|\||\?\?|[-+*/%&|^<>=!:])=|[-=|]>|<-|\?\.|::|\+\+|--"
)
_DOUBLED = rb"<<|>>>?|\*\*|//|&&|\|\||\?\?|##"


class Lexer:
    def __init__(self, syntax: Syntax) -> None:
        self._comment, literals = (
            syntax.comment_pattern(),
            (*_LITERALS.get(syntax.family, ()), *syntax.strings),
        )
        self._literal = b"|".join([*literals, rb"\\."])
        self._marks = re.escape(syntax.marks + bytes(each.lstrip(b"\\")[0] for each in literals))
        self._prefix = _PREFIXES.get(syntax.family, b"")
        self._is_page = syntax.family == "component"

    def tokens(self, text: bytes, line: int = 0, tags: bool = False) -> list[Token]:
        """The text starts outside any comment or literal, at `line`."""
        found: list[Token] = []
        gap, make = b"", tuple.__new__  # Much quicker than calling `Token`.
        for match in self._scan_tags(text) if tags else self._tokens.findall(text):
            if space := match[0]:
                gap += space
                line += space.count(10)
            if token := match[2]:
                found.append(make(Token, (token, line, gap)))
                gap = b""
                if 10 in token:
                    line += token.count(10)
            elif comment := match[1]:
                line += comment.count(10)
                gap += b"\n" if 10 in comment else b" "
        return found

    def _scan_tags(self, text: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
        from jitpredict.source.markup import scan

        return scan(text, self._tokens, self._is_page)

    def closed_lines(self, lines: list[bytes]) -> int:
        """How many come before one that opens a comment or literal and leaves it open to the end."""
        text = b"\n".join([*lines, b""])
        return len(lines) - text.count(b"\n", self._closed.match(text).end())  # type: ignore[union-attr]

    def outline(self, text: bytes) -> bytes:
        """The same lines without comments. A literal is `""`; its further lines begin with a NUL."""
        return self._spans.sub(
            lambda m: b"\n" * m[0].count(10) if m[1] else b'""' + b"\n\0" * m[0].count(10), text
        )

    @cached_property
    def _tokens(self) -> re.Pattern[bytes]:
        token = b"|".join([_PLAIN, b"%b(?:%b)" % (self._prefix, self._literal), _WORD, _OPERATOR, _DOUBLED])
        return re.compile(rb"(\s*+)(?:(%b)|(%b|\S)|\Z)" % (self._comment, token))

    @cached_property
    def _closed(self) -> re.Pattern[bytes]:
        return re.compile(rb"(?:[^%b]++|(?>%b|%b|.)(?!\Z))*" % (self._marks, self._comment, self._literal))

    @cached_property
    def _spans(self) -> re.Pattern[bytes]:
        return re.compile(rb"(?=[%b])(?:(%b)|%b)" % (self._marks, self._comment, self._literal))


_lexer = lru_cache(Lexer)


def lexer_of(path: str) -> Lexer | None:
    syntax = syntax_of(path)
    return _lexer(syntax) if syntax else None


def has_tags(path: str, text: bytes) -> bool:
    return extension(path) in WITH_TAGS and (b"</" in text or b"/>" in text)


def tokenize(path: str, text: bytes, line: int = 0) -> list[Token]:
    """In a language whose comments and strings are not known, each line is one token."""
    if lexer := lexer_of(path):
        return lexer.tokens(text, line, has_tags(path, text))
    lines = enumerate(map(bytes.rstrip, text.split(b"\n")), line)
    return [Token(each, number, b"\n") for number, each in lines if each]
