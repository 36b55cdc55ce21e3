"""How much a message reads like a fix: a logistic regression on its words.

`benchmarks.fix_classifier` learns the weights. They are hundredths of a unit of log-odds.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat

from jitpredict.filesystem import bundled
from jitpredict.messages.words import regex, words_of

WEIGHTS_FILE = bundled("models", "fix_weights.tsv")
_BODY_READ = 600
_TRAILER, _LINK = r"\n[A-Za-z]++-[\w-]++: .*", r"://\S++"


def subject_terms(prefixes: list[list[bytes]], words: list[bytes]) -> set[bytes]:
    """Each word, each pair (`_add` opens the subject), each word of a prefix, and `*` for the intercept."""
    terms = {b"*", *words, *map(b"_".join, zip([b"", *words], words, strict=False))}
    for prefix in prefixes:
        terms.update(map(b":".__add__, prefix))
    return terms


def body_terms(body: str) -> set[bytes]:
    """The words of its prose. Trailers and links tell of the project's habits, not of the change."""
    prose = regex(_LINK).sub("", regex(_TRAILER).sub("", body[:_BODY_READ]))
    return set(map(b"+".__add__, words_of(prose)))


def score(terms: Iterable[bytes]) -> int:
    return sum(map(weights().get, terms, repeat(0)))


@cache
def weights() -> Mapping[bytes, int]:
    with open(WEIGHTS_FILE, "rb") as file:
        cells = file.read().split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
