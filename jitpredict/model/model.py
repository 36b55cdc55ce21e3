"""A model: from a commit's features to a probability, a percentile and a band."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from math import exp
from typing import Any, NamedTuple

from jitpredict.features.names import NAMES
from jitpredict.model.parts import PART_TYPES, Part
from jitpredict.model.plain import field, items

BANDS = ("low", "elevated", "high")
ORIGINS = ("local", "shipped", "table")
"""Fitted to this repository; to other repositories only; to a table whose metrics are not the miner's."""
_MAX_PARTS, _MAX_FEATURES = 16, 4096


class Record(NamedTuple):
    """How the commits of one band turned out, among those that the model had not seen."""

    commits: int
    buggy: int


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.origin = field(data, "origin", str)
        self.features = items(data, "features", str)
        self.intercept = field(data, "intercept", float)
        parts = items(data, "parts", dict)
        if self.origin not in ORIGINS or len(parts) > _MAX_PARTS or len(self.features) > _MAX_FEATURES:
            raise ValueError("its origin is unknown, or it has too many parts or features")
        if unknown := {field(part, "type", str) for part in parts} - PART_TYPES.keys():
            raise ValueError(f"it has a part of the unknown type {min(unknown)!r}")
        self._parts: list[Part] = [PART_TYPES[part["type"]](part, len(self.features)) for part in parts]
        cutoffs, records = field(data, "cutoffs", dict), field(data, "records", dict)
        self.buggy_from, self.high_from = field(cutoffs, "buggy", float), field(cutoffs, "high", float)
        self.records = {band: Record(*items(records, band, int)) for band in BANDS}
        self.quantiles = items(data, "quantiles", float)
        if len(self.quantiles) < 2 or self.quantiles != sorted(self.quantiles):
            raise ValueError("its quantiles are not in order")
        trained = field(data, "trained", dict)
        self.head = field(trained, "head", str)
        """The last commit of the repository that it was trained or ranked on; empty if there is none."""
        self.time = field(trained, "time", int)
        """That commit's date."""
        self.commits = field(trained, "commits", int)
        if self.origin != "table" and (unknown := set(self.features) - set(NAMES)):
            raise ValueError(f"it needs the unknown feature {min(unknown)!r}")
        self._columns = [NAMES.index(name) for name in self.features if name in NAMES]

    def select(self, row: Sequence[float]) -> Sequence[float]:
        """The model's features out of a stored row, in single precision as the trees were grown."""
        return array("f", [row[column] for column in self._columns]).tolist()

    def probability(self, values: Sequence[float], tokens: Sequence[int] = ()) -> float:
        log_odds = self.intercept + sum(part.log_odds(values, tokens) for part in self._parts)
        return 1 / (1 + exp(-max(-30.0, min(30.0, log_odds))))

    def attributions(self, values: Sequence[float]) -> dict[str, float]:
        """How far each feature moved the log-odds from those of a typical commit."""
        shares = [0.0] * len(self.features)
        for part in self._parts:
            part.attribute(values, shares)
        return dict(zip(self.features, shares, strict=True))

    def percentile(self, probability: float) -> float:
        """The share of commits, in percent, that are less risky."""
        points = self.quantiles
        above = bisect_left(points, probability)
        if above in (0, len(points)):
            return 100.0 if above else 0.0
        low, high = points[above - 1], points[above]
        return 100 * (above - 1 + (probability - low) / (high - low)) / (len(points) - 1)

    def band(self, probability: float) -> str:
        if probability < self.buggy_from:
            return "low"
        return "high" if probability >= self.high_from else "elevated"
