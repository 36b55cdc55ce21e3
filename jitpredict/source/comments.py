"""Comments, in each file's own language, found in a fragment of the file."""

import re
from functools import cache, cached_property, lru_cache

from jitpredict.source import docstrings
from jitpredict.source.languages import INDENTED, LANGUAGES, OTHER_FORMATS, extension

# A string that is not closed runs to the end of its line: that keeps it code, and the scan linear.
_DOUBLE = rb'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*"?'
_SINGLE = _DOUBLE.replace(b'"', b"'")
_BACKTICK = _DOUBLE.replace(b'"', b"`")
_CHARACTER = rb"'(?:[^'\\\n]|\\.)'"
_LONG_DOUBLE = rb'"""(?s:[^"\\]++|\\.?|"(?!""))*(?:"""|\Z)'
_LONG_SINGLE = _LONG_DOUBLE.replace(b'"', b"'")
LONG_STRINGS = (_LONG_DOUBLE, _LONG_SINGLE)
_QUOTED = (_DOUBLE, _SINGLE)

# Each comment is the text that opens it, a pattern for what must hold just after that, and its closer.
_SLASHES = (b"//", rb"(?<![ps]://)", b"")  # not in a URL
# Not in a glob, a media type or a regular expression, where it follows a word and its line has no closer.
_SLASH_STAR = (b"/*", rb"(?!(?<=[\w*.\[]/\*)(?:\.\w|\*/\*|(?!.{0,200}\*/)))", b"*/")
_HASH = (b"#", rb"(?!!/)", b"")
_HASH_WORD = (b"#", rb"(?<![^\s;]#)(?!!/|\{)", b"")  # not in $# or ${name#prefix}
_DASHES = (b"--", b"", b"")
_MARKUP = (b"<!--", b"", b"-->")
_PAREN_STAR = (b"(*", rb"(?!\))", b"*)")
_POD = (b"=", rb"(?<![^\n]=)(?=pod|head|over|item|back|begin|for|encoding)", b"\n=cut")
# Not a directive, or the C code above `import "C"`.
_GO_COMMENTS = (
    (b"//", rb'(?<![ps]://)(?!go:| \+build|export |.*+\n(?://.*+\n){0,30}+import "C")', b""),
    (b"/*", _SLASH_STAR[1] + rb'(?!(?:[^*]++|\*(?!/))*+\*/\s*+import "C")', b"*/"),
)

# A fragment may begin inside a comment. These guesses only count lines: `proof` checks "no code changed".
_STARRED = rb"(?:\s*+\*+(?:[ \t\r][^\n]*+(?<!;)|(?![^\n])))++\s*+\Z"
_KEYWORD = rb"a[ns]d?|assert|async|await|class|de[fl]|el(?:if|se)|except|f?or|from|i[fns]|import|lambda|not"
_NAME = rb"(?!(?:%b|raise|return|while|with|yield)\b)[A-Za-z][a-z]*+" % _KEYWORD
_DOCS = (
    rb"\n[ \t]*+(?:>>> |iex> |julia> |:[a-z]++[ :`]|\.\. [a-z_]|@(?:param|return)\b |=cut|=item"
    rb"|(?:Args|Returns|Raises):\r?\n|-----|(?:[-*] )?(?:[A-Za-z]++,? ){0,9}?%b %b[ ,.\n])" % (_NAME, _NAME)
)
_PROSE = rb'\s*+[A-Za-z][^;{/"]*?\b(?:the|that|an|of|to|be|we|it|are|will|not|and) [^;{/"]*+\Z'
_compiled = cache(re.compile)

# Without their opener in sight, these closers are more likely code.
_ALSO_CODE = (b"]]", b"%>", b"\n=cut")

