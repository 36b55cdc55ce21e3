"""What a release's range holds as a whole: migrations, dependency jumps, areas to test and known bugs."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.hazards.hazard import Fact
from jitpredict.history.history import History
from jitpredict.review.release.areas import Area, areas_to_test
from jitpredict.review.release.known_bugs import KnownBug, find_known_bugs
from jitpredict.review.release.net_change import Migration, NetChange
from jitpredict.scoring.verdict import Verdict


class Release(NamedTuple):
    known_bugs: list[KnownBug]
    """The fix's message names the cause."""
    likely_bugs: list[KnownBug]
    """The cause is a guess from the lines that the fix changes. Likeliest first."""
    migrations: list[Migration]
    dependencies: list[Fact]
    areas: list[Area]
    """Riskiest first."""
    limits: list[str]
    """What the search for fixes left out."""


def release_notes(history: History, base: str | None, head: str, verdicts: Sequence[Verdict]) -> Release:
    """Of `base..head`, given as full hashes, with the verdicts of its commits. No base means all history."""
    history.update([head])
    bugs, limits = find_known_bugs(history, base, head)
    net = NetChange(history, base, head)
    return Release(
        [bug for bug in bugs if bug.named],
        sorted((bug for bug in bugs if not bug.named), key=lambda bug: -(bug.probability or 0)),
        net.migrations(),
        net.dependency_jumps(),
        areas_to_test(history, verdicts),
        limits,
    )
