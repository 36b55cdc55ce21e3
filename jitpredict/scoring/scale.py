"""From a risk to a band and a percentile, by comparing it with the risks of other changes."""

from bisect import bisect_left
from collections.abc import Sequence
from math import inf, nextafter
from typing import NamedTuple

from jitpredict.features.names import FIX_UNKNOWN, NAMES
from jitpredict.scoring.model.model import Formula, Model

HIGH_SHARE = 0.25
"""Of the budget."""
LEAST_BUGGY, LEAST_HIGH = 0.05, 0.2
"""However calm a project is, a risk below these is not called buggy, or high."""
TINY_LINES, LEAST_FOR_TINY = 5, 0.5
LATEST = 60
"""The budget also holds among this many of the newest changes, so that a busy spell does not overrun it."""
_FIX, _CODE_LA, _CODE_LD = map(NAMES.index, ("fix", "code_la", "code_ld"))


def code_lines(features: Sequence[float]) -> float:
    return max(features[_CODE_LA], features[_CODE_LD])


def without_message(features: Sequence[float]) -> list[float]:
    return [*features[:_FIX], FIX_UNKNOWN, *features[_FIX + 1 :]]


def compared_risk(model: Formula, features: Sequence[float]) -> float:
    """The risk of the diff alone, so that the wording of a message never changes a verdict."""
    return model.probability(without_message(features))


class Scale(NamedTuple):
    risks: Sequence[float]
    """Of the changes to compare with, the lowest first."""
    buggy_from: float
    high_from: float

    @classmethod
    def of_recent(cls, risks: Sequence[float], budget: float) -> "Scale":
        """`risks`: the newest first."""
        ranked = sorted(risks)
        return cls(ranked, *_cutoffs([ranked, sorted(risks[:LATEST])], budget))

    @classmethod
    def of_model(cls, model: Model, budget: float) -> "Scale":
        """Its own cut-offs, raised to keep the budget among the code changes that it was trained on."""
        idle = model.data.get("idle") or 0.0
        risks = [risk for risk in model.quantiles if risk > idle + 1e-6] or model.quantiles
        buggy = max(_cutoffs([risks], budget)[0], model.buggy_from)
        return cls(risks, buggy, max(buggy, model.high_from))

    def band(self, risk: float, lines: float = inf) -> str:
        """`lines`: the change's `code_lines`."""
        if risk < self.buggy_from or not lines or (lines <= TINY_LINES and risk < LEAST_FOR_TINY):
            return "low"
        return "high" if risk >= self.high_from else "elevated"

    def percentile(self, risk: float) -> float:
        return 100 * bisect_left(self.risks, risk) / len(self.risks)


def _cutoffs(samples: Sequence[Sequence[float]], budget: float) -> tuple[float, float]:
    buggy, high = (max(_cutoff(risks, share) for risks in samples) for share in (budget, budget * HIGH_SHARE))
    return max(buggy, LEAST_BUGGY), max(high, LEAST_HIGH)


def _cutoff(ranked: Sequence[float], percent: float) -> float:
    """The lowest risk that at most this percentage of them reach."""
    below = len(ranked) - int(len(ranked) * percent / 100)
    return inf if not percent else nextafter(ranked[below - 1], inf) if below else 0.0
