"""The files of a change that its score says nothing about."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.git.patches import BINARY, ENCRYPTED, MISSING, OVERSIZED
from jitpredict.source.conventions import KIND_NAMES, PRODUCTION
from jitpredict.source.kinds import is_source

_UNREADABLE = {BINARY: "binary", ENCRYPTED: "encrypted", OVERSIZED: "too-large", MISSING: "missing"}


class Unscored(NamedTuple):
    path: str
    kind: str
    """The file's kind; for production code, why it could not be read."""
    lines: int
    """Added and deleted. 0 if the file was not read."""

    @property
    def is_unexpected(self) -> bool:
        """Whether its author may take it for scored: it is code, and neither a test nor an example."""
        if self.kind in _UNREADABLE.values():
            return True
        return self.lines > 0 and self.kind not in ("test", "docs") and is_source(self.path)


def unscored_files(files: Sequence[FileChange]) -> tuple[tuple[str, str, int], ...]:
    """Each `Unscored` as a plain tuple, which can be stored."""
    return tuple(
        (file.patch.path, kind, sum(edit.old_count + edit.new_count for edit in file.edits))
        for file in files
        if (kind := _UNREADABLE.get(file.patch.form) if file.kind == PRODUCTION else KIND_NAMES[file.kind])
    )


def is_skipped(file: FileChange) -> bool:
    """Whether it may have lines that were not counted."""
    return file.patch.form in (_UNREADABLE if file.kind == PRODUCTION else (OVERSIZED, MISSING))
