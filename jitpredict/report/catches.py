"""What reviewing the riskiest commits would have caught, and whether counting lines does as well."""

from typing import NamedTuple

import numpy as np

from jitpredict.learning import rankings
from jitpredict.training.backtest import Backtest, Figures
from jitpredict.training.lead import Estimate, caught_and_lead, standing

MODEL = "default"
TITLES = {MODEL: "jitpredict", "code-la": "Code lines added", "la": "All lines added"}
SHARES = (0.05, 0.1, 0.2)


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
        return standing(self.lead)

    @property
    def beats_chance(self) -> bool:
        return self.caught[MODEL].low > self.share


def catches(backtest: Backtest, seed: int) -> list[Catch]:
    def catch(share: float) -> Catch:
        found = {name: caught_and_lead(backtest, MODEL, name, share, seed) for name in TITLES}
        caught = {name: pair[0] for name, pair in found.items()}
        rival = max((name for name in TITLES if name != MODEL), key=caught.__getitem__)
        return Catch(share, caught, rival, found[rival][1])

    return [catch(share) for share in SHARES]


def named_catches(backtest: Backtest, seed: int) -> dict[str, Estimate]:
    """The share of the named causes in the riskiest tenth, by each ranking. Empty if there are none."""
    named = backtest.samples.named[backtest.rows]

    def estimate(scores: np.ndarray) -> Estimate:
        def measure(part: np.ndarray | slice) -> Figures:
            return {"caught": rankings.caught(named[part], scores[part], 0.1)}

        return Estimate(measure(slice(None))["caught"], *backtest.resampled(measure, seed)["caught"])

    return {name: estimate(backtest.predictions[name].scores) for name in (TITLES if backtest.named else ())}
