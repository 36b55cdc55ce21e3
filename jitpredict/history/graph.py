"""The commit graph: the order in which commits landed, and each commit's set of ancestors."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

_LONGEST_FIX_BRANCH = 10

Key = TypeVar("Key", bound=Hashable)

Ancestry = tuple[int, ...]
"""A set of commit numbers, as the sorted bounds of half-open intervals: start, end, start, end...

Commits are numbered as they landed, so a set of ancestors is a few intervals however long the history is.
"""


def landing_order(heads: Iterable[Key], parents: Callable[[Key], Sequence[Key] | None]) -> list[Key]:
    """Parents first, each merge right after the commits that it brings in. `parents` gives None to stop."""
    order: list[Key] = []
    seen: set[Key] = set()
    stack = [(head, False) for head in reversed(list(heads))]
    while stack:
        commit, expanded = stack.pop()
        if expanded:
            order.append(commit)
        elif commit not in seen:
            seen.add(commit)
            if (above := parents(commit)) is not None:
                stack.append((commit, True))
                stack += [(parent, False) for parent in reversed(above)]
    return order


def contains(ancestry: Ancestry, number: int) -> bool:
    return bisect_right(ancestry, number) % 2 == 1


def intervals(ancestry: Ancestry) -> Iterator[tuple[int, int]]:
    return zip(ancestry[::2], ancestry[1::2], strict=True)


def union(sets: Sequence[Ancestry]) -> Ancestry:
    if len(sets) == 1:
        return sets[0]
    bounds: list[int] = []
    for start, end in sorted(interval for ancestry in sets for interval in intervals(ancestry)):
        if bounds and start <= bounds[-1]:
            bounds[-1] = max(bounds[-1], end)
        else:
            bounds += (start, end)
    return tuple(bounds)


def extended(ancestry: Ancestry, number: int) -> Ancestry:
    """The set with a number above all of its own."""
    if ancestry and ancestry[-1] == number:
        return (*ancestry[:-1], number + 1)
    return (*ancestry, number, number + 1)


def difference(ancestry: Ancestry, other: Ancestry) -> Iterator[range]:
    """The numbers in the first set only."""
    shared = {*ancestry[::2]} & {*other[::2]} | {*ancestry[1::2]} & {*other[1::2]}
    bounds = sorted({*ancestry, *other} - shared)
    for start, end in pairwise(bounds):
        if contains(ancestry, start) and not contains(other, start):
            yield range(start, end)


def short_branch(merge: Ancestry, first_parent: Ancestry) -> list[int]:
    """A merge and the commits that it brings in; nothing if they are too many to be one fix."""
    spans = list(difference(merge, first_parent))
    return [] if sum(map(len, spans)) > _LONGEST_FIX_BRANCH + 1 else [n for span in spans for n in span]
