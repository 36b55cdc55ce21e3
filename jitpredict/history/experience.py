"""An author's earlier commits, countable from any point in the graph."""

from array import array
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Sequence
from itertools import compress, repeat
from operator import lt
from typing import Any

from jitpredict.history.graph import Ancestry

DAY, YEAR = 86_400, 31_557_600


class Experience:
    def __init__(self, identity: int, packed: tuple[Any, ...] = (b"", b"", b"", {})) -> None:
        self.identity = identity
        self._numbers = array("i", packed[0]).tolist()
        self._times = array("q", packed[1])
        self._sorted_times = array("q", packed[2])
        self._subsystems: dict[str, int] = dict(packed[3])
        """For each subsystem, a bit for each of the author's commits that touched it."""

    def pack(self) -> tuple[Any, ...]:
        return (
            array("i", self._numbers).tobytes(),
            self._times.tobytes(),
            self._sorted_times.tobytes(),
            self._subsystems,
        )

    def add(self, number: int, time: int, subsystems: Collection[str]) -> None:
        bit = 1 << len(self._numbers)
        self._numbers.append(number)
        self._times.append(time)
        insort(self._sorted_times, time)
        for subsystem in subsystems:
            self._subsystems[subsystem] = self._subsystems.get(subsystem, 0) | bit

    def among(self, ancestors: Ancestry, now: int, subsystems: Collection[str]) -> tuple[int, float, int]:
        """EXP, REXP and SEXP: count all of the author's commits, less the few that are not ancestors."""
        touched = 0
        for subsystem in subsystems:
            touched |= self._subsystems.get(subsystem, 0)
        numbers, others = self._numbers, array("q")
        places = [0, *map(bisect_left, repeat(numbers), ancestors), len(numbers)]
        starts, ends = places[::2], places[1::2]  # Of the runs between the ancestors.
        for start, end in compress(zip(starts, ends, strict=True), map(lt, starts, ends)):
            touched &= ~((1 << end) - (1 << start))
            others += self._times[start:end]
        by_age = _by_age(self._sorted_times, now)
        for years, count in _by_age(sorted(others), now).items():
            by_age[years] -= count
        recent = sum(count / (1 + years) for years, count in by_age.items())
        return len(numbers) - len(others), recent, touched.bit_count()


def _by_age(sorted_times: Sequence[int], now: int) -> dict[int, int]:
    """How many of the times lie each whole number of years back."""
    counts = {}
    end = len(sorted_times)
    while end:
        years = max(0, now - sorted_times[end - 1]) // YEAR
        start = bisect_right(sorted_times, now - (years + 1) * YEAR, 0, end)
        counts[years], end = end - start, start
    return counts
