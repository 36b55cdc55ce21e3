"""The report's section on hazards."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from jitpredict.hazards.hazard import Hazard
from jitpredict.hazards.text import distinct
from jitpredict.report.past_hazards import Replayed, Tally, tally

_EXAMPLES = 2
"""For each kind."""


class HazardRecord(NamedTuple):
    commits: int
    overall: Tally
    kinds: dict[str, Tally]
    """Those that are not switched off."""
    examples: list[tuple[Replayed, Hazard]]
    """Each kind's newest, and notes only where it has too few others."""

    @classmethod
    def of(cls, commits: Sequence[Replayed], levels: Mapping[str, str]) -> "HazardRecord":
        kinds = {kind: tally(commits, kind) for kind, level in levels.items() if level != "off"}
        said = [(commit, hazard) for commit in commits for hazard in distinct(commit.hazards)]
        said.sort(key=lambda pair: pair[1].level == "note")
        examples: list[tuple[Replayed, Hazard]] = []
        for kind in kinds:
            firsts: dict[str, tuple[Replayed, Hazard]] = {}
            for commit, hazard in said:
                if hazard.kind == kind:
                    firsts.setdefault(commit.commit, (commit, hazard))
            examples += islice(firsts.values(), _EXAMPLES)
        return cls(len(commits), tally(commits), kinds, examples)
