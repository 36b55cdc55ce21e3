"""The hazards that a commit has at a place."""

from jitpredict.errors import JitError
from jitpredict.git.log import read_log
from jitpredict.hazards.finder import find_hazards, find_merge_hazards
from jitpredict.hazards.hazard import Hazard, Proposal
from jitpredict.hazards.resolutions import read_sides
from jitpredict.history.history import History


def hazards_of(history: History, number: int) -> list[Hazard]:
    """The gravest first. A check that fails is reported, and the ranking goes on without it."""
    node = history.numbered(number)
    (commit,) = read_log(history.view, [node.hash], walk=False)
    failures: list[JitError] = []
    found = []
    if len(node.parents) > 1:
        found = find_merge_hazards(read_sides(history, commit), failures)
    elif change := history.changes([number]).get(number):
        message, author = commit.message or "", history.author(commit)
        proposal = Proposal(change, history, history.parent(node), message, author, commit=node.hash)
        found = find_hazards(proposal, failures)
    for failure in failures:
        history.progress.notice(str(failure))
    return found
