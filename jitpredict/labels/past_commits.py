"""The edits of past commits, read in batches and kept for the next question."""

import re
from array import array
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from jitpredict.change.edits import Edit, parse_edits
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import Patch
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.store.records import Row
from jitpredict.labels.changed_names import Trace, file_trace

_LARGEST_READ = 10_000
_LINES_KEPT = 500_000
_TIDYING = re.compile(
    r"(?i)\b(?:refactor|renam|clean|tidy|simplif|reorgani|restructur|moderni[sz]|lint|style|reformat"
    r"|whitespace|indent|cosmetic|typo|spelling|pep8|mov(?:e|ing))"
)


class DeletedLine(NamedTuple):
    patch: Patch
    edit: Edit
    line: int
    """From 0, in the file before the commit."""
    text: bytes


class PastCommit:
    def __init__(self, patches: list[Patch]) -> None:
        self._files = [(patch, parse_edits(patch.hunks)) for patch in patches]

    @cached_property
    def trace(self) -> Trace:
        return {patch.path: file_trace(edits) for patch, edits in self._files}

    @cached_property
    def deleted(self) -> list[DeletedLine]:
        return [
            DeletedLine(patch, edit, line, text)
            for patch, edits in self._files
            for edit in edits
            for line, text in enumerate(edit.deleted.split(b"\n-")[1:], edit.old)
        ]

    def locate(self, place: int) -> tuple[Patch, Edit, int] | None:
        """The file, edit and line that the low bits of an owner stand for."""
        for patch, edits in self._files:
            if patch.blob and edits:
                extent = edits[-1].new_lines().stop
                if place < extent:
                    return next(((patch, edit, place) for edit in edits if place in edit.new_lines()), None)
                place -= extent
        return None


class PastCommits:
    def __init__(self, history: History) -> None:
        self._history = history
        self._known: dict[int, PastCommit | None] = {}
        self._lines = 0.0

    def read(self, numbers: Iterable[int]) -> dict[int, PastCommit | None]:
        """None for a merge, and for a commit that is too large to be worth reading."""
        database, wanted = self._history.database, set(numbers)
        if self._lines > _LINES_KEPT:
            self._known, self._lines = {n: self._known[n] for n in wanted & self._known.keys()}, 0
        unread = []
        for number in sorted(wanted - self._known.keys()):
            self._known[number] = None
            row = database.row(number)
            if row.features and (lines := sum(size(row))) < _LARGEST_READ:
                unread.append(number)
                self._lines += lines
        patches = commit_patches(self._history.view, [database.node(number).hash for number in unread])
        self._known.update(zip(unread, map(PastCommit, patches), strict=True))
        return {number: self._known[number] for number in wanted}


def tidies(row: Row) -> bool:
    """Whether the subject says that the commit is not meant to change behaviour."""
    return bool(_TIDYING.search(row.subject))


def size(row: Row) -> tuple[float, float]:
    """The lines that a commit adds and deletes."""
    values = array("d", row.features) or [0.0] * len(NAMES)
    return values[NAMES.index("la")], values[NAMES.index("ld")]