_Comment = tuple[bytes, bytes, bytes]
_SYNTAX: dict[str, tuple[tuple[_Comment, ...], tuple[bytes, ...]]] = {
    "c": ((_SLASHES, _SLASH_STAR), (_DOUBLE, _CHARACTER)),
    "go": (_GO_COMMENTS, (_DOUBLE, _CHARACTER, rb"`[^`\n]*+`?")),
    "javascript": ((_SLASHES, _SLASH_STAR), (*_QUOTED, _BACKTICK)),
    "component": ((_SLASHES, _SLASH_STAR, _MARKUP), (*_QUOTED, _BACKTICK)),
    "php": ((_SLASHES, _SLASH_STAR, (b"#", rb"(?<![^\s;]#)(?!\[|!/)", b"")), _QUOTED),
    "css": ((_SLASH_STAR,), _QUOTED),
    "python": ((_HASH,), (*LONG_STRINGS, *_QUOTED)),
    "hash": ((_HASH_WORD,), _QUOTED),
    "elixir": ((_HASH_WORD,), (_LONG_DOUBLE, *_QUOTED)),
    "julia": (((b"#=", b"", b"=#"), _HASH), (_LONG_DOUBLE, _DOUBLE, _CHARACTER)),
    "perl": ((_HASH_WORD, _POD), _QUOTED),
    "ruby": ((_HASH_WORD, (b"=begin", rb"(?<![^\n]=begin)", b"\n=end")), _QUOTED),
    "shell": ((_HASH_WORD,), _QUOTED),
    "powershell": (((b"<#", b"", b"#>"), _HASH_WORD), (rb'"[^"\n]*+"?', rb"'[^'\n]*+'?")),
    "sql": ((_DASHES, _SLASH_STAR), (_DOUBLE, rb"'[^'\n]*+'?")),
    "lua": (((b"--[[", b"", b"]]"), _DASHES), _QUOTED),
    "haskell": (((b"{-", rb"(?!#)", b"-}"), (b"--", rb"(?![>|<]\S|>)", b"")), (_DOUBLE, _CHARACTER)),
    "ada": ((_DASHES,), (_DOUBLE, _CHARACTER)),
    "lisp": (((b";", b"", b""),), (_DOUBLE, _CHARACTER)),
    "erlang": (((b"%", rb"(?<!\$%)", b""),), _QUOTED),
    "fortran": (((b"!", rb"(?!\$)", b""),), _QUOTED),
    "basic": (((b"'", b"", b""),), (rb'"[^"\n]*+"?',)),
    "ocaml": ((_PAREN_STAR,), (_DOUBLE, _CHARACTER)),
    "fsharp": ((_SLASHES, _PAREN_STAR), (_DOUBLE, _CHARACTER)),
    "markup": ((_MARKUP, (b"<%#", b"", b"%>"), (b"<%--", b"", b"--%>")), ()),
}
_DOCSTRINGS = {
    "python": docstrings.without_python_docs,
    "elixir": docstrings.without_elixir_docs,
    "julia": docstrings.without_julia_docs,
}
_LONGEST_OPENER, _BEFORE_OPENER = len("=encoding"), 200
"""The code before a string tells whether it is a docstring."""


def indentation_matters(path: str) -> bool:
    return extension(path) in INDENTED


