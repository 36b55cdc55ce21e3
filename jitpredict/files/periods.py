"""Cutting a history into periods by its own fixes and dates, and which files each period's fixes changed."""

from bisect import bisect_left, bisect_right
from collections import Counter
from datetime import datetime
from itertools import count, pairwise

from jitpredict.errors import JitError
from jitpredict.git.diffs import LISTING, RENAMES, diff_tree
from jitpredict.git.landed import merge_base
from jitpredict.git.patches import parse_patches
from jitpredict.git.process import GitError
from jitpredict.git.view import View
from jitpredict.history import graph
from jitpredict.history.experience import YEAR
from jitpredict.history.history import History
from jitpredict.labels.dataset import Dataset
from jitpredict.source.kinds import PRODUCTION, FileKinds

FEWEST_FIXES = 15
_FIXES_PER_FILE = 0.5
"""With many more in a period, nearly every file is faulty and there is nothing to tell apart."""
_ENOUGH_FIXES = 30
_LONGEST = 2 * YEAR
_ENOUGH_ROWS, _MOST_PERIODS = 800, 6
_MOST_FILES = 10
"""A fix to more production files than this is a sweep, and says little about any one of them."""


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


class FixesByFile:
    """A file keeps one identity under all of its names."""

    def __init__(
        self, view: View, kinds: FileKinds, timeline: Timeline, spans: list[tuple[int, int]]
    ) -> None:
        self._timeline = timeline
        self._fixed: dict[int, set[str | int]] = {}
        self._names: dict[int, dict[str, str | int]] = {}
        """At each snapshot, the identities that are not simply the path."""
        try:
            self._follow(view, kinds, spans, RENAMES)
        except GitError:  # A partial clone lacks some content, and exact renames need none.
            self._follow(view, kinds, spans, ("-M100%",))

    def _follow(
        self, view: View, kinds: FileKinds, spans: list[tuple[int, int]], renames: tuple[str, ...]
    ) -> None:
        nodes = self._timeline.nodes
        plain = [p for p in range(spans[0][0] + 1, len(nodes)) if len(nodes[p].parents) == 1]
        listings = diff_tree(view, [nodes[position].hash for position in plain], (*LISTING, *renames))
        changed = dict(zip(plain, listings, strict=True))
        names: dict[str, str | int] = {}
        vacated: set[str] = set()
        fresh = count()
        for start, end in spans:
            for position in range(start + 1, end + 1):
                patches = parse_patches(changed.get(position, b""))
                for path, old_path, _, old_blob, *_ in patches:
                    # The old name keeps its identity until it is reused: another branch may still fix it.
                    if path != old_path:
                        names[path] = names.get(old_path, old_path)
                        vacated.add(old_path)
                        vacated.discard(path)
                    elif not old_blob and path in vacated:
                        names[path] = next(fresh)
                        vacated.remove(path)
                if position in self._timeline.fixes:
                    edited = (p.path for p in patches if p.blob and p.old_blob and p.blob != p.old_blob)
                    paths = [path for path in edited if kinds.kind(path) == PRODUCTION]
                    if len(paths) <= _MOST_FILES:
                        self._fixed[position] = {names.get(path, path) for path in paths}
            self._names[end] = dict(names)

    def fixes(self, start: int, end: int) -> list[int]:
        """Those made after `start` and known by `end`."""
        return [fix for fix in self._fixed if start < fix and self._timeline.fixes[fix] <= end]

    def counts(self, snapshot: int, paths: list[str], start: int, end: int) -> list[int]:
        """How many of a period's fixes changed each of a snapshot's files."""
        counts = Counter(file for fix in self.fixes(start, end) for file in self._fixed[fix])
        return [counts[self._names[snapshot].get(path, path)] for path in paths]

    def rows(self, snapshot: int, paths: list[str], end: int) -> list[set[int]]:
        """For each fix to production files that follows a snapshot, the indexes of those among `paths`."""
        rows = {self._names[snapshot].get(path, path): row for row, path in enumerate(paths)}
        fixed = filter(None, map(self._fixed.get, self.fixes(snapshot, end)))
        return [{rows[file] for file in files if file in rows} for files in fixed]
