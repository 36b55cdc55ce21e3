"""Whether one change takes back another, and whether what it takes is only written somewhere else."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from jitpredict.change.edits import Edit
from jitpredict.source.words import KEYWORDS, VALUES, code_words

_MOST = 0.75
_SHORTEST_NAME = 3
_PLAIN = KEYWORDS | VALUES | {b"self", b"this", b"const", b"let", b"var", b"new", b"err", b"end", b"def"}


class Net(NamedTuple):
    """What some edits do together, in lines or in tokens. What only moves is in neither."""

    lost: Counter[bytes]
    gained: Counter[bytes]

    @classmethod
    def between(cls, old: Iterable[bytes], new: Iterable[bytes]) -> "Net":
        before, after = Counter(old), Counter(new)
        return cls(before - after, after - before)

    def __add__(self, other: "Net") -> "Net":  # type: ignore[override]
        lost, gained = self.lost + other.lost, self.gained + other.gained
        return Net(lost - gained, gained - lost)

    def gone_by(self, later: "Net") -> float:
        """The share of what this gained that the later one loses."""
        return _share(self.gained, later.lost)

    def restored_by(self, later: "Net") -> float:
        """The share of what this lost that the later one brings back."""
        return _share(self.lost, later.gained)


def _share(wanted: Counter[bytes], found: Counter[bytes]) -> float:
    """By length. All, if nothing is wanted."""
    total = sum(len(each) * count for each, count in wanted.items())
    return sum(len(each) * count for each, count in (wanted & found).items()) / total if total else 1.0


def names_in(code: Iterable[bytes]) -> set[bytes]:
    """The words that tell one piece of code from another."""
    return {word for word in set(code_words(b" ".join(code))) - _PLAIN if len(word) >= _SHORTEST_NAME}


def comes_back(names: Collection[bytes], length: int, edits: Iterable[Edit]) -> bool:
    """Whether one of these edits newly writes most of the names, close enough together for `length` lines."""
    enough, reach = _MOST * len(names), 2 * length + 2
    for edit in edits:
        if not names or sum(name in edit.added for name in names) < enough:
            continue
        kept = set(edit.deleted.split(b"\n-"))
        lines = [
            set(code_words(line)).intersection(names) for line in edit.added.split(b"\n+") if line not in kept
        ]
        if any(len(set().union(*lines[at : at + reach])) >= enough for at, line in enumerate(lines) if line):
            return True
    return False
