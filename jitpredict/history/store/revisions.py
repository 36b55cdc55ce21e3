"""The lineage of any version of any file.

A revision is stored as one step from its parent, and whole every few steps. So any version can be rebuilt
in a moment, whichever branch asks, and memory holds only a bounded cache.
"""

import zlib
from array import array
from collections import OrderedDict
from typing import NamedTuple

from jitpredict.history.graph import Ancestry, contains
from jitpredict.history.lineage import Lineage, Step, joined
from jitpredict.history.ownership import Spans, added_lines, edited, flattened, unflattened
from jitpredict.history.store.database import Database
from jitpredict.history.store.records import Node

_MAX_STEPS = 40
_NEWEST_LINES, _SUPERSEDED_LINES = 40_000_000, 4_000_000


DELETED = "0"
"""In place of a blob, for the revision in which a path is deleted."""


class Revision(NamedTuple):
    identity: int | None
    """None if it is not in the store."""
    steps: int
    """How far it is from a whole copy."""
    lineage: Lineage


class _Cache:
    """Drops its oldest revisions when it holds too many lines."""

    def __init__(self, capacity: int) -> None:
        self.revisions: OrderedDict[int, Revision] = OrderedDict()
        self._room = capacity

    def put(self, identity: int, revision: Revision) -> None:
        self.revisions[identity] = revision
        self._room -= _weight(revision)
        while self._room < 0:
            self._room += _weight(self.revisions.popitem(last=False)[1])

    def pop(self, identity: int) -> Revision | None:
        revision = self.revisions.pop(identity, None)
        if revision is not None:
            self._room += _weight(revision)
        return revision


def _weight(revision: Revision) -> int:
    return 100 + len(revision.lineage.owners or ())


def _key(path: str, blob: str) -> int:
    return int(blob[:15], 16) ^ zlib.crc32(path.encode(errors="surrogateescape")) << 31


class Revisions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._newest, self._superseded = _Cache(_NEWEST_LINES), _Cache(_SUPERSEDED_LINES)

    def find(self, path: str, blob: str, ancestors: Ancestry) -> Revision | None:
        """The latest revision among the ancestors that gave this path this content."""
        versions = self._database.versions(_key(path, blob))
        if len(versions) == 1:
            return self._load(versions[0][2]) if contains(ancestors, versions[0][1]) else None
        latest: list[tuple[Node, int]] = []
        for _, number, identity in reversed(versions):
            if contains(ancestors, number) and not any(contains(node.ancestry, number) for node, _ in latest):
                latest.append((self._database.node(number), identity))
        if len(latest) < 2:
            return self._load(latest[0][1]) if latest else None
        # Branches made the same change, as a cherry-pick does. All of their authors count; the first owns it.
        latest.sort(key=lambda version: (version[0].committed, version[0].hash))
        lineages = [self._load(identity).lineage for _, identity in latest]
        return Revision(None, 0, joined(lineages, lineages[0].owners))

    def givers(self, path: str, blob: str, ancestors: Ancestry) -> list[int]:
        versions = self._database.versions(_key(path, blob)) if blob else []
        return [number for _, number, _ in versions if contains(ancestors, number)]

    def _load(self, identity: int) -> Revision:
        revision = self._newest.revisions.get(identity) or self._superseded.revisions.get(identity)
        return revision or self._rebuild(identity)

    def _rebuild(self, identity: int) -> Revision:
        match self._database.revision(identity):
            case None, (owners, *counts):
                owners = None if owners is None else unflattened(owners)
                revision = Revision(identity, 0, Lineage(owners, *counts))
            case before, spans, (added, *counts):
                parent = self._load(before)
                inherited = zip(added_lines(spans), unflattened(added), strict=True)
                owners = edited(parent.lineage.owners or array("q"), spans, 0, inherited)
                revision = Revision(identity, parent.steps + 1, Lineage(owners, *counts))
            case before, step:
                parent = self._load(before)
                revision = Revision(identity, parent.steps + 1, parent.lineage.after(Step(*step)))
        self._superseded.put(identity, revision)
        return revision

    def add_step(self, node: Node, path: str, blob: str, parent: Revision, step: Step) -> None:
        lineage = parent.lineage.after(step)
        self.supersede(parent)
        if parent.identity is None or parent.steps >= _MAX_STEPS:
            self._add_whole(node, path, blob, lineage)
        else:
            identity = self._database.add_revision(_key(path, blob), node, (parent.identity, tuple(step)))
            self._newest.put(identity, Revision(identity, parent.steps + 1, lineage))

    def add_merge(
        self, node: Node, path: str, blob: str, parent: Revision, spans: Spans, lineage: Lineage
    ) -> None:
        """`spans` lead from the first parent's revision, so only the added lines' owners are kept."""
        if parent.identity is None or parent.steps >= _MAX_STEPS or lineage.owners is None:
            self._add_whole(node, path, blob, lineage)
        else:
            added = flattened(map(lineage.owners.__getitem__, added_lines(spans)))
            data = parent.identity, spans, (added, *lineage[1:])
            identity = self._database.add_revision(_key(path, blob), node, data)
            self._newest.put(identity, Revision(identity, parent.steps + 1, lineage))

    def _add_whole(self, node: Node, path: str, blob: str, lineage: Lineage) -> None:
        owners = None if lineage.owners is None else flattened(lineage.owners)
        identity = self._database.add_revision(_key(path, blob), node, (None, (owners, *lineage[1:])))
        self._newest.put(identity, Revision(identity, 0, lineage))

    def supersede(self, revision: Revision) -> None:
        """Once changed or deleted, a revision is needed again only by another branch."""
        if revision.identity is not None and self._newest.pop(revision.identity):
            self._superseded.put(revision.identity, revision)
