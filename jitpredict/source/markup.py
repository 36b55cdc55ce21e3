"""Markup among code, as in JSX, Vue and Svelte. The text between tags is a literal, with its spaces."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from jitpredict.source.notation import Patterns

_SCRIPT, _TAG, _TEXT, _BRACES = range(4)
"""Where a piece stands. A script is code outside any markup, and braces hold the code within it."""
_TAG_PATTERNS = Patterns(rb"/\*(?s:.*?)(?:\*/|\Z)|//.*", rb""""[^"]*+"?|'[^']*+'?""", b"/\"'")
_TAG_TOKEN = re.compile(rb"(\s*+)(?:(%b)|(%b|[\w$:.@-]++|\S)|\Z)" % _TAG_PATTERNS[:2])
_TEXT_COMMENT = rb"<!--(?s:.*?)(?:-->|\Z)"
_TEXT_PIECE = re.compile(rb"(?P<last>)(?:[^<{]++|\{/\w++\}|%b)*+(?P<end></[^<>]*+>|[<{]|)" % _TEXT_COMMENT)
_MAY_OPEN = rb"<(?<!<<)(?=[A-Za-z>])"
_ENDS = {
    _SCRIPT: (b"<", _MAY_OPEN + rb"|</(?:script|style)\s*+>"),
    _TAG: (b"<>{", _MAY_OPEN + rb"|/>|[>{]"),
    _BRACES: (b"<{}", _MAY_OPEN + rb"|[{}]"),
}
"""What ends a piece: its first bytes, and its pattern."""
_TAG_NAME = re.compile(rb"[A-Za-z][\w.:-]*+(?!\s*+(?:,|extends\b))|(?=>)")
_EMPTY_TAG_END = re.compile(rb"(?:[^<>{]|\{)*+(?<=/)>|[^<>{]*+\{")
_BEFORE_A_TAG = re.compile(rb"(?:[(\[{,;:?=]|=>|&&|\|\||\b(?:return|yield|default))\Z")

_Step = tuple[bytes, bytes, bytes]


def scan(text: bytes, code: Patterns, token: re.Pattern[bytes], is_page: bool) -> list[bytes]:
    """The space, comment and token of each step, as `token` gives them for code.

    `is_page`: the file itself is markup, and its code stands in `<script>` and in braces.
    """
    steps: list[bytes] = []
    for where, body, end in _pieces(text, code, is_page):
        if where == _TEXT:
            for at, part in enumerate(re.split(b"(%b)" % _TEXT_COMMENT, body)):
                for step in [(b"", part, b"")] if at % 2 else _text(part, is_page):
                    steps += step
        elif body:
            parts = (_TAG_TOKEN if where == _TAG else token).split(body)
            del parts[::4]
            steps += parts
        steps += b"", b"", end
    return steps


def with_elements_as_literals(text: bytes, code: Patterns) -> bytes:
    """Code in which each outermost element is an empty template of as many lines."""
    kept = []
    for is_script, pieces in groupby(_pieces(text, code, False), lambda piece: piece[0] == _SCRIPT):
        run = b"".join([body + end for _, body, end in pieces])
        kept.append(run if is_script else b"`%b`" % (b"\n" * run.count(b"\n")))
    return b"".join(kept)


def _pieces(text: bytes, code: Patterns, is_page: bool) -> Iterator[tuple[int, bytes, bytes]]:
    """Each with where it stands, and the mark that ends it."""
    closed = set(re.findall(rb"</([\w.:-]*+)", text))
    inside, end, holds_a_script, at = [_TEXT if is_page else _SCRIPT], b";", False, 0
    while at < len(text):
        where = inside[-1]
        piece = _piece_pattern(where, code).match(text, at)
        assert piece
        last, end = piece["last"] or end, piece["end"]
        yield where, text[at : piece.start("end")], end
        at = piece.end()
        if end == b"<":
            if where == _TEXT or (_BEFORE_A_TAG.search(last.rstrip()[-8:]) and _is_tag(text, at, closed)):
                inside.append(_TAG)
                holds_a_script = is_page and bool(re.match(rb"(?:script|style)[\s>]", text[at : at + 7]))
        elif end == b"{":
            inside.append(_BRACES)
        elif end == b">":
            inside[-1] = _SCRIPT if holds_a_script else _TEXT
        elif len(inside) > 1:
            inside.pop()


@cache
def _piece_pattern(where: int, code: Patterns) -> re.Pattern[bytes]:
    """Its group `last` is the last code before its group `end`."""
    if where == _TEXT:
        return _TEXT_PIECE
    comment, literal, marks = _TAG_PATTERNS if where == _TAG else code
    first, end = _ENDS[where]
    step = rb"\s++|%b|(?P<last>[^%b]++|%b|(?!%b).)" % (comment, marks + first, literal, end)
    return re.compile(rb"(?:%b)*(?P<end>%b|)" % (step, end))


def _is_tag(text: bytes, at: int, closed: set[bytes]) -> bool:
    """A type's parameters look the same, but nothing closes them."""
    name = _TAG_NAME.match(text, at)
    return name is not None and (name[0] in closed or bool(_EMPTY_TAG_END.match(text, at, at + 1000)))


def _text(text: bytes, is_page: bool) -> Iterator[_Step]:
    """Each word as a literal, and so each space that is shown. JSX drops a line break beside a tag."""
    if not text.strip() and b"\n" in text:
        yield text, b"", b""
        return
    pieces = re.split(rb"(\s++)", text)
    for at, piece in enumerate(pieces):
        is_beside_a_tag = at % 2 == 1 and not (pieces[at - 1] and pieces[at + 1])
        if at % 2 == 0:
            yield b"", b"", b"`%b`" % piece if piece else b""
        elif is_beside_a_tag and b"\n" in piece and not is_page:
            yield piece, b"", b""
        else:
            yield b"", b"", b"` `"
            yield piece if b"\n" in piece else b"", b"", b""
