"""The ways in which languages write comments and literals. `languages` says which uses which."""

from typing import NamedTuple


class Comment(NamedTuple):
    opener: bytes
    closer: bytes = b""
    """Empty if the comment ends with its line."""
    condition: bytes = b""
    """A pattern that must hold just after the opener."""


class Notation(NamedTuple):
    comments: tuple[Comment, ...]
    strings: tuple[bytes, ...] = ()
    """Patterns for the strings that a few lines of a file are enough to recognise."""
    literals: tuple[bytes, ...] = ()
    """Patterns for those that only a whole file shows. Each begins with a plain character."""
    prefix: bytes = b""
    """A pattern for the letters that may stand before a string."""
    docs: str = ""
    """How documentation is written as a string: "python", "elixir" or "julia"."""


class Patterns(NamedTuple):
    """What a scan must step over whole."""

    comment: bytes
    literal: bytes
    marks: bytes
    """For a character class: all that can begin either."""


SLASHES = Comment(b"//", condition=rb"(?<![ps]://)")  # Not in a URL.
# Not in a glob, a media type or a regular expression, where it follows a word and its line has no closer.
SLASH_STAR = Comment(b"/*", b"*/", rb"(?!(?<=[\w*.\[]/\*)(?:\.\w|\*/\*|(?!.{0,200}\*/)))")
HASH = Comment(b"#", condition=rb"(?!!/)")
HASH_WORD = Comment(b"#", condition=rb"(?<![^\s;]#)(?!!/|\{)")  # Not in $# or ${name#prefix}.
SEMICOLON_LINE = Comment(b";", condition=rb"(?<![^\n];)")
DASHES = Comment(b"--")
ANGLES = Comment(b"<!--", b"-->")
PAREN_STAR = Comment(b"(*", b"*)", rb"(?!\))")


def between(opener: bytes, closer: bytes) -> bytes:
    """What is never closed runs to the end of the file, which keeps it code."""
    return rb"%b(?s:.*?)(?:%b|\Z)" % (opener, closer)


def here_document(start: bytes, after_end: bytes = rb"(?=\r?\n)") -> bytes:
    """`start`: what stands between `<<` and the name."""
    return rb"""<<(?<!<<<)%b["'\\]?(?P<end>[A-Za-z_]\w*)(?s:.*?)(?:\n[ \t]*(?P=end)\b%b|\Z)""" % (
        start,
        after_end,
    )


def hole(depth: int = 3) -> bytes:
    """A pattern for `${...}` in a template, which may hold templates itself."""
    inner = b"|" + _template(depth - 1) if depth else b""
    return rb"\$\{(?:[^`{}]++|\{[^`{}]*+\}%b)*+\}" % inner


def _template(depth: int) -> bytes:
    return rb"`(?:[^`\\$]++|\\(?s:.)|%b|\$)*+`?" % hole(depth)


def _in_both_quotes(double: bytes) -> tuple[bytes, bytes]:
    return double, double.replace(b'"', b"'")


# A string that is not closed runs to the end of its line: that keeps it code, and the scan linear.
DOUBLE, SINGLE = _in_both_quotes(rb'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*"?')
BACKTICK = DOUBLE.replace(b'"', b"`")
CHARACTER = rb"'(?:[^'\\\n]|\\.)'"
RAW_DOUBLE, RAW_SINGLE = _in_both_quotes(rb'"[^"\n]*+"?')
TRIPLE_DOUBLE, TRIPLE_SINGLE = _in_both_quotes(rb'"""(?s:[^"\\]++|\\.?|"(?!""))*(?:"""|\Z)')

# These may run over several lines.
LONG_DOUBLE, LONG_SINGLE = _in_both_quotes(rb'"(?s:[^"\\]++|\\.)*+"?')
LONG_RAW_DOUBLE, LONG_RAW_SINGLE = _in_both_quotes(rb'"[^"]*+"?')
RAW_TRIPLES = _in_both_quotes(between(b'"""', b'"""'))
CONTINUED = _in_both_quotes(rb'"(?:[^"\\\n]++|\\\r?(?s:.))*+"?')
FORMATTED = _in_both_quotes(
    rb'"(?:(?<=[fF]")|(?<=[fF][rR]"))(?!"")(?:[^"\\\n{]++|\\.|\{\{|\{[^{}\n]*+\}|\{)*+"'
)
INTERPOLATED = rb'"(?s:[^"\\$#]++|\\.|[$#]\{[^{}\n]*+\}|\$\([^()\n]*+\)|[$#])*+"?'
TEMPLATE = _template(3)
# After a value a slash divides, unless it is spaced like the start of an argument. `/>}` ends a tag.
REGEX = (
    rb"/(?!>\})(?:(?<![\w)\]<]/)(?<![\w)\]] /)|(?<=return /)|(?<= /)(?![ =]))"
    rb"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,2000}+/"
)
SCRIPT_HERE = here_document(rb"""(?:[-~]|(?=["'A-Z]))""")

