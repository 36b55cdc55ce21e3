"""Code as lines and as words, which stay the same however it is laid out."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

_WORD = re.compile(rb"[\w$\x80-\xff]+|&&|\|\||[=!]==?|[<>]=|[^\s(){}\],;:.]")
_INCIDENTAL = re.compile(
    rb"""\s*(?:(?:import|from \S+ import|use|using(?! *\()|# *include|require(?:_relative)?) |"""
    rb"""(?:\w+ )?"[\w./-]+"\s*$|.{0,40}version\w*\W+\d+\.\d)""",
    re.IGNORECASE,
)
_SLIGHT = (
    rb"^\s*#\s*(?:if|ifdef|ifndef|else|endif)\b.*"
    rb"|(?<![\w)>])\((?:(?:const|unsigned|signed|struct|long|short) )*"
    rb"(?:\w+ ?\*+|\w+_t|int|long|short|char|unsigned|float|double)\)"
    rb"|(?<=\w)<(?:[A-Z?][\w<>?,. ]*)?>(?=\()"
    rb"|\bas (?:any|unknown|const)\b"
    rb"|</[a-z]\w*>|(?<!\w)<[a-z]\w*(?: (?:class|style)=\"[\w :;-]*\")* ?/?>"
)
"""Conditions for the preprocessor, casts, type arguments, and tags that only lay out a page."""
_QUOTE = bytes.maketrans(b"'", b'"')
JOINERS = frozenset(b"&& || and or".split())
CONDITIONS = JOINERS | frozenset(b"if elif elsif unless when guard assert catch except rescue".split())
DECLARING = frozenset(b"var let mut const public private protected static final".split())
_PLAIN = b"""else end return nil null NULL None true false True False is not in for while self this $this
    new def func function fn try do break continue raise throw int void goto"""
KEYWORDS = CONDITIONS | DECLARING | frozenset(_PLAIN.split())


class Line(NamedTuple):
    text: bytes
    key: bytes
    words: list[bytes]
    offset: int


def read_lines(code: bytes) -> list[Line]:
    """Those that hold more than brackets. Imports and version numbers come and go with any change."""
    return [
        Line(text, text.translate(_QUOTE, b" \t\r;"), words, offset)
        for offset, text in enumerate(code.split(b"\n"))
        if (words := words_in(text)) and not _INCIDENTAL.match(text)
    ]


def read_context(lines: bytes) -> list[Line]:
    return read_lines(lines.replace(b"\n ", b"\n"))


def words_in(code: bytes) -> list[bytes]:
    return _WORD.findall(code.translate(_QUOTE))


def words_of(lines: Iterable[Line]) -> Counter[bytes]:
    return Counter(word for line in lines for word in line.words)


def names(words: Iterable[bytes]) -> set[bytes]:
    return {word for word in words if (len(word) > 2 or word.isalnum()) and word not in KEYWORDS}


def share(wanted: Counter[bytes], found: Counter[bytes]) -> float:
    """How much of what is wanted is found, by length. All, if nothing is."""
    total = sum(len(each) * count for each, count in wanted.items())
    return sum(len(each) * count for each, count in (wanted & found).items()) / total if total else 1.0


class Swap(NamedTuple):
    """One edit, of a fix or of a change."""

    old: list[Line]
    new: list[Line]
    before: list[Line]
    after: list[Line]

    def renamed(self, renames: Mapping[bytes, bytes]) -> "Swap":
        def rename(side: list[Line]) -> list[Line]:
            text = b"\n".join(line.text for line in side)
            return read_lines(_WORD.sub(lambda word: renames.get(word[0], word[0]), text))

        return Swap(*map(rename, self))

    def context(self) -> set[bytes]:
        return {line.key for line in (*self.before, *self.after) if names(line.words)}

    def order(self, side: list[Line]) -> Iterable[bytes]:
        """Which line follows which, with their indentation."""
        lines = (line.text.rstrip() for line in (*self.before[-1:], *side, *self.after[:1]))
        return map(b"\n".join, pairwise(lines))


class Net(NamedTuple):
    """What some edits do together: of words, or of lines."""

    lost: Counter[bytes]
    gained: Counter[bytes]

    @staticmethod
    def between(old: Iterable[bytes], new: Iterable[bytes]) -> "Net":
        before, after = Counter(old), Counter(new)
        return Net(before - after, after - before)

    def reversal(self, other: "Net") -> float:
        """How much of this the other takes back."""
        return min(share(self.gained, other.lost), share(self.lost, other.gained)) if any(self) else 0.0


def net_words(swaps: list[Swap]) -> Net:
    return Net.between(*([w for swap in swaps for line in swap[side] for w in line.words] for side in (0, 1)))


def are_slight(swaps: list[Swap]) -> bool:
    """Whether they change words, but only those of casts, `#if` lines and plain tags."""
    sides = ([re.sub(_SLIGHT, b" ", line.text) for swap in swaps for line in swap[side]] for side in (0, 1))
    return any(net_words(swaps)) and not any(Net.between(*(words_in(b"\n".join(side)) for side in sides)))


def net_lines(swaps: list[Swap]) -> Net:
    return Net.between(*([line.key for swap in swaps for line in swap[side]] for side in (0, 1)))


def net_order(swaps: list[Swap]) -> Net:
    return Net.between(*([pair for swap in swaps for pair in swap.order(swap[side])] for side in (0, 1)))


def find_renames(then: Iterable[Line], now: list[Line]) -> dict[bytes, bytes]:
    """The names that differ between lines which are otherwise the same."""
    renames: dict[bytes, bytes] = {}
    keys = {line.key for line in now}
    for old in then:
        for new in now if old.key not in keys else ():
            if len(old.words) == len(new.words):
                pairs = {(a, b) for a, b in zip(old.words, new.words, strict=True) if a != b}
                found = dict(pairs)
                are_names = all(len(names(pair)) == 2 and not pair[0].isdigit() for pair in pairs)
                if are_names and len(found) == len(pairs) <= min(2, len(set(old.words)) // 2):
                    renames = found | renames
                    break
    return renames
