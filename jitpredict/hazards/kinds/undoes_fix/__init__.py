"""What a past fix wrote is dropped, or what it replaced is put back."""

from collections.abc import Iterable, Sequence

from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.hazards.kinds.undoes_fix.fixes import fixes_at_stake


def find(change: Proposal) -> Iterable[Fact]:
    if not (fixes := fixes_at_stake(change)):
        return ()
    from jitpredict.hazards.kinds.undoes_fix.undoing import undone  # Most commits come near no fix.

    return undone(change, fixes)


def _find_in_merge(sides: Sequence[Proposal]) -> Iterable[Fact]:
    from jitpredict.hazards.kinds.undoes_fix.merges import find_in_merge

    return find_in_merge(sides)


KIND = Kind("high", "undoes a fix", find, comes_with_reverts=True, find_in_merge=_find_in_merge)