C = Notation(
    (SLASHES, SLASH_STAR),
    (DOUBLE, CHARACTER),
    (
        between(rb'"(?<=R")(?P<raw>\w{0,16})\(', rb'\)(?P=raw)"'),
        between(rb'#(?<=r#)(?P<hashes>#*+)"', rb'"#(?P=hashes)'),
        rb'"(?:(?<=@")|(?<=@\$")|(?<=\br"))(?:[^"]++|"")*+"?',
        *(RAW_TRIPLES[0], LONG_DOUBLE, rb"'\\[^'\n]{2,9}'"),
    ),
    prefix=rb'(?:L(?="))?',
)
GO = Notation(
    (  # A directive is no comment, and neither is the C code above `import "C"`.
        Comment(b"//", b"", rb'(?<![ps]://)(?!go:| \+build|export |.*+\n(?://.*+\n){0,30}+import "C")'),
        Comment(b"/*", b"*/", SLASH_STAR.condition + rb'(?!(?:[^*]++|\*(?!/))*+\*/\s*+import "C")'),
    ),
    (DOUBLE, CHARACTER, rb"`[^`\n]*+`?"),
    (rb"`[^`]*+`?",),
)
JAVASCRIPT = Notation(
    (SLASHES, SLASH_STAR), (DOUBLE, SINGLE, BACKTICK), (*RAW_TRIPLES, *CONTINUED, TEMPLATE, REGEX)
)
COMPONENT = JAVASCRIPT._replace(comments=(SLASHES, SLASH_STAR, ANGLES))
HCL = Notation(
    (SLASHES, SLASH_STAR, Comment(b"#", condition=rb"(?<![^\s;]#)(?!\[|!/)")),
    (DOUBLE, SINGLE),
    (here_document(rb"(?:< *|-?)", b""), LONG_DOUBLE, LONG_SINGLE),
)
_PAGE_AROUND_PHP = (between(rb"\?>", rb"(?=<\?)"), between(rb"<(?<!(?s:.)<)(?!\?)", rb"(?=<\?)"))
PHP = HCL._replace(literals=HCL.literals + _PAGE_AROUND_PHP)
PYTHON = Notation(
    (HASH,),
    (TRIPLE_DOUBLE, TRIPLE_SINGLE, DOUBLE, SINGLE),
    (*FORMATTED, TRIPLE_DOUBLE, TRIPLE_SINGLE, *CONTINUED),
    prefix=rb"(?:[rRbBuUfFtT]{1,2}(?=[\"']))?",
    docs="python",
)
HASHED = Notation((HASH_WORD,), (DOUBLE, SINGLE), (*RAW_TRIPLES, LONG_DOUBLE))
ELIXIR = Notation(
    (HASH_WORD,),
    (TRIPLE_DOUBLE, DOUBLE, SINGLE),
    (*RAW_TRIPLES, INTERPOLATED, between(rb"~[a-zA-Z]/", rb"(?<!\\)/")),
    docs="elixir",
)
JULIA = Notation(
    (Comment(b"#=", b"=#"), HASH),
    (TRIPLE_DOUBLE, DOUBLE, CHARACTER),
    (RAW_TRIPLES[0], LONG_DOUBLE),
    docs="julia",
)
POD = Comment(b"=", b"\n=cut", rb"(?<![^\n]=)(?=pod|head|over|item|back|begin|for|encoding)")
PERL = Notation((HASH_WORD, POD), (DOUBLE, SINGLE), (SCRIPT_HERE, LONG_DOUBLE, LONG_SINGLE, REGEX))
_PERCENT = rb"%[qQrx]?(?<![\w)]%)(?:\((?:[^()]|\([^()]*+\))*+\)?|\{(?:[^{}]|\{[^{}]*+\})*+\}?)"
_QUOTE_AS_A_CHARACTER = rb"""\?(?<=[\s(]\?)["'](?=[\s,)])"""
RUBY = Notation(
    (HASH_WORD, Comment(b"=begin", b"\n=end", rb"(?<![^\n]=begin)")),
    (DOUBLE, SINGLE),
    (SCRIPT_HERE, INTERPOLATED, LONG_SINGLE, REGEX, _PERCENT, _QUOTE_AS_A_CHARACTER),
)
SHELL = Notation(
    (HASH_WORD,),
    (DOUBLE, SINGLE),
    (here_document(b"-? *"), INTERPOLATED, rb"'(?<=\$')" + LONG_SINGLE[1:], LONG_RAW_SINGLE),
)
POWERSHELL = Notation(
    (Comment(b"<#", b"#>"), HASH_WORD),
    (RAW_DOUBLE, RAW_SINGLE),
    (between(b'@"', b'\n"@'), between(b"@'", b"\n'@"), LONG_RAW_DOUBLE, LONG_RAW_SINGLE),
)
SQL = Notation((DASHES, SLASH_STAR), (DOUBLE, RAW_SINGLE), (LONG_RAW_SINGLE,))
LUA = Notation(
    (Comment(b"--[[", b"]]"), DASHES),
    (DOUBLE, SINGLE),
    (between(rb"\[(?P<level>=*+)\[", rb"\](?P=level)\]"),),
)
HASKELL = Notation(
    (Comment(b"{-", b"-}", rb"(?!#)"), Comment(b"--", condition=rb"(?![>|<]\S|>)")),
    (DOUBLE, CHARACTER),
    (LONG_DOUBLE,),
)
FSHARP = Notation((SLASHES, PAREN_STAR), (DOUBLE, CHARACTER), (LONG_DOUBLE,))
MARKUP = Notation((ANGLES, Comment(b"<%#", b"%>"), Comment(b"<%--", b"--%>")))
