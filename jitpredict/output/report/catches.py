"""What reviewing the riskiest commits would have caught, and whether counting lines does as well."""

from typing import NamedTuple

import numpy as np

from jitpredict.evaluation.backtest import Backtest, Figures
from jitpredict.learning import rankings

MODEL = "default"
TITLES = {MODEL: "jitpredict", "code-la": "Code lines added", "la": "All lines added"}
SHARES = (0.05, 0.1, 0.2)
_CLEAR = 0.005
"""An interval that ends closer to zero than this may cross it with another seed."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Catch(NamedTuple):
    """The riskiest `share` of the tested commits."""

    share: float
    caught: dict[str, Estimate]
    """The share of all buggy commits that is among them, by each ranking."""
    rival: str
    """The baseline that caught more."""
    lead: Estimate
    """The model's share less the rival's."""

    @property
    def standing(self) -> str:
        return "ahead" if self.lead.low >= _CLEAR else "behind" if self.lead.high <= -_CLEAR else "level"

    @property
    def beats_chance(self) -> bool:
        return self.caught[MODEL].low > self.share


class _Paired(Backtest):
    """Each ranking and the model's lead over it, from the same resampled commits.

    Two rankings err on the same commits, so their own intervals can overlap although one is always ahead.
    """

    def figures(self, name: str, part: np.ndarray | None = None) -> Figures:
        rows = slice(None) if part is None else part
        labels = self.samples.labels[self.rows][rows]
        found: Figures = {}
        for share in SHARES:
            own, model = (
                rankings.caught(labels, self.predictions[n].scores[rows], share) for n in (name, MODEL)
            )
            found |= {f"caught {share}": own, f"lead {share}": model - own}
        return found


def catches(backtest: Backtest, seed: int) -> list[Catch]:
    paired, estimates = _Paired(**vars(backtest)), {}
    for name in TITLES:
        intervals = paired.intervals(name, seed)
        estimates[name] = {key: Estimate(x, *intervals[key]) for key, x in paired.figures(name).items()}

    def catch(share: float) -> Catch:
        caught = {name: estimates[name][f"caught {share}"] for name in TITLES}
        rival = max((name for name in TITLES if name != MODEL), key=caught.__getitem__)
        return Catch(share, caught, rival, estimates[rival][f"lead {share}"])

    return [catch(share) for share in SHARES]