class Syntax:
    def __init__(self, family: str) -> None:
        self.family = family
        self._comments, self.strings = _SYNTAX[family]
        self._without_docstrings = _DOCSTRINGS.get(family)
        self._openers = [opener for opener, _, _ in self._comments]
        self._closers = [
            (opener, closer) for opener, _, closer in self._comments if closer and closer not in _ALSO_CODE
        ]
        self._block_marks = [m.strip() for each in self._comments if each[2] for m in (each[0], each[2])]
        self._has_stars = b"/*" in self._openers
        self.marks = bytes(opener[0] for opener in self._openers) + b"'\\"

    def is_unclear(self, text: bytes) -> bool:
        """Whether only the lines above can tell if these are code. Reading them each time is too slow."""
        if self._without_docstrings or self.family == "perl":
            return docstrings.has_triple_quotes(text) or bool(_compiled(_DOCS).search(b"\n" + text))
        return self._has_stars and text.find(b";") < 0 and bool(_compiled(_PROSE).match(text[:1000]))

    def may_span(self, text: bytes) -> bool:
        """Whether it may open or close a comment or string of several lines."""
        if self._without_docstrings and docstrings.has_triple_quotes(text):
            return True
        return any(text.find(mark) >= 0 for mark in self._block_marks)

    def lead(self, above: bytes) -> bytes:
        """A short text that leaves open the same comment or string as a file's first lines do."""
        at = self._closed_tokens.match(above).end()  # type: ignore[union-attr]
        code = b"\n".join(
            line.partition(b"#")[0] for line in above[max(0, at - _BEFORE_OPENER) : at].split(b"\n")
        )
        opener = above[at : at + _LONGEST_OPENER]
        return code.translate(None, b"\"'`/=") + (opener + b"\n" if opener else b"")

    def strip(self, text: bytes, lead: bytes = b"") -> bytes:
        """Some consecutive lines without their comments, but with all of their newlines."""
        if lead:
            return self.strip_whole(lead + text).split(b"\n", lead.count(10))[-1]
        for opener, closer in self._closers:
            end = text.find(closer) + len(closer)
            unopened = (
                end >= len(closer) and text.find(opener, 0, end) < 0 and not text[end : end + 1].strip()
            )
            if unopened and text[max(0, end - len(closer) - 1)] not in b".]":
                return docstrings.blank(text[:end]) + self.strip_whole(text[end:])
        if self._has_stars and text.lstrip()[:1] == b"*" and _compiled(_STARRED).match(text):
            return docstrings.blank(text)
        return self.strip_whole(text)

    def without_docs(self, text: bytes) -> bytes:
        """A whole file without the documentation that its tokens would not tell from a string."""
        return (
            self._without_docstrings(text) if self._without_docstrings and self.family != "python" else text
        )

    def strip_whole(self, text: bytes) -> bytes:
        """Strip a text that starts outside any comment or string."""
        if self._without_docstrings and (docstrings.has_triple_quotes(text) or self.family == "elixir"):
            text = self._without_docstrings(text)
        for opener in self._openers:
            if text.find(opener) >= 0:  # much quicker than `in`, for bytes
                break
        else:
            return text
        return b"".join([code + b"\n" * comment.count(10) for code, comment in self._scanner.findall(text)])

    @cached_property
    def _scanner(self) -> re.Pattern[bytes]:
        """A run of code and the comment after it. It matches anywhere, so never backtracks."""
        return re.compile(rb"((?:%b|%b)*)(%b|\Z)" % self._tokens())

    @cached_property
    def _closed_tokens(self) -> re.Pattern[bytes]:
        """In whole lines, only plain code and what is left open reach the end."""
        plain, code, comment = self._tokens()
        return re.compile(rb"(?:%b|(?>%b|%b)(?!\Z))*" % (plain, code, comment))

    def comment_pattern(self) -> bytes:
        return b"|".join(
            re.escape(opener)
            + condition
            + (rb"(?s:.*?)(?:%b|\Z)" % re.escape(closer) if closer else rb"[^\r\n]*+")
            for opener, condition, closer in self._comments
        )

    def _tokens(self) -> tuple[bytes, bytes, bytes]:
        """Patterns for plain code, for a string or a lone mark, and for a comment."""
        openers = [re.escape(opener) + condition for opener, condition, _ in self._comments]
        special = re.escape(self.marks + bytes(string[0] for string in self.strings))
        code = [*self.strings, rb"\\.", b"(?!%b)[%b]" % (b"|".join(openers), special)]
        return b"[^%b]++" % special, b"|".join(code), self.comment_pattern()


_for_family = cache(Syntax)


@lru_cache(maxsize=4096)
def syntax_of(path: str) -> Syntax | None:
    family = LANGUAGES.get(extension(path)) or OTHER_FORMATS.get(extension(path))
    if family is None and "." not in path.rpartition("/")[2]:  # A script.
        family = "shell"
    return _for_family(family) if family else None


def strip_comments(path: str, text: bytes, lead: bytes = b"") -> bytes:
    syntax = syntax_of(path)
    return syntax.strip(text, lead) if syntax else text
