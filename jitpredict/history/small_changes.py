"""The code that a small commit replaced and wrote. It is stored, so that its undoing is seen without git."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from zlib import crc32

from jitpredict.change.change import FileChange
from jitpredict.source.kinds import PRODUCTION

_MOST_LINES, _MOST_BYTES = 80, 8000
_COMMON_LINE = 20
"""A line this short is written often, so it is a mark only where the commit owns no line."""


class Part(NamedTuple):
    """One edit of production code, without its comments."""

    path: str
    first: int
    """The low bits of its first added line's owner."""
    old: bytes
    new: bytes
    before: bytes
    """The unchanged lines above it, as in a patch."""
    after: bytes


class SmallChange(NamedTuple):
    parts: Sequence[tuple[Any, ...]]
    marks: set[int]
    """The `line_mark` of a line that each edit deleted, by which it is found when that line comes back."""


def line_mark(key: bytes) -> int:
    return crc32(key)


def merge_mark(number: int) -> int:
    """What finds the merges that bring this commit in."""
    return -1 - number


def small_change(files: Sequence[FileChange], restores: bool) -> SmallChange | None:
    """None if the commit is not small, or changes no code. `restores`: its lines keep earlier owners."""
    parts, marks = [], set()
    first = lines = size = 0
    for file in files:
        for edit in file.edits if file.kind == PRODUCTION else ():
            if edit.old_keys == edit.new_keys and not edit.altered:
                continue
            if count := sum(map(bool, edit.old_keys)) + sum(map(bool, edit.new_keys)):
                new = b"\n".join(edit.new_code)
                lines, size = lines + count, size + len(edit.old_code) + len(new)
                if lines > _MOST_LINES or size > _MOST_BYTES:
                    return None
                around = edit.before[-300:], edit.after[:300]
                parts.append((file.patch.path, first + edit.new, edit.old_code, new, *around))
                longest = max(edit.old_keys, key=len, default=b"")
                if len(longest) > _COMMON_LINE or restores or edit.sources or not any(edit.new_keys):
                    marks.add(line_mark(longest))
        first += file.extent()
    return SmallChange(parts, marks - {line_mark(b"")}) if parts else None
