"""Taking comments and docstrings out of a few lines of a file, without reading the rest of it.

Such a fragment may begin inside a comment, so some of this is guesswork. It serves only to count lines:
that no code changed is proved from tokens.
"""

import re
from functools import cache, cached_property

from jitpredict.source.languages import Language
from jitpredict.source.lexer import comment_pattern, first_bytes
from jitpredict.source.notation import POD, PYTHON, Notation
from jitpredict.source.tokens import NEWLINE

_STARRED = rb"(?:\s*+\*+(?:[ \t\r][^\n]*+(?<!;)|(?![^\n])))++\s*+\Z"
_KEYWORD = rb"a[ns]d?|assert|async|await|class|de[fl]|el(?:if|se)|except|f?or|from|i[fns]|import|lambda|not"
_NAME = rb"(?!(?:%b|raise|return|while|with|yield)\b)[A-Za-z][a-z]*+" % _KEYWORD
_DOCS = (
    rb"\n[ \t]*+(?:>>> |iex> |julia> |:[a-z]++[ :`]|\.\. [a-z_]|@(?:param|return)\b |=cut|=item"
    rb"|(?:Args|Returns|Raises):\r?\n|-----|(?:[-*] )?(?:[A-Za-z]++,? ){0,9}?%b %b[ ,.\n])" % (_NAME, _NAME)
)
_PROSE = rb'\s*+[A-Za-z][^;{/"]*?\b(?:the|that|an|of|to|be|we|it|are|will|not|and) [^;{/"]*+\Z'
_ALSO_CODE = (b"]]", b"%>", b"\n=cut")
"""Without their opener in sight, these closers are more likely code."""
_LONGEST_OPENER, _BEFORE_OPENER = len("=encoding"), 200
"""The code before a string tells whether it is a docstring."""

_ELIXIR_DOC = rb'@(?:module|type)?doc\s+(?:~[sS])?(?:"""(?s:.*?)(?:"""|\Z)|".*")'
_JULIA_STRING = rb'(?ms)(^(?<![(,]\n))?""".*?(?:"""|\Z)'
_PYTHON_SPANS = b"|".join([rb"#[^\n]*+", *PYTHON.strings])
_TRIPLE_QUOTES = (b'"""', b"'''")
_AWAITS_A_VALUE = (b"(", b"[", b"{", b",", b"=", b"\\", b"+", b"%")
_USES_A_VALUE = (b")", b"]", b"}", b",", b".format", b".strip", b".split", b".replace", b".encode", b"% ")

_compiled = cache(re.compile)


def blank(text: bytes) -> bytes:
    return b"\n" * text.count(NEWLINE)


def _has_triple_quotes(text: bytes) -> bool:
    return text.find(b'"""') >= 0 or text.find(b"'''") >= 0  # For bytes, `find` is much quicker than `in`.


def _without_elixir_docs(text: bytes) -> bytes:
    return re.sub(_ELIXIR_DOC, lambda doc: blank(doc[0]), text)


def _without_julia_docs(text: bytes) -> bytes:
    """Their quotes begin a line."""
    return re.sub(_JULIA_STRING, lambda string: string[0] if string[1] is None else blank(string[0]), text)


def _without_python_docs(text: bytes) -> bytes:
    """Comments go too."""
    if not _has_triple_quotes(text):
        return text
    kept, done, last_code = [], 0, b""
    for span in re.finditer(_PYTHON_SPANS, text):
        code = text[done : span.start()]
        done = span.end()
        if span[0].startswith(b"#"):
            kept.append(code)
            last_code = code.rstrip() or last_code
            continue
        indent = code.rstrip(b"rRuU")
        last_code = indent.rstrip() or last_code
        starts_line = indent.rstrip(b" \t").endswith(b"\n") or (not kept and not indent.strip())
        following = text[done : done + 20].lstrip()
        is_used = last_code.endswith(_AWAITS_A_VALUE) or following.startswith(_USES_A_VALUE)
        is_docstring = span[0].startswith(_TRIPLE_QUOTES) and starts_line and not is_used
        kept.append(indent + blank(span[0]) if is_docstring else code + span[0])
        last_code = b'"'
    return b"".join(kept) + text[done:]


