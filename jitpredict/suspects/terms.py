"""The words of a clue, and how well each of several texts matches them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

from jitpredict.source.words import name_parts

_MOST_TERMS = 40
_SHORTEST_PART = 4
"""A shorter word must stand alone, since it would be found inside too many others."""
_SPACED = bytes(code if chr(code).isalnum() or code > 127 else 32 for code in range(256)).lower()
_ENDING = r"(?<=\w{4})(?:ations?|ions?|ing|ed|es|ly|e|y|(?<!s)s)\Z|(?<=\w\w[^s])s\Z"
_COMMON = frozenset(
    name_parts(
        "a an and are as at be broke broken bug by can do does don for from has have if in into is issue it"
        " its fix fixed fixes fixing no not now of on or regression so that the this to was we when with"
    )
)


class Term(NamedTuple):
    shown: str
    forms: tuple[bytes, ...]
    """What to look for in a `searchable` text."""


class Match(NamedTuple):
    """Of one text. A term counts for more the fewer texts have it."""

    share: float
    """Of the terms, how much it has."""
    strength: float
    """BM25, as a share of the best text's. It prefers a text that is mostly about the terms."""
    rarest: float
    """One over the number of texts that have its rarest term."""
    found: list[str]
    """The rarest first."""


def searchable(text: bytes) -> bytes:
    return b" %b " % text.translate(_SPACED)


def words(text: str) -> list[Term]:
    """Names are split into their parts, and words lose their endings."""
    stems = {
        re.sub(_ENDING, "", part): part for part in name_parts(text) if len(part) > 1 and part not in _COMMON
    }
    return [Term(word, (_form(stem, word),)) for stem, word in stems.items()][:_MOST_TERMS]


def phrases(text: str) -> list[Term]:
    """Each two neighbouring words, which a name may join as `read_line` or `readLine`."""
    pairs = (pair for pair in pairwise(name_parts(text)) if _COMMON.isdisjoint(pair))
    return [
        Term(" ".join(pair), (" ".join(pair).encode(), "".join(pair).encode()))
        for pair in list(dict.fromkeys(pairs))[:_MOST_TERMS]
    ]


def names(found: Iterable[bytes]) -> list[Term]:
    """Whole identifiers."""
    unique = list(dict.fromkeys(found))[:_MOST_TERMS]
    return [Term(name.decode(errors="replace"), (searchable(name),)) for name in unique]


def _form(stem: str, word: str) -> bytes:
    if len(stem) >= _SHORTEST_PART or not stem.isascii():
        return stem.encode()
    return f" {stem} ".encode() if stem == word else f" {stem}".encode()


def match(terms: Sequence[Term], texts: Sequence[bytes]) -> list[Match]:
    usual = sum(map(len, texts)) / len(texts)
    shares, strengths, rarest = ([0.0] * len(texts) for _ in range(3))
    found: list[list[str]] = [[] for _ in texts]
    whole = 1.0
    for term, counts in sorted(((t, _counts(t, texts)) for t in terms), key=lambda pair: len(pair[1])):
        rarity = log((len(texts) + 1) / (len(counts) + 0.5))
        whole += rarity if counts else 0
        for at, count in counts.items():
            shares[at] += rarity
            strengths[at] += rarity * count / (count + 0.5 + 0.7 * len(texts[at]) / usual)
            rarest[at] = rarest[at] or 1 / len(counts)
            found[at].append(term.shown)
    best = max(strengths) + 0.5
    return [
        Match(share / whole, strength / best, rare, shown)
        for share, strength, rare, shown in zip(shares, strengths, rarest, found, strict=True)
    ]


def _counts(term: Term, texts: Sequence[bytes]) -> dict[int, int]:
    counts: dict[int, int] = {}
    for form in term.forms:
        for at, text in enumerate(texts):
            if count := text.count(form):
                counts[at] = counts.get(at, 0) + count
    return counts
