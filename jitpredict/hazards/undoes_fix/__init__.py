"""What a past fix wrote is dropped, or what it replaced is put back."""

from collections.abc import Iterable

from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.undoes_fix.fixes import fixes_at_stake


def find(change: Proposal) -> Iterable[Fact]:
    if not (fixes := fixes_at_stake(change)):
        return ()
    from jitpredict.hazards.undoes_fix.undoing import undone  # Most commits come near no fix.

    return undone(change, fixes)
