"""Numbers by which the store finds a commit that owns no line: by what it deleted, or by its merge."""

from collections.abc import Sequence
from zlib import crc32

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit

_MOST_LINES, _MOST_EDITS = 80, 4
_COMMON_LINE = 20
"""A line this short is written often, so it is a mark only where the commit owns no line."""


def line_mark(key: bytes, path: str = "") -> int:
    """With a path, it stands for that line only in a file of that name."""
    return crc32(path.rpartition("/")[2].encode(errors="surrogateescape") + key)


def merge_mark(number: int) -> int:
    """What finds the merges that bring this commit in."""
    return -1 - number


def request_mark(request: int) -> int:
    """What finds the commit that lands this pull request. It lies above every line's mark."""
    return 2**32 + request


def is_small(edits: Sequence[Edit]) -> bool:
    """Whether these edits of production code are few enough for any one to matter."""
    return sum(sum(map(bool, edit.old_keys + edit.new_keys)) for edit in edits) <= _MOST_LINES


def deletion_marks(files: Sequence[FileChange], restores: bool) -> set[int]:
    """Of the longest line that each edit deletes. `restores`: the commit's own lines keep earlier owners."""
    marks: set[int] = set()
    for file in files:
        for edit in file.edits[:_MOST_EDITS]:
            longest = max(edit.old_keys, key=len, default=b"")
            owns_nothing = restores or edit.sources or not any(edit.new_keys)
            if longest and (len(longest) > _COMMON_LINE or owns_nothing or len(file.edits) == 1):
                marks.update((line_mark(longest), line_mark(longest, file.path)))
    return marks
