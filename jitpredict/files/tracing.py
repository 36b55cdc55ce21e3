"""Which files the fixes changed, followed through renames."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from jitpredict.files.periods import Timeline
from jitpredict.git.diffs import LISTING, RENAMES, diff_tree
from jitpredict.git.patches import decode_path
from jitpredict.git.process import GitError
from jitpredict.git.view import View
from jitpredict.source.kinds import PRODUCTION, FileKinds

MOST_FILES = 10
"""A fix to more production files than this is a sweep, and says little about any one of them."""
_ENTRY = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:([^R])\0|R\d+\0([^\0]+)\0)([^\0]+)\0")


class _Change(NamedTuple):
    path: str
    renamed_from: str
    added: bool
    edited: bool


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
                changes = list(_changes(changed.get(position, b"")))
                for path, source, added, _ in changes:
                    # The old name keeps its identity until it is reused: another branch may still fix it.
                    if source:
                        names[path] = names.get(source, source)
                        vacated.add(source)
                        vacated.discard(path)
                    elif added and path in vacated:
                        names[path] = next(fresh)
                        vacated.remove(path)
                if position in self._timeline.fixes:
                    paths = [c.path for c in changes if c.edited and kinds.kind(c.path) == PRODUCTION]
                    if len(paths) <= MOST_FILES:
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


def _changes(listing: bytes) -> Iterator[_Change]:
    for old, new, status, source, path in _ENTRY.findall(listing):
        edited = old != new and status not in (b"A", b"D")
        yield _Change(decode_path(path), decode_path(source), status == b"A", edited)
