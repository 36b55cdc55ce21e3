"""What the history needs to know of one commit. `digester` works it out."""

from typing import NamedTuple

from jitpredict.history.small_changes import SmallChange
from jitpredict.history.store.records import Row


class FileDigest(NamedTuple):
    path: str
    old_path: str
    blob: str
    old_blob: str
    form: int
    spans: list[tuple[int, int, int]]
    carried: list[tuple[int, int, int]]
    """An added line, with the file and the old line that it comes from."""
    extent: int
    """One past the last added line."""
    code_added: int
    logic_added: int
    clues: tuple[list[int], list[int]]
    """The old lines that the change points at, should it be a fix."""


class Digest(NamedTuple):
    row: Row
    """With the parts that need no history."""
    features: dict[str, float]
    """Those that need no history."""
    subsystems: set[str]
    files: list[FileDigest]
    """For a merge: each merged file once for each parent, in the parents' order."""
    restores: bool = False
    """It is a revert, so the lines that it brings back are not its own."""
    small: SmallChange | None = None
    """None for a commit that is large, or cannot be a fix."""
