"""A merge, or a conflict that a rebase resolved, as each of its parents sees it."""

from collections.abc import Collection, Sequence

from jitpredict.git.diffs import LISTING, RENAMES, commit_patches, diff_tree, staged_patches
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch, parse_patches
from jitpredict.hazards.hazard import Proposal
from jitpredict.hazards.landed import landed
from jitpredict.history.graph import contains
from jitpredict.history.history import History
from jitpredict.history.store.records import Node


def read_sides(history: History, merge: Commit) -> list[Proposal]:
    """Each holds only the files in which that parent has work to lose, so a plain merge needs little reading.

    The merge has no hash while it is staged. Its parents must have been mined.
    """
    parents = [history.node(name) for name in merge.parents]
    if merge.hash:  # Git compares a commit with the parent that is named after it.
        requests = [f"{merge.hash} {name}" for name in merge.parents]
        listings = list(map(parse_patches, diff_tree(history.view, requests, (*LISTING, *RENAMES))))
    else:
        listings = [staged_patches(history.project.repository, name) for name in merge.parents]
    new_to_all = set.intersection(*({patch.path for patch in listing} for listing in listings))
    # A merge's subject names a branch, which declares nothing about the resolution.
    body = "\n" + (merge.message or "").partition("\n")[2]
    sides = []
    for parent, listing in zip(parents, listings, strict=True):
        others = [other for other in parents if other is not parent]
        judged = history.project.scope.keep(listing)
        patches = [p for p in judged if p.path in new_to_all or _has_own_work(history, p, parent, others)]
        if patches and merge.hash:
            paths = {path for patch in patches for path in (patch.path, patch.old_path)}
            (patches,) = commit_patches(history.view, [f"{merge.hash} {parent.hash}"], paths)
        side = Proposal(history.read(patches), history, parent, body, history.author(merge))
        sides.append(side._replace(keeps_first_parent=not listings[0]))
    return sides


def _has_own_work(history: History, patch: Patch, parent: Node, others: Sequence[Node]) -> bool:
    """Whether this parent's last change to the file is one that the others lack."""
    last = history.past(patch.old_path, patch.old_blob, parent).last
    return last >= 0 and not any(contains(other.ancestry, last) for other in others)


def is_lost_to_all(number: int, sides: Sequence[Proposal], lost: Sequence[Collection[int]]) -> bool:
    """Whether every parent that has the commit loses it. Otherwise one of them had dropped it already.

    `lost`: the commits that each side loses. Closing a branch with `-s ours` loses only what had landed.
    """
    holders = [
        (side, own)
        for side, own in zip(sides, lost, strict=True)
        if side.parent is not None and contains(side.parent.ancestry, number)
    ]
    if not all(number in own for _, own in holders):
        return False
    trunks = (landed(side) for side, _ in holders)
    return not sides[0].keeps_first_parent or any(each and contains(each.ancestry, number) for each in trunks)
