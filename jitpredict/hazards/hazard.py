"""What a hazard is, and what each kind is given to look at."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.git.blobs import Blobs
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.settings import Settings

UNDOES_FIX = "undoes-fix"
PART_OF_UNDOING = ("guard-removed", "test-weakened")
"""The kinds that undoing a commit brings with it."""


class Proposal(NamedTuple):
    change: Change
    message: str
    """Empty while there is none, as before a commit."""
    blobs: Blobs
    settings: Settings
    history: History
    parent: Node | None
    """None for a first commit, and while the history is not known."""

    @property
    def files(self) -> Sequence[FileChange]:
        return self.change.files


class Fact(NamedTuple):
    """What a kind finds."""

    path: str
    line: int
    """From 1, in the file as the change leaves it; for deleted lines, the line that now stands there."""
    message: str
    """It reads on from `path:line`, as in "drops the check `x is None` from load"."""
    commit: str | None = None
    """The fix that is undone."""
    minor: bool = False
    """It is never more than a note, as when the author has declared it."""
    tests: tuple[str, ...] = ()
    """The files that lose the fix's tests, if the message says so. Text output then says it only once."""


class Hazard(NamedTuple):
    kind: str
    level: str
    path: str
    line: int
    message: str
    commit: str | None
    tests: tuple[str, ...] = ()
