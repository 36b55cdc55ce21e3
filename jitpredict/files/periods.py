"""Cutting a history into periods, by its own fixes and dates and never by today's."""

from bisect import bisect_left, bisect_right
from datetime import datetime
from itertools import pairwise

from jitpredict.errors import JitError
from jitpredict.git.landed import merge_base
from jitpredict.history import graph
from jitpredict.history.experience import YEAR
from jitpredict.history.history import History
from jitpredict.labels.dataset import Dataset

FEWEST_FIXES = 15
_FIXES_PER_FILE = 0.5
"""With many more in a period, nearly every file is faulty and there is nothing to tell apart."""
_ENOUGH_FIXES = 30
_LONGEST = 2 * YEAR
_ENOUGH_ROWS, _MOST_PERIODS = 800, 6


class Timeline:
    """The commits in landing order; a position is an index into it.

    Snapshots lie on the first-parent line, where the commits up to a position are exactly its ancestors.
    """

    def __init__(self, history: History, dataset: Dataset) -> None:
        node = history.numbered
        order = graph.landing_order([dataset.head.number], lambda number: node(number).parents)
        self._view = history.view
        self.nodes = [node(number) for number in order]
        self.clock = dataset.clock
        self.head = len(order) - 1
        positions = {number: position for position, number in enumerate(order)}
        self.fixes = {positions[fix.number]: positions[fix.known] for fix in dataset.fixes if fix.blamed}
        """For the position of each fix, the position where it became known as one."""
        self._known = sorted(self.fixes.values())
        self._mainline = [self.head]
        while parents := self.nodes[self._mainline[-1]].parents:
            self._mainline.append(positions[parents[0]])
        self._mainline.reverse()

    def _fixes_up_to(self, position: int) -> int:
        return bisect_right(self._known, position)

    def _before_fix(self, index: int) -> int:
        """The last snapshot that does not know of this fix."""
        return self._mainline[max(0, bisect_left(self._mainline, self._known[max(0, index)]) - 1)]

    def period_before(self, start: int, end: int) -> int:
        """The beginning of a period that ends at `start`, with as many fixes as from there to `end`."""
        return min(start, self._before_fix(2 * self._fixes_up_to(start) - self._fixes_up_to(end)))

    def default_bounds(self, files: int, shorter: int = 1) -> list[int]:
        """The snapshots, the head last. Each period has about as many fixes, divided by `shorter`."""
        total = len(self._known)
        last = self.clock[self._known[-1]]
        recent = sum(self.clock[position] > last - _LONGEST for position in self._known)
        # At most a third, which leaves a period to learn from and a past for its snapshot.
        each = min(max(min(int(files * _FIXES_PER_FILE), recent), _ENOUGH_FIXES), total // 3) // shorter
        # A small project has few files to learn from, so it gives more snapshots.
        count = max(2, min(-(-_ENOUGH_ROWS // files) + 1, _MOST_PERIODS, total // each - 1))
        return sorted({self.head, *(self._before_fix(total - each * n) for n in range(1, count + 1))})

    def bounds_from(self, snapshot: str | datetime) -> list[int]:
        """That snapshot, one halfway through the fixes that follow it, and the head."""
        start = self._at_date(snapshot) if isinstance(snapshot, datetime) else self._at_commit(snapshot)
        following = len(self._known) - self._fixes_up_to(start)
        if following < FEWEST_FIXES:
            raise JitError(
                f"{following} fixes follow that snapshot, and learning needs {FEWEST_FIXES};"
                " choose an earlier --snapshot"
            )
        return sorted({start, self._before_fix(len(self._known) - following // 2), self.head})

    def _at_date(self, date: datetime) -> int:
        count = bisect_right(self._mainline, date.timestamp(), key=self.clock.__getitem__)
        if not count:
            raise JitError(f"the history begins after {date.date()}; choose a later --snapshot")
        return self._mainline[count - 1]

    def _at_commit(self, commit: str) -> int:
        """Where it was merged or, if it never was, where its branch left."""
        if not (base := merge_base(self._view, commit, self.nodes[-1].hash)):
            raise JitError("that snapshot shares no history with this branch; choose another")
        position = next(position for position, node in enumerate(self.nodes) if node.hash == base)
        return self._mainline[bisect_left(self._mainline, position)]

    def spans(self, bounds: list[int]) -> list[tuple[int, int]]:
        """The periods between the bounds, after one more that is the first snapshot's past."""
        return list(pairwise([self.period_before(*bounds[:2]), *bounds]))
