"""What had landed on the trunk when a change was made."""

from jitpredict.git.repository import TRUNKS
from jitpredict.git.view import as_lines
from jitpredict.hazards.hazard import Proposal
from jitpredict.history.graph import contains
from jitpredict.history.store.records import Node

_TRUNK_REFS = [
    "refs/remotes/*/HEAD",
    *(f"refs/{at}/{name}" for at in ("heads", "remotes/*") for name in TRUNKS),
]


def landed(proposal: Proposal) -> Node | None:
    """The newest commit of a trunk's own line that the change builds on. Without a trunk, its parent.

    Later merges do not move it, so an old commit keeps its verdict.
    """
    history, parent = proposal.history, proposal.parent
    if parent is None:
        return None
    tips = set(history.project.repository.run("for-each-ref", "--format=%(objectname)", *_TRUNK_REFS).split())
    listing = ("rev-list", "--first-parent", "--parents", "--stdin")
    later = history.view.run(*listing, feed=as_lines([*tips, f"^{parent.hash}"])).decode().splitlines()
    starts = tips.union(name for line in later for name in line.split()[1:2])
    known = [node for node in map(history.find, starts) if node and contains(parent.ancestry, node.number)]
    return max(known, key=lambda node: (node.generation, node.hash), default=parent)


def reverts_a_sync(proposal: Proposal) -> bool:
    """Whether a message takes back a merge from the trunk, which wipes the trunk's work once it lands."""
    messages = [message for message in (proposal.message, *proposal.parts) if "reversing" in message]
    if not messages:
        return False
    from jitpredict.messages.removals import reverted_merges  # Few commits revert a merge.

    history, trunk = proposal.history, landed(proposal)
    for merge, kept in (pair for message in messages for pair in reverted_merges(message)):
        if trunk and (node := history.find(merge)) and not contains(trunk.ancestry, node.number):
            dropped = [number for number in node.parents if history.numbered(number).hash != kept]
            if any(contains(trunk.ancestry, number) for number in dropped):
                return True
    return False
