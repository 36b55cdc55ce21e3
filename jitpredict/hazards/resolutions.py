"""A merge, or a conflict that a rebase resolved, as each of its parents sees it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import islice

from jitpredict.git.diffs import LISTING, RENAMES, commit_patches, diff_tree, staged_patches
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch, parse_patches
from jitpredict.hazards.hazard import Proposal
from jitpredict.hazards.landed import landed
from jitpredict.history.graph import contains
from jitpredict.history.history import History
from jitpredict.history.store.records import Node

_READ_TOGETHER = 24
"""Merges. Git compares each in the files that are at stake in any of them."""


def read_sides(history: History, merge: Commit) -> list[Proposal]:
    """The merge has no hash while it is staged. Its parents must have been mined."""
    if merge.hash:
        return next(read_merges(history, [merge]))
    listings = [staged_patches(history.project.repository, name) for name in merge.parents]
    return _sides(history, merge, _at_stake(history, merge, listings), not listings[0])


def read_merges(history: History, merges: Sequence[Commit]) -> Iterator[list[Proposal]]:
    """The sides of each of these saved merges."""
    for start in range(0, len(merges), _READ_TOGETHER):
        yield from _read_together(history, merges[start : start + _READ_TOGETHER])


def _read_together(history: History, merges: Sequence[Commit]) -> Iterator[list[Proposal]]:
    """Git runs twice: to list what differs from each parent, and for the patches of the files at stake."""
    requests = [request for merge in merges for request in _requests(merge)]
    listed = map(parse_patches, diff_tree(history.view, requests, (*LISTING, *RENAMES)))
    chosen = []
    wanted: dict[str, set[str]] = {}
    for merge in merges:
        listings = list(islice(listed, len(merge.parents)))
        files = _at_stake(history, merge, listings)
        files = [[] for _ in files] if _resolved_nothing(history, merge, files) else files
        chosen.append((merge, not listings[0]))
        wanted |= {request: _paths(own) for request, own in zip(_requests(merge), files, strict=True) if own}
    read = commit_patches(history.view, list(wanted), set().union(*wanted.values()))

    def patches(request: str) -> list[Patch]:
        return [patch for patch in next(read) if patch.path in wanted[request]] if request in wanted else []

    with closing(read):
        for merge, keeps_first_parent in chosen:
            yield _sides(history, merge, list(map(patches, _requests(merge))), keeps_first_parent)


def _requests(merge: Commit) -> list[str]:
    """Git compares a commit with the parent that is named after it."""
    return [f"{merge.hash} {name}" for name in merge.parents]


def _paths(patches: list[Patch]) -> set[str]:
    return {path for patch in patches for path in (patch.path, patch.old_path)}


def _at_stake(history: History, merge: Commit, listings: list[list[Patch]]) -> list[list[Patch]]:
    """For each parent, the files in which it has work to lose. A plain merge has none."""
    parents = [history.node(name) for name in merge.parents]
    new_to_all = set.intersection(*({patch.path for patch in listing} for listing in listings))
    found = []
    for parent, listing in zip(parents, listings, strict=True):
        others = [other for other in parents if other is not parent]
        judged = history.project.scope.keep(listing)
        found.append([p for p in judged if p.path in new_to_all or _has_own_work(history, p, parent, others)])
    return found


def _resolved_nothing(history: History, merge: Commit, files: list[list[Patch]]) -> bool:
    """Whether the store shows that each parent gains and loses only the lines that the other one does."""
    node, parents = history.find(merge.hash), list(map(history.node, merge.parents))
    if node is None or len(parents) != 2:
        return False
    if _paths(files[0]) != _paths(files[1]):  # One side's file is taken whole, which can undo a mere move.
        return False
    lost_before: set[int] = set()
    for patches, ours, theirs in zip(files, parents, reversed(parents), strict=True):
        for patch in patches:
            had = history.line_ids(patch.old_path, patch.old_blob, ours)
            has = history.line_ids(patch.path, patch.blob, node)
            lost, gained = had - has, has - had
            is_known = bool(had and has and (lost or gained))
            they_wrote_it = (
                history.written_up_to(theirs, gained) - history.written_up_to(ours, gained) == gained
            )
            they_deleted_it = history.written_up_to(theirs, lost) - lost_before == lost
            if not (is_known and they_wrote_it and they_deleted_it):
                return False
            lost_before |= lost
    return True


def _sides(
    history: History, merge: Commit, patches: list[list[Patch]], keeps_first_parent: bool
) -> list[Proposal]:
    # A merge's subject names a branch, which declares nothing about the resolution.
    body, author = "\n" + (merge.message or "").partition("\n")[2], history.author(merge)
    return [
        Proposal(
            history.read(own),
            history,
            history.node(name),
            body,
            author,
            keeps_first_parent=keeps_first_parent,
        )
        for name, own in zip(merge.parents, patches, strict=True)
    ]


def _has_own_work(history: History, patch: Patch, parent: Node, others: Sequence[Node]) -> bool:
    """Whether this parent's last change to the file is one that the others lack."""
    givers = history.givers(patch.old_path, patch.old_blob, parent)
    if any(all(contains(other.ancestry, number) for number in givers) for other in others):
        return False  # As for most files, whose past then need not be rebuilt.
    last = history.past(patch.old_path, patch.old_blob, parent).last
    return last >= 0 and not any(contains(other.ancestry, last) for other in others)


def may_be_lost_to_all(sides: Sequence[Proposal], at_stake: Sequence[Collection[int]]) -> set[int]:
    """The commits that are at stake for every parent that has them. Otherwise one had dropped it already."""
    pairs = list(zip(sides, at_stake, strict=True))
    return {
        number
        for number in set().union(*at_stake)
        if all(number in own for side, own in pairs if _holds(side, number))
    }


def lost_to_all(sides: Sequence[Proposal], lost: Sequence[Collection[int]]) -> set[int]:
    """`lost`: what each side loses. Closing a branch with `-s ours` loses only what had landed."""
    numbers = may_be_lost_to_all(sides, lost)
    if not (numbers and sides[0].keeps_first_parent):
        return numbers
    trunks = [trunk for trunk in map(landed, sides) if trunk]
    return {number for number in numbers if any(contains(trunk.ancestry, number) for trunk in trunks)}


def _holds(side: Proposal, number: int) -> bool:
    return side.parent is not None and contains(side.parent.ancestry, number)
