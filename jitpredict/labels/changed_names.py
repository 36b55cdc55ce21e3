"""The names and lines that a commit changes. A fix tends to change the same ones as its cause."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jitpredict.change.edits import Edit, parse_edits
from jitpredict.git.patches import Patch

WORD = re.compile(rb"[A-Za-z_]\w\w+")
_SHORTEST_LINE = 6


class FileTrace(NamedTuple):
    brought: set[bytes]
    """Names that an edit adds and does not delete."""
    dropped: set[bytes]
    added: set[bytes]
    """Lines, without whitespace, that are added and not deleted."""
    deleted: set[bytes]


Trace = dict[str, FileTrace]


def read_trace(patches: Iterable[Patch]) -> Trace:
    return {patch.path: file_trace(parse_edits(patch.hunks)) for patch in patches}


def file_trace(edits: list[Edit]) -> FileTrace:
    names = [(set(WORD.findall(edit.added)), set(WORD.findall(edit.deleted))) for edit in edits]
    added = _lines(b"".join(edit.added for edit in edits), b"\n+")
    deleted = _lines(b"".join(edit.deleted for edit in edits), b"\n-")
    return FileTrace(
        {name for new, old in names for name in new - old},
        {name for new, old in names for name in old - new},
        added - deleted,
        deleted - added,
    )


def _lines(text: bytes, mark: bytes) -> set[bytes]:
    return {line for line in text.translate(None, b" \t\r").split(mark) if len(line) >= _SHORTEST_LINE}


def joined(files: Iterable[FileTrace]) -> FileTrace:
    whole = FileTrace(set(), set(), set(), set())
    for file in files:
        for total, part in zip(whole, file, strict=True):
            total |= part
    return whole
