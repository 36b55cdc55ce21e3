"""A valid regular expression as a tree, with just the detail that bounding its cost needs."""

import re
import sys
from functools import lru_cache
from typing import Literal, NamedTuple

# Sets hold these characters exactly: ASCII, and the four letters that match i, k and s when case is ignored.
_KNOWN = "".join(map(chr, range(128))) + "\u0130\u0131\u017f\u212a"
_OTHER = "\x80"
"""Stands for all the other characters."""
ANY = frozenset(_KNOWN + _OTHER)

_CODE = r"\\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|0[0-7]{0,2}|[0-7]{3})"
_TOKEN = (
    r"(?s)(?P<ignored>\(\?\#(?:\\.|[^)\\])*\)|\(\?[a-zL]+\))"
    r"|(?P<repeat>(?:[*+?]|\{(?!\})(?P<least>[0-9]*)(?:,(?P<most>[0-9]*))?\})[?+]?)"
    r"|(?P<anchor>[$^]|\\[AbBzZ])"
    r"|(?P<reference>\(\?P=[^)]*\)|\\(?![0-7]{3})[1-9][0-9]?)"
    r"|(?P<look>\(\?<?[=!])|(?P<condition>\(\?\([^)]*\))"
    r"|(?P<group>\((?:\?(?:P<[^>]*>|>|(?P<on>[a-zL]*)-?(?P<off>[a-z]*):))?)"
    rf"|(?P<character>\[\^?+\]?+(?:\\.|[^]\\])*\]|{_CODE}|\\.|.)"
)
_LAYOUT = r"(?:[ \t\n\r\v\f]|#(?:\\[\s\S]|.)*)*"
_LETTERS = {"a": re.ASCII, "i": re.IGNORECASE, "s": re.DOTALL, "x": re.VERBOSE}
_SIGNS = {"*": (0, sys.maxsize), "+": (1, sys.maxsize), "?": (0, 1)}

Kind = Literal["character", "anchor", "reference", "look", "condition", "group", "repeat"]


class Node(NamedTuple):
    kind: Kind
    text: str = ""
    characters: frozenset[str] = frozenset()
    branches: tuple[tuple["Node", ...], ...] = ()
    """The alternatives of a group. Whatever else holds a pattern has one."""
    least: int = 1
    most: int = 1
    width: tuple[int, int] = (1, 1)
    """The fewest and the most characters that it matches."""


Items = tuple[Node, ...]


def parse(pattern: re.Pattern[str]) -> Items:
    return _alternatives(pattern.pattern, 0, pattern.flags & ~re.UNICODE)[0]


def width(items: Items) -> tuple[int, int]:
    return sum(node.width[0] for node in items), sum(node.width[1] for node in items)


def _holding(kind: Kind, branches: tuple[Items, ...], least: int = 1, most: int = 1) -> Node:
    lows, highs = zip(*map(width, branches), strict=True)
    span = (0, 0) if kind == "look" else (min(lows) * least, min(max(highs) * most, sys.maxsize))
    return Node(kind, branches=branches, least=least, most=most, width=span)


def _alternatives(text: str, at: int, flags: int) -> tuple[Items, int]:
    """Reads up to the bracket that closes this group, and gives the position after it."""
    tokens = re.compile(_TOKEN)
    branches: list[list[Items]] = [[]]
    while True:
        if flags & re.VERBOSE and (layout := re.compile(_LAYOUT).match(text, at)):
            at = layout.end()
        token = tokens.match(text, at)
        if token is None or token[0] == ")":
            return _joined([tuple(node for items in branch for node in items) for branch in branches]), at + 1
        at, branch = token.end(), branches[-1]
        if token[0] == "|":
            branches.append([])
        elif token["repeat"]:
            least, most = _SIGNS.get(token[0][0]) or _counts(token["least"], token["most"])
            branch[-1] = (_holding("repeat", (branch[-1],), least, most),)
        elif token["character"]:
            branch.append((_character(token[0], flags),))
        elif token["anchor"]:
            branch.append((Node("anchor", token[0], width=(0, 0)),))
        elif token["reference"]:
            branch.append((Node("reference", token[0], width=(1, sys.maxsize)),))
        elif not token["ignored"]:
            inner, at = _alternatives(text, at, _scoped(flags, token["on"] or "", token["off"] or ""))
            kind: Kind = "look" if token["look"] else "group" if token["group"] else "condition"
            branch.append(inner if token[0] == "(?:" else (_holding(kind, (inner,)),))


def _counts(least: str, most: str | None) -> tuple[int, int]:
    return int(least or 0), int(least if most is None else most or sys.maxsize)


def _scoped(flags: int, on: str, off: str) -> int:
    added, removed = (sum(_LETTERS.get(letter, 0) for letter in set(letters)) for letters in (on, off))
    return (flags | added) & ~(removed | (re.ASCII if "u" in on else 0))


def _joined(branches: list[Items]) -> Items:
    """As Python's engine runs them: a shared start only once, and single characters as one set."""
    if len(branches) == 1:
        return branches[0]
    start = []
    for nodes in zip(*branches, strict=False):
        if nodes[0].branches or len(set(nodes)) > 1:
            break
        start.append(nodes[0])
    rests = tuple(branch[len(start) :] for branch in branches)
    if all(len(rest) == 1 and rest[0].characters and not _is_negated(rest[0].text) for rest in rests):
        characters = frozenset().union(*(rest[0].characters for rest in rests))
        return (*start, Node("character", "|".join(rest[0].text for rest in rests), characters))
    return (*start, _holding("group", rests))


def _is_negated(text: str) -> bool:
    return text == "." or text.startswith("[^")


@lru_cache(maxsize=1024)
def _character(text: str, flags: int) -> Node:
    """Python's engine says which of the known characters match."""
    if len(text) == 1 and text not in _KNOWN:
        return Node("character", text, frozenset(_OTHER))
    parts = [_spelling(part) for part in re.findall(rf"(?s){_CODE}|\\.|.", text)]
    wide = _is_negated(text) or any(not part.isascii() or re.match(r"\\[dswDSW]", part) for part in parts)
    characters = frozenset(re.findall(text, _KNOWN, flags) + [_OTHER] * wide)
    alone = len(parts) == 3 or (len(parts) == 1 and text != ".")  # As `[a]` and `a` are.
    return Node("character", parts[len(parts) // 2] if alone else text, characters)


def _spelling(part: str) -> str:
    """One spelling for each character, so that alternatives which start alike are seen to."""
    if re.fullmatch(rf"{_CODE}|\\[afnrtv]", part):
        return re.escape(part.encode().decode("unicode_escape"))
    return part if re.fullmatch(r"\\[A-Za-z]", part) else re.escape(part[-1])
