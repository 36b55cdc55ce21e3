"""The backtest, reduced to what the page shows. No other figure on the page is a measure of accuracy."""

from typing import NamedTuple, Self

import numpy as np

from jitpredict.learning import rankings
from jitpredict.training.backtest import FEWEST_BUGGY, Backtest, Estimate, Figures, caught_and_lead, standing

MODEL = "default"
TITLES = {MODEL: "jitpredict", "code-la": "Code lines added", "la": "All lines added"}
SHARES = (0.05, 0.1, 0.2)
_MOST_STRETCHES, _SHORTEST_STRETCH = 16, 40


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
    if not backtest.named:
        return {}
    named = backtest.samples.named[backtest.rows]

    def estimate(scores: np.ndarray) -> Estimate:
        def measure(part: np.ndarray | slice) -> Figures:
            return {"caught": rankings.caught(named[part], scores[part], 0.1)}

        return Estimate(measure(slice(None))["caught"], *backtest.resampled(measure, seed)["caught"])

    return {name: estimate(backtest.predictions[name].scores) for name in TITLES}


class Group(NamedTuple):
    commits: int
    predicted: float
    observed: float


class Stretch(NamedTuple):
    """Consecutive commits, dated by the middle one."""

    time: int
    group: Group


class TrackRecord(NamedTuple):
    commits: int
    buggy: int
    first: int
    last: int
    periods: int
    catches: list[Catch]
    calibration: list[Group]
    calibration_error: float
    predicted: float
    """The mean risk."""
    stretches: list[Stretch]
    fitness: list[float]
    notes: list[str]
    named: int
    """How many of the tested commits a later message names as at fault, or reverts."""
    named_caught: dict[str, Estimate]

    @classmethod
    def of(cls, backtest: Backtest, seed: int) -> Self:
        samples, rows = backtest.samples, backtest.rows
        labels, times = samples.labels[rows], samples.clock[samples.landed[rows]].tolist()
        risks = backtest.predictions[MODEL].risks
        count = min(_MOST_STRETCHES, max(1, len(rows) // _SHORTEST_STRETCH))
        stretches = [
            Stretch(times[part[len(part) // 2]], Group(len(part), risks[part].mean(), labels[part].mean()))
            for part in np.array_split(np.arange(len(rows)), count)
        ]
        return cls(
            commits=len(rows),
            buggy=int(labels.sum()),
            first=times[0],
            last=times[-1],
            periods=len(backtest.bounds) - 1,
            catches=catches(backtest, seed),
            calibration=[Group(*group) for group in rankings.calibration(labels, risks)],
            calibration_error=rankings.calibration_error(labels, risks),
            predicted=float(risks.mean()),
            stretches=stretches,
            fitness=backtest.fitness,
            notes=backtest.notes,
            named=backtest.named,
            named_caught=named_catches(backtest, seed),
        )

    @property
    def tenth(self) -> Catch:
        """The page's answer rests on the riskiest tenth, which is about what the gate stops."""
        return self.catches[1]

    @property
    def answer(self) -> str:
        """The page's opening: "thin", "chance", or how the model stands against counting lines."""
        if self.buggy < FEWEST_BUGGY:
            return "thin"
        standing = self.tenth.standing
        return standing if self.tenth.beats_chance or standing == "behind" else "chance"

    def hit_rate(self, catch: Catch) -> float:
        """The share of the model's picks that were buggy."""
        return catch.caught[MODEL].value * self.buggy / (catch.share * self.commits)
