"""How much a message reads like a fix: a logistic regression on its words.

`benchmarks.fix_classifier` learns the weights. They are hundredths of a unit of log-odds.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat

from jitpredict.bundled import bundled
from jitpredict.labels.words import regex, rule, words_of

WEIGHTS_FILE = bundled("models", "fix_weights.tsv")
_BODY_READ = 600
_EXCEPTION = rb"exception(?<=\wexception) (?:in|when|while|if|with|during|from|after|thrown)\b"
_TRAILER_OR_LINK = r"\n[A-Za-z]++-[\w-]++: .*|://\S++"


def subject_terms(prefixes: list[list[bytes]], words: list[bytes]) -> set[bytes]:
    """Each word, each pair (`_add` opens the subject), each word of a prefix, and `*` for the intercept."""
    terms = {b"*", *words, *map(b"_".join, zip([b"", *words], words, strict=False))}
    terms.update(b":" + word for prefix in prefixes for word in prefix)
    if names_harm(words):
        terms.add(b"*harm")
    return terms


def names_harm(words: list[bytes]) -> bool:
    """A crash, a leak or "ClassCastException in Foo": each too rare to be learned alone."""
    return rule("harm").found(words) or bool(regex(_EXCEPTION).search(b" ".join(words)))


def body_terms(body: str) -> set[bytes]:
    """The words of its prose. Trailers and links tell of the project's habits, not of the change."""
    prose = regex(_TRAILER_OR_LINK).sub("", body[:_BODY_READ])
    return set(map(b"+".__add__, words_of(prose)))


def score(terms: Iterable[bytes]) -> int:
    return sum(map(weights().get, terms, repeat(0)))


@cache
def weights() -> Mapping[bytes, int]:
    with open(WEIGHTS_FILE, "rb") as file:
        cells = file.read().split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
