"""Markup among code, as in JSX, Vue and Svelte. The text between tags is a literal, with its spaces."""

import re
from collections.abc import Iterator

_CODE, _TAG, _TEXT, _SCRIPT = range(4)
_IN_A_TAG = re.compile(
    rb"""(\s*+)(?:(/\*(?s:.*?)(?:\*/|\Z)|//.*)|(/>|"[^"]*+"?|'[^']*+'?|[\w$:.@-]++|\S)|\Z)"""
)
_IN_TEXT = re.compile(rb"()(?:(<!--(?s:.*?)(?:-->|\Z))|(</[^<>]*+>|(?:[^<{]++|\{/\w++\})++|[<{])|\Z)")
_END_OF_SCRIPT = re.compile(rb"(\s*+)()(</(?:script|style)\s*+>)")
_TAG_NAME = re.compile(rb"[A-Za-z][\w.:-]*+(?!\s*+(?:,|extends\b))|(?=>)")
_EMPTY_TAG_END = re.compile(rb"(?:[^<>{]|\{)*+(?<=/)>|[^<>{]*+\{")
_BEFORE_A_TAG = frozenset(b"( [ { , ; : ? = => && || ?? return yield default".split())


def scan(text: bytes, code: re.Pattern[bytes], is_page: bool) -> Iterator[tuple[bytes, bytes, bytes]]:
    """The space, comment and token that `code.findall` would give, but for what stands in and between tags.

    `is_page`: the file itself is markup, and its code stands in `<script>` and in braces.
    """
    closed = set(re.findall(rb"</([\w.:-]*+)", text))
    patterns = {_CODE: code, _SCRIPT: code, _TAG: _IN_A_TAG, _TEXT: _IN_TEXT}
    inside, last, name, at = [_TEXT if is_page else _CODE], b";", b"", 0
    while at < len(text):
        where = inside[-1]
        match = (where == _SCRIPT and _END_OF_SCRIPT.match(text, at)) or patterns[where].match(text, at)
        assert match
        space, comment, token = match.groups(b"")[:3]
        at = match.end()
        if where == _TEXT and token[:1] not in (b"", b"<") and token != b"{":
            yield from _text(token, is_page)
            continue
        yield space, comment, token
        if token == b"<" and (where == _TEXT or (last in _BEFORE_A_TAG and _is_tag(text, at, closed))):
            inside.append(_TAG)
        elif token == b"{":
            inside.append(_CODE)
        elif where == _TAG and token == b">":
            inside[-1] = _SCRIPT if is_page and name in (b"script", b"style") else _TEXT
        elif len(inside) > 1 and _closes(where, token):
            inside.pop()
        name = token if last == b"<" else name
        last = token or last


def _closes(where: int, token: bytes) -> bool:
    return {_CODE: token == b"}", _TAG: token == b"/>"}.get(where, token.startswith(b"</"))


def _is_tag(text: bytes, at: int, closed: set[bytes]) -> bool:
    """A type's parameters look the same, but nothing closes them."""
    name = _TAG_NAME.match(text, at)
    return name is not None and (name[0] in closed or bool(_EMPTY_TAG_END.match(text, at, at + 1000)))


def _text(text: bytes, is_page: bool) -> Iterator[tuple[bytes, bytes, bytes]]:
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
