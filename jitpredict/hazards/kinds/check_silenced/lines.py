"""The lines that a change adds to a file and deletes from it, as they are written."""

import re
from collections import Counter
from collections.abc import Iterator

from jitpredict.change.change import FileChange

Line = tuple[int, bytes]
"""Its number from 0, and its text."""


def added(file: FileChange) -> list[Line]:
    return [line for edit in file.edits for line in enumerate(edit.added.split(b"\n+")[1:], edit.new)]


def deleted(file: FileChange) -> list[Line]:
    return [line for edit in file.edits for line in enumerate(edit.deleted.split(b"\n-")[1:], edit.old)]


def squeezed(text: bytes) -> bytes:
    """Without whitespace, and without the marks that end a line."""
    return b"".join(text.split()).rstrip(b';,"')


def gained(pattern: bytes, file: FileChange) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Each match in an added line, with that line's number, unless the file loses as many of the same."""
    found = [(number, match) for number, text in added(file) if (match := re.search(pattern, text))]
    surplus = Counter(squeezed(match[0]) for _, match in found)
    surplus.subtract(squeezed(match[0]) for _, text in deleted(file) if (match := re.search(pattern, text)))
    return ((number, match) for number, match in found if surplus[squeezed(match[0])] > 0)
