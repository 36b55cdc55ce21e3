"""An author's earlier commits, countable from any point in the graph."""

from array import array
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection
from typing import Any

from jitpredict.history.graph import Ancestry, gaps

YEAR = 31_557_600


class Experience:
    def __init__(self, identity: int, packed: tuple[Any, ...] = (b"", b"", b"", {})) -> None:
        self.identity = identity
        self._numbers = array("i", packed[0])
        self._times = array("q", packed[1])
        self._sorted_times = array("q", packed[2])
        self._subsystems: dict[str, int] = dict(packed[3])
        """For each subsystem, a bit for each of the author's commits that touched it."""

    def pack(self) -> tuple[Any, ...]:
        return self._numbers.tobytes(), self._times.tobytes(), self._sorted_times.tobytes(), self._subsystems

    def add(self, number: int, time: int, subsystems: Collection[str]) -> None:
        bit = 1 << len(self._numbers)
        self._numbers.append(number)
        self._times.append(time)
        insort(self._sorted_times, time)
        for subsystem in subsystems:
            self._subsystems[subsystem] = self._subsystems.get(subsystem, 0) | bit

    def among(self, ancestors: Ancestry, now: int, subsystems: Collection[str]) -> tuple[int, float, int]:
        """EXP, REXP and SEXP: count all of the author's commits, then take out the few that are not ancestors."""
        by_age: dict[int, int] = {}
        end = len(self._sorted_times)
        while end:
            years = max(0, now - self._sorted_times[end - 1]) // YEAR
            start = bisect_right(self._sorted_times, now - (years + 1) * YEAR, 0, end)
            by_age[years], end = end - start, start
        touched = 0
        for subsystem in subsystems:
            touched |= self._subsystems.get(subsystem, 0)
        for gap_start, gap_end in gaps(ancestors, 1 << 31):
            start, end = bisect_left(self._numbers, gap_start), bisect_left(self._numbers, gap_end)
            if start < end:
                touched &= ~((1 << end) - (1 << start))
                for time in self._times[start:end]:
                    by_age[max(0, now - time) // YEAR] -= 1
        recent = sum(count / (1 + years) for years, count in by_age.items())
        return sum(by_age.values()), recent, touched.bit_count()
