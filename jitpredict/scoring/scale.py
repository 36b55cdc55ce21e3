"""From a risk to a band and a percentile, by comparing it with the risks of other changes."""

from bisect import bisect_left
from collections.abc import Sequence
from math import inf, nextafter
from typing import NamedTuple

from jitpredict.history.feature_names import CODE_LA, CODE_LD, FIX_UNKNOWN, NAMES
from jitpredict.scoring.model.model import Formula, Model

HIGH_SHARE = 0.25
"""Of the budget."""
LEAST_BUGGY, LEAST_HIGH = 0.05, 0.2
"""However calm a project is, a risk below these is not called buggy, or high."""
TINY_LINES, LEAST_FOR_TINY = 5, 0.5
FEWEST = 30
"""Fewer changes than this are too few to compare with."""
LATEST = 60
"""The budget also holds among this many of the newest changes, so that a busy spell does not overrun it."""
_FIX = NAMES.index("fix")
_TYPICAL_PROJECT = {
    NAMES.index(name): value
    for name, value in (("project_fix_rate", 20), ("project_heat", 50), ("depth", 2000))
}


def code_lines(features: Sequence[float]) -> float:
    return max(features[CODE_LA], features[CODE_LD])


def without_message(features: Sequence[float]) -> list[float]:
    """So that the wording of a message never changes a verdict."""
    return [*features[:_FIX], FIX_UNKNOWN, *features[_FIX + 1 :]]


def compared_risk(model: Formula, features: Sequence[float]) -> float:
    """For ranking among a project's changes: as if each were made in the same project on the same day.

    A project's age and pace move all of its risks together, and would run the budget up or down.
    """
    row = without_message(features)
    for column, value in _TYPICAL_PROJECT.items():
        row[column] = value
    return model.probability(row)


class Scale(NamedTuple):
    risks: Sequence[float]
    """Of the changes to compare with, the lowest first."""
    buggy_from: float
    high_from: float
    is_recent: bool
    """Whether these are `compared_risk`s of the repository's own changes."""

    @classmethod
    def of_recent(cls, risks: Sequence[float], budget: float, requests: Sequence[float] = ()) -> "Scale":
        """`risks`: the newest first. `requests`: those of pull requests, among which the budget holds too."""
        samples = [sorted(risks), sorted(risks[:LATEST])]
        if len(requests) >= FEWEST:
            samples.append(sorted(requests))
        buggy, high = (max(_cutoff(s, share) for s in samples) for share in (budget, budget * HIGH_SHARE))
        return cls(samples[0], buggy, high, True)

    @classmethod
    def of_model(cls, model: Model, budget: float) -> "Scale":
        """Its own cut-offs, raised to keep the budget among the code changes that it was trained on."""
        idle = model.data.get("idle") or 0.0
        risks = [risk for risk in model.quantiles if risk > idle + 1e-6] or model.quantiles
        buggy = max(_cutoff(risks, budget), model.buggy_from)
        return cls(risks, buggy, max(buggy, model.high_from), False)

    def rate(self, model: Formula, features: Sequence[float]) -> tuple[str, float]:
        """A change's band and percentile."""
        if not (lines := model.scored_lines(features)):
            return "low", 0.0
        rank = (
            compared_risk(model, features) if self.is_recent else model.probability(without_message(features))
        )
        percentile = 100 * bisect_left(self.risks, rank) / len(self.risks)
        if rank < self.buggy_from:
            return "low", percentile
        risk = model.probability(without_message(features))
        if risk < (LEAST_FOR_TINY if lines <= TINY_LINES else LEAST_BUGGY):
            return "low", percentile
        return "high" if rank >= self.high_from and risk >= LEAST_HIGH else "elevated", percentile


def _cutoff(ranked: Sequence[float], percent: float) -> float:
    """The lowest risk that the next change, if it is like these, reaches with at most this chance."""
    if percent in (0, 100):
        return 0.0 if percent else inf
    return nextafter(ranked[-max(1, int((len(ranked) + 1) * percent / 100))], inf)
