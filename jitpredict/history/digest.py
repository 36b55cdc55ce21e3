"""What the history needs to know of one commit, and who tells it. `mining` works these out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from jitpredict.change.change import FileChange
from jitpredict.change.reader import Reader
from jitpredict.git.log import Commit
from jitpredict.git.view import View
from jitpredict.history.lineage import Lineage
from jitpredict.history.small_changes import SmallChange
from jitpredict.history.store.records import Node, Owner, Row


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


class CommitReader(Protocol):
    """Features and labels build on the history, so their part in mining is passed in."""

    reader: Reader

    def files(self, view: View, hashes: Sequence[str]) -> Iterator[list[FileChange]]: ...

    def commits(self, view: View, commits: Sequence[Commit]) -> Iterator[Digest]: ...

    def change(self, commit: Commit, files: list[FileChange]) -> Digest: ...

    def features(
        self,
        digest: Digest,
        now: int,
        parent: Node | None,
        experience: tuple[int, float, int],
        before: Sequence[Lineage],
        owners: Sequence[Owner],
    ) -> bytes: ...

    def suspects(self, digest: Digest, before: Sequence[Lineage]) -> Sequence[tuple[int, ...]]: ...
