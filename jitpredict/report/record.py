"""The backtest, reduced to what the page shows. No other figure on the page is a measure of accuracy."""

from typing import NamedTuple, Self

import numpy as np

from jitpredict.learning import rankings
from jitpredict.report.catches import MODEL, Catch, catches, named_catches
from jitpredict.training.backtest import Backtest
from jitpredict.training.lead import FEWEST_BUGGY, Estimate

_MOST_STRETCHES, _SHORTEST_STRETCH = 16, 40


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
