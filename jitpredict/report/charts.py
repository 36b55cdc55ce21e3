"""Where a chart's marks go, in percent of its box, so that it fits any width and its text keeps its size."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from jitpredict.history.experience import DAY
from jitpredict.report.record import Group, TrackRecord
from jitpredict.wording import day

_MOST_STEPS = 5
_LONG = 120 * DAY


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def place(self, value: float) -> float:
        return 100 * (value - self.low) / (self.high - self.low) if self.high > self.low else 50.0


class Point(NamedTuple):
    x: float
    y: float
    tip: str = ""
    radius: float = 3.5


class Series(NamedTuple):
    title: str
    style: str
    points: list[Point]
    joined: bool = True


class Chart(NamedTuple):
    x: Axis
    y: Axis
    series: list[Series]


def _axis(low: float, high: float, label: Callable[[float], str], finest: float = 0.01) -> Axis:
    """From one round number to another."""
    steps = (finest * digit * 10**power for power in range(9) for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= step * _MOST_STEPS)
    first = math.floor(low / step)
    ticks = [number * step for number in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]
    return Axis(ticks[0], ticks[-1], [(tick, label(tick)) for tick in ticks])


def _shares(groups: Sequence[Group]) -> Axis:
    return _axis(0, max(max(group.predicted, group.observed) for group in groups), "{:.0%}".format)


def _tip(group: Group) -> str:
    return f"{group.commits:,} commits: {group.predicted:.0%} predicted, {group.observed:.0%} needed a fix"


def calibration(record: TrackRecord) -> Chart:
    groups = record.calibration
    axis, most = _shares(groups), max(group.commits for group in groups)
    dots = [Point(g.predicted, g.observed, _tip(g), 3 + 9 * math.sqrt(g.commits / most)) for g in groups]
    ideal = Series("Exactly as predicted", "guide", [Point(0, 0), Point(axis.high, axis.high)])
    return Chart(axis, axis, [ideal, Series("Commits of similar risk", "model", dots, joined=False)])


def over_time(record: TrackRecord) -> Chart:
    first, last = record.first, record.last
    dates = [first + (last - first) * third / 3 for third in range(4)]
    ticks = {day(date)[: 7 if last - first > _LONG else 10]: date for date in dates}
    tipped = [(at, group, f"Around {day(at)}, {_tip(group)}") for at, group in record.stretches]
    return Chart(
        Axis(first, last, [(date, label) for label, date in ticks.items()]),
        _shares([group for _, group in record.stretches]),
        [
            Series("Needed a fix", "seen", [Point(at, g.observed, tip) for at, g, tip in tipped]),
            Series("Predicted risk", "model", [Point(at, g.predicted, tip) for at, g, tip in tipped]),
        ],
    )


def search(record: TrackRecord) -> Chart:
    fitness = record.fitness
    tried = [Point(n, value, f"Setting {n}: {value:.3f}") for n, value in enumerate(fitness, 1)]
    best = [Point(n, value) for n, value in enumerate(accumulate(fitness, max), 1)]
    return Chart(
        _axis(1, len(fitness), "{:.0f}".format, finest=1),
        _axis(min(fitness), max(fitness), "{:.2f}".format),
        [Series("Best so far", "model", best), Series("Each setting tried", "plain", tried, joined=False)],
    )
