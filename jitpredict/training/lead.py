"""Whether one ranking of a backtest catches more bugs than another, beyond what chance explains."""

from typing import NamedTuple

import numpy as np

from jitpredict.learning import rankings
from jitpredict.training.backtest import Backtest, Figures

FEWEST_BUGGY = 20
"""With fewer buggy commits under test, resampled intervals are too narrow to decide by."""
_CLEAR = 0.005
"""An interval that ends closer to zero than this may cross it with another seed."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def standing(lead: Estimate) -> str:
    return "ahead" if lead.low >= _CLEAR else "behind" if lead.high <= -_CLEAR else "level"


def caught_and_lead(
    backtest: Backtest, model: str, name: str, share: float, seed: int
) -> tuple[Estimate, Estimate]:
    """The share of bugs in the riskiest `share` by `name`, and the lead of `model`, from the same resamples.

    Two rankings err on the same commits, so their own intervals can overlap although one is always ahead.
    """
    labels = backtest.samples.labels[backtest.rows]

    def measure(part: np.ndarray) -> Figures:
        own, models = (
            rankings.caught(labels[part], backtest.predictions[each].scores[part], share)
            for each in (name, model)
        )
        return {"caught": own, "lead": models - own}

    values, intervals = measure(np.arange(len(labels))), backtest.resampled(measure, seed)
    caught, lead = (Estimate(value, *intervals[key]) for key, value in values.items())
    return caught, lead