WITHOUT_DOCS = {"python": _without_python_docs, "elixir": _without_elixir_docs, "julia": _without_julia_docs}
"""Each takes a text that starts outside any string."""


class Comments:
    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._without_docs = WITHOUT_DOCS.get(notation.docs)
        self._openers = [comment.opener for comment in notation.comments]
        blocks = [comment for comment in notation.comments if comment.closer]
        self._sure_blocks = [comment for comment in blocks if comment.closer not in _ALSO_CODE]
        self._block_marks = [mark.strip() for comment in blocks for mark in (comment.opener, comment.closer)]
        self._has_stars = b"/*" in self._openers

    def is_unclear(self, text: bytes) -> bool:
        """Whether only the lines above can tell if these are code. Reading them each time is too slow."""
        if self._without_docs or POD in self._notation.comments:
            return _has_triple_quotes(text) or bool(_compiled(_DOCS).search(b"\n" + text))
        return self._has_stars and text.find(b";") < 0 and bool(_compiled(_PROSE).match(text[:1000]))

    def may_span(self, text: bytes) -> bool:
        """Whether it may open or close a comment or string of several lines."""
        if self._without_docs and _has_triple_quotes(text):
            return True
        return any(text.find(mark) >= 0 for mark in self._block_marks)

    def lead(self, above: bytes) -> bytes:
        """A short text that leaves open the same comment or string as a file's first lines do."""
        closed = self._closed_spans.match(above)
        assert closed
        at = closed.end()
        lines = above[max(0, at - _BEFORE_OPENER) : at].split(b"\n")
        code = b"\n".join(line.partition(b"#")[0] for line in lines)
        opener = above[at : at + _LONGEST_OPENER]
        return code.translate(None, b"\"'`/=") + (opener + b"\n" if opener else b"")

    def strip(self, text: bytes, lead: bytes = b"") -> bytes:
        """Some consecutive lines without their comments, but with all of their newlines."""
        if lead:
            return self.strip_whole(lead + text).split(b"\n", lead.count(NEWLINE))[-1]
        if end := self._end_of_open_comment(text):
            return blank(text[:end]) + self.strip_whole(text[end:])
        if self._has_stars and text.lstrip().startswith(b"*") and _compiled(_STARRED).match(text):
            return blank(text)
        return self.strip_whole(text)

    def strip_whole(self, text: bytes) -> bytes:
        """Strip a text that starts outside any comment or string."""
        if self._without_docs:
            text = self._without_docs(text)
        for opener in self._openers:
            if text.find(opener) >= 0:
                return b"".join([code + blank(comment) for code, comment in self._scanner.findall(text)])
        return text

    def _end_of_open_comment(self, text: bytes) -> int:
        """0 unless a closer comes before any opener. One that ends a glob or a pattern does not count."""
        for opener, closer, _ in self._sure_blocks:
            start = text.find(closer)
            end = start + len(closer)
            if start < 0 or text.find(opener, 0, end) >= 0:
                continue
            if not text[end : end + 1].strip() and text[max(0, start - 1)] not in b".]":
                return end
        return 0

    @cached_property
    def _scanner(self) -> re.Pattern[bytes]:
        """A run of code and the comment after it. It matches anywhere, so never backtracks."""
        return re.compile(rb"((?:%b|%b)*)(%b|\Z)" % self._patterns())

    @cached_property
    def _closed_spans(self) -> re.Pattern[bytes]:
        """In whole lines, only plain code and what is left open reach the end."""
        return re.compile(rb"(?:%b|(?>%b|%b)(?!\Z))*" % self._patterns())

    def _patterns(self) -> tuple[bytes, bytes, bytes]:
        """For plain code, for a string or a lone mark, and for a comment."""
        notation = self._notation
        openers = b"|".join(re.escape(comment.opener) + comment.condition for comment in notation.comments)
        special = first_bytes(notation, notation.strings)
        code = [*notation.strings, rb"\\.", b"(?!%b)[%b]" % (openers, special)]
        return b"[^%b]++" % special, b"|".join(code), comment_pattern(notation)


@cache
def comments_of(language: Language) -> Comments | None:
    return Comments(language.notation) if language.notation else None


def strip_comments(language: Language, text: bytes, lead: bytes = b"") -> bytes:
    comments = comments_of(language)
    return comments.strip(text, lead) if comments else text
