"""A model: from a commit's features to a probability."""

from array import array
from collections.abc import Sequence
from math import exp
from typing import Any, NamedTuple

from jitpredict.history.feature_names import BUILD_SIZES, CODE_SIZES, NAMES
from jitpredict.scoring.model.checked_data import checked, field, items
from jitpredict.scoring.model.parts import PART_TYPES

BANDS = ("low", "elevated", "high")
ORIGINS = ("local", "shipped", "table")
"""Fitted to this repository; to other repositories only; to a table whose metrics are not the miner's."""
_MAX_PARTS, _MAX_FEATURES = 16, 5000


class Record(NamedTuple):
    """How the commits of one band turned out, among those that the model had not seen."""

    commits: int
    buggy: int


class Formula:
    """The part of a model that gives the probability."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.features = items(data, "features", str)
        self.intercept = field(data, "intercept", float)
        self._idle = None if data.get("idle") is None else field(data, "idle", float)
        """The probability of a change with nothing to score, if the parts were not fitted to those."""
        parts = items(data, "parts", dict)
        if len(parts) > _MAX_PARTS or len(self.features) > _MAX_FEATURES or not 0 <= (self._idle or 0) <= 1:
            raise ValueError("it has too many parts or features, or a probability outside 0 to 1")
        if unknown := {field(part, "type", str) for part in parts} - PART_TYPES.keys():
            raise ValueError(f"it has a part of the unknown type {min(unknown)[:20]!r}")
        self._parts = [PART_TYPES[part["type"]](part, len(self.features)) for part in parts]
        self._columns = [NAMES.index(name) for name in self.features if name in NAMES]
        self.sizes = (*CODE_SIZES, *(name for name in BUILD_SIZES if name in self.features))
        """The counts of lines that it can score. A model that did not learn from build files scores none."""
        self._size_columns = [NAMES.index(name) for name in self.sizes]

    def scored_lines(self, row: Sequence[float]) -> float:
        """The size of a change. 0 if it has nothing that this model scores."""
        return max(row[column] for column in self._size_columns)

    def _select(self, row: Sequence[float]) -> list[float]:
        """In single precision, as the trees were grown."""
        return array("f", [row[column] for column in self._columns]).tolist()

    def log_odds(self, values: Sequence[float]) -> float:
        """`values` are in the order of `features`."""
        return self.intercept + sum(part.log_odds(values) for part in self._parts)

    def probability(self, row: Sequence[float]) -> float:
        """`row` holds all of a commit's features, in the order of `NAMES`."""
        if self._idle is not None and not self.scored_lines(row):
            return self._idle
        probability = 1 / (1 + exp(-max(-30.0, min(30.0, self.log_odds(self._select(row))))))
        return max(probability, self._idle or 0.0)

    def attributions(self, row: Sequence[float]) -> dict[str, float]:
        """How far each feature moved the log-odds from those of a typical commit."""
        values, shares = self._select(row), [0.0] * len(self.features)
        for part in self._parts:
            part.attribute(values, shares)
        return dict(zip(self.features, shares, strict=True))


class Model(Formula):
    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.origin = field(data, "origin", str)
        if self.origin not in ORIGINS:
            raise ValueError("its origin is unknown")
        if self.origin != "table" and (unknown := set(self.features) - set(NAMES)):
            raise ValueError(f"it needs the unknown feature {min(unknown)[:40]!r}")
        cutoffs, records = field(data, "cutoffs", dict), field(data, "records", dict)
        self.buggy_from, self.high_from = field(cutoffs, "buggy", float), field(cutoffs, "high", float)
        self.records = {band: Record(*items(records, band, int)) for band in BANDS}
        self.quantiles = items(data, "quantiles", float)
        if len(self.quantiles) < 2 or self.quantiles != sorted(self.quantiles):
            raise ValueError("its quantiles are not in order")
        if not 0 <= self.buggy_from <= self.high_from <= 1:
            raise ValueError("its cut-offs are not in order")
        trained = field(data, "trained", dict)
        self.head = field(trained, "head", str)
        """The last commit of the repository that it was trained or ranked on; empty if there is none."""
        self.time = field(trained, "time", int)
        """That commit's date."""
        self.commits = field(trained, "commits", int)
        self.roots = items(data, "roots", str)
        """The first commits of the repositories behind a shipped model, so that none is tested on itself."""
        self.hotspots = {
            path: checked(why, str, "hotspots") for path, why in field(data, "hotspots", dict).items()
        }
        """Fault-prone files, each with the threshold that it exceeds most tellingly."""

    def band(self, probability: float) -> str:
        """By its own cut-offs. Commits are banded on a `scoring.scale.Scale`."""
        if probability < self.buggy_from:
            return "low"
        return "high" if probability >= self.high_from else "elevated"
