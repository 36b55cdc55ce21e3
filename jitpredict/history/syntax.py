"""Comments, in each file's own language, found in a fragment of the file."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from jitpredict.history import fragments
from jitpredict.history.languages import INDENTED, LANGUAGES, OTHER_FORMATS, extension

# A string that is not closed runs to the end of its line: that keeps it code, and the scan linear.
_DOUBLE = rb'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*"?'
_SINGLE = _DOUBLE.replace(b'"', b"'")
_BACKTICK = _DOUBLE.replace(b'"', b"`")
_CHARACTER = rb"'(?:[^'\\\n]|\\.)'"
_TRIPLE = rb'"""(?s:.*?)(?:"""|\Z)|' + rb"'''(?s:.*?)(?:'''|\Z)"
_QUOTED = (_DOUBLE, _SINGLE)

# Each comment is the text that opens it, a pattern for what must hold just after that, and its closer.
_SLASHES = (b"//", rb"(?<![ps]://)", b"")  # not in a URL
_SLASH_STAR = (b"/*", rb"(?!(?<=[\w*]/\*)(?:\.\w|\*/\*))", b"*/")  # not in a glob such as src/*.js
_HASH = (b"#", rb"(?!!/)", b"")
_HASH_WORD = (b"#", rb"(?<![^\s;]#)(?!!/|\{)", b"")  # not in $# or ${name#prefix}
_DASHES = (b"--", b"", b"")
_MARKUP = (b"<!--", b"", b"-->")
_PAREN_STAR = (b"(*", rb"(?!\))", b"*)")

# Without their opener in sight, these closers are more likely code.
_ALSO_CODE = (b"]]", b"%>")

_Comment = tuple[bytes, bytes, bytes]
_SYNTAX: dict[str, tuple[tuple[_Comment, ...], tuple[bytes, ...]]] = {
    "c": ((_SLASHES, _SLASH_STAR), (_DOUBLE, _CHARACTER)),
    "go": (((b"//", rb"(?<![ps]://)(?!go:)", b""), _SLASH_STAR), (_DOUBLE, _CHARACTER, rb"`[^`\n]*+`?")),
    "javascript": ((_SLASHES, _SLASH_STAR), (*_QUOTED, _BACKTICK)),
    "component": ((_SLASHES, _SLASH_STAR, _MARKUP), (*_QUOTED, _BACKTICK)),
    "php": ((_SLASHES, _SLASH_STAR, (b"#", rb"(?<![^\s;]#)(?!\[|!/)", b"")), _QUOTED),
    "css": ((_SLASH_STAR,), _QUOTED),
    "python": ((_HASH,), (_TRIPLE, *_QUOTED)),
    "hash": ((_HASH_WORD,), _QUOTED),
    "elixir": ((_HASH_WORD,), _QUOTED),
    "julia": (((b"#=", b"", b"=#"), _HASH), (_DOUBLE, _CHARACTER)),
    "perl": ((_HASH_WORD,), _QUOTED),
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
_DOCS = {
    "elixir": fragments.without_elixir_docs,
    "julia": fragments.without_julia_docs,
    "perl": fragments.without_pod,
}


def strip_comments(path: str, text: bytes) -> bytes:
    """`text`, some consecutive lines of the file at `path`, without comments but with all its newlines."""
    return _for_path(path)(text)


@lru_cache(maxsize=4096)
def _for_path(path: str) -> Callable[[bytes], bytes]:
    family = LANGUAGES.get(extension(path)) or OTHER_FORMATS.get(extension(path))
    return _stripper(family).strip if family else bytes


def indentation_matters(path: str) -> bool:
    return extension(path) in INDENTED


class _Stripper:
    def __init__(self, family: str) -> None:
        self._family = family
        self._comments, self._strings = _SYNTAX[family]
        self._openers = [opener for opener, _, _ in self._comments]
        self._closers = [
            (opener, closer) for opener, _, closer in self._comments if closer and closer not in _ALSO_CODE
        ]
        self._without_docs = _DOCS.get(family)
        self._has_stars = _SLASH_STAR in self._comments
        self._scanner: re.Pattern[bytes] | None = None

    def strip(self, text: bytes) -> bytes:
        if self._family == "python":
            return fragments.strip_python(text, self._strip_whole)
        if self._without_docs:
            text = self._without_docs(text)
        start = 0
        for opener, closer in self._closers:
            start = start or fragments.unopened_comment_end(text, opener, closer)
        if not start and self._has_stars:
            start = fragments.comment_middle_end(text, plain_prose=self._family == "c")
        if start:
            return fragments.blank(text[:start]) + self._strip_whole(text[start:])
        return self._strip_whole(text)

    def _strip_whole(self, text: bytes) -> bytes:
        """Strip a text that starts outside any comment or string."""
        for opener in self._openers:
            if text.find(opener) >= 0:  # much quicker than `in`, for bytes
                break
        else:
            return text
        self._scanner = self._scanner or self._compile()
        return b"".join([code + b"\n" * comment.count(10) for code, comment in self._scanner.findall(text)])

    def _compile(self) -> re.Pattern[bytes]:
        """A pattern for a run of code and the comment after it. It matches anywhere, so never backtracks."""
        openers = [re.escape(opener) + condition for opener, condition, _ in self._comments]
        comments = [
            opener + (rb"(?s:.*?)(?:%b|\Z)" % re.escape(closer) if closer else rb"[^\r\n]*+")
            for opener, (_, _, closer) in zip(openers, self._comments, strict=True)
        ]
        special = re.escape(bytes({token[0] for token in (*self._openers, *self._strings)} | set(b"'\\")))
        code = [b"[^%b]++" % special, *self._strings, rb"\\.", b"(?!%b)[%b]" % (b"|".join(openers), special)]
        return re.compile(rb"((?:%b)*)(%b|\Z)" % (b"|".join(code), b"|".join(comments)))


_stripper = cache(_Stripper)
