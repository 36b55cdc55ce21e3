"""Who owns each line of a file, carried forward through edits so that no blame process is needed.

An owner is a commit's number in the high 32 bits, and the line's place in that commit in the low ones.
"""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from operator import add, sub
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    Owners = array[int]
else:
    Owners = array

UNKNOWN = -1
"""The owner of a line from before a shallow clone begins, or from a version that could not be read."""
SHIFT = 32

Spans = Sequence[tuple[int, int, int]]
"""A file's edits: the first old line, and how many lines were deleted and added there."""


def unknown_owners(lines: int) -> Owners:
    return array("q", [UNKNOWN]) * lines


def commit_numbers(owners: Owners) -> list[int]:
    high_halves = slice(sys.byteorder == "little", None, 2)
    return array("i", owners.tobytes())[high_halves].tolist()


def flattened(owners: Iterable[int]) -> bytes:
    """Less its place, each line of a run that one commit wrote has the same value, which deflates well."""
    return array("q", map(sub, owners, count())).tobytes()


def unflattened(data: bytes) -> Owners:
    return array("q", map(add, array("q", data), count()))


def edited(old: Owners, spans: Spans, first: int, inherited: Iterable[tuple[int, int]]) -> Owners:
    """Line n, if added, is owned by `first + n`, unless `inherited` pairs it with an earlier owner."""
    new = array("q")
    kept = 0
    for start, deleted, added in spans:
        new += old[kept:start]
        if added:
            line = first + len(new)
            new.extend(range(line, line + added))
        kept = start + deleted
    new += old[kept:]
    for line, owner in inherited:
        new[line] = owner
    return new


def merged(sides: Sequence[Owners], spans: Spans, number: int) -> Owners:
    """Each line goes to the first parent that has it. `sides` are each parent's owners after its own diff."""
    new = sides[0]
    for line in added_lines(spans):
        for side in sides:
            if side[line] >> SHIFT != number:
                new[line] = side[line]
                break
    return new


def added_lines(spans: Spans) -> Iterator[int]:
    shift = 0
    for start, deleted, added in spans:
        yield from range(start + shift, start + shift + added)
        shift += added - deleted
