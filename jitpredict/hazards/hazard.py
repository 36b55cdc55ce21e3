"""What a hazard is, and what each kind is given to look at."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.diff.change import FileChange
from jitpredict.git.blobs import Blobs
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.settings import Settings


class Change(NamedTuple):
    files: Sequence[FileChange]
    message: str
    """Empty while there is none, as before a commit."""
    blobs: Blobs
    settings: Settings
    history: History
    parent: Node | None
    """None for a first commit, and while the history is not known."""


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


class Hazard(NamedTuple):
    kind: str
    level: str
    path: str
    line: int
    message: str
    commit: str | None
