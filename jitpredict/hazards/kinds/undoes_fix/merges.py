"""The fixes that a merge's resolution drops."""

from collections.abc import Sequence

from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.undoes_fix.fixes import fixes_at_stake
from jitpredict.hazards.kinds.undoes_fix.undoing import undone
from jitpredict.hazards.resolutions import is_lost_to_all


def find_in_merge(sides: Sequence[Proposal]) -> list[Fact]:
    node = sides[0].history.node
    found = [{node(f.commits[0]).number: f for f in undone(s, fixes_at_stake(s), True)} for s in sides]
    facts = {number: fact for each in reversed(found) for number, fact in each.items()}
    return [fact for number, fact in facts.items() if is_lost_to_all(number, sides, found)]
