"""What the store keeps for each commit."""

from typing import Any, NamedTuple

from jitpredict.history.feature_names import NAMES
from jitpredict.history.graph import Ancestry


class Node(NamedTuple):
    """A commit's place in the graph. Numbers depend on the order of mining; nothing shown to a user may."""

    number: int
    hash: str
    parents: tuple[int, ...]
    generation: int
    ancestry: Ancestry
    """The commit and all of its ancestors."""
    time: int
    committed: int
    author: str
    heat: float
    """The project's commits to production code up to this one, decayed."""
    fix_heat: float


class Owner(NamedTuple):
    """An earlier commit, with how many of its lines of code the change deletes, and inserts beside."""

    commit: Node
    deleted: int
    near: int


class Row(NamedTuple):
    subject: str
    fix: bool
    """The message says that this commit fixes a defect; for a merge, that the commits it brings in do."""
    references: tuple[str, ...] = ()
    """What the message names as at fault: the start of a hash, or a pull request as "#123"."""
    issues: tuple[str, ...] = ()
    features: bytes = b""
    """Doubles in the order of `features.names.NAMES`. Empty for a merge and a shallow clone's boundary."""
    suspects: tuple[tuple[int, ...], ...] = ()
    """`labels.blamed_lines.Suspect`s: the commits to choose from if this one is a fix."""
    skipped: int = 0
    """Files that were missing or oversized, and source files that are binary or encrypted."""
    unread_code: int = 0
    """Source files that the commit leaves behind, and that were missing or oversized."""
    signs: tuple[Any, ...] = ()
    """`labels.fix_signs.FixSigns`: what else shows whether this commit is a fix."""
    unscored: tuple[tuple[Any, ...], ...] = ()
    """`change.change.Unscored`s."""
    is_small: bool = False
    """It changes so little production code that any one edit may matter."""

    def feature(self, name: str) -> float:
        """0 for a merge."""
        return memoryview(self.features).cast("d")[NAMES.index(name)] if self.features else 0.0
