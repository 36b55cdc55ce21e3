"""The parts that a model adds up. Each gives log-odds, and can say which features they came from."""

from collections.abc import Sequence
from math import log, log1p
from operator import add
from typing import Any

from jitpredict.scoring.model.checked_data import decode, field, items

MAX_NODES = 500_000
FLOOR = 0.002
"""Bagged trees can vote exactly 0 or 1; this keeps the log-odds finite."""


def logit(probability: float) -> float:
    return log((probability + FLOOR) / (1 - probability + FLOOR))


class Trees:
    """Boosted trees, whose values add up to log-odds, or bagged ones, whose values average to a probability.

    Nodes are in pre-order: the left child is next, the right one `skip` further on, and a leaf has `skip` 0.
    So a walk only moves forward, and no file can make it loop.
    """

    def __init__(self, data: Any, features: int) -> None:
        self._bagged = data["type"] == "bagged"
        self._weight = field(data, "weight", float)
        self._feature, self._skip = decode(data, "feature", "H"), decode(data, "skip", "H")
        self._threshold, self._value = decode(data, "threshold", "f"), decode(data, "value", "f")
        self._roots, count = [], 0
        if len(self._skip) > MAX_NODES:
            raise ValueError(f"it has more than {MAX_NODES:,} nodes")
        for size in items(data, "sizes", int):
            if size < 1 or max(map(add, range(size), self._skip[count : count + size]), default=size) >= size:
                raise ValueError("a tree points outside itself")
            self._roots.append(count)
            count += size
        lengths = {len(self._feature), len(self._skip), len(self._threshold), len(self._value)}
        if not count or lengths != {count} or max(self._feature) >= features:
            raise ValueError("its trees are incomplete")
        if self._bagged and not 0 <= min(self._value) <= max(self._value) <= 1:
            raise ValueError("a tree holds a probability outside 0 to 1")

    def total(self, values: Sequence[float]) -> float:
        feature, skip, threshold, value = self._feature, self._skip, self._threshold, self._value
        total = 0.0
        for node in self._roots:
            while step := skip[node]:
                node += 1 if values[feature[node]] <= threshold[node] else step
            total += value[node]
        return total

    def _scaled(self, total: float) -> float:
        return self._weight * (logit(total / len(self._roots)) if self._bagged else total)

    def log_odds(self, values: Sequence[float]) -> float:
        return self._scaled(self.total(values))

    def attribute(self, values: Sequence[float], shares: list[float]) -> None:
        """Each split is credited with how far it moved the value on the way to the leaf."""
        feature, skip, threshold, value = self._feature, self._skip, self._threshold, self._value
        moves, start = [0.0] * len(shares), 0.0
        for node in self._roots:
            start += value[node]
            while step := skip[node]:
                child = node + (1 if values[feature[node]] <= threshold[node] else step)
                moves[feature[node]] += value[child] - value[node]
                node = child
        if abs(moved := sum(moves)) > 1e-9:
            scale = (self._scaled(start + moved) - self._scaled(start)) / moved
            for index, move in enumerate(moves):
                shares[index] += move * scale


class Linear:
    """Weights on log(1 + feature), measured from a typical commit."""

    def __init__(self, data: Any, features: int) -> None:
        self._weight = field(data, "weight", float)
        self._slopes, self._centres = items(data, "slopes", float), items(data, "centres", float)
        if len(self._slopes) != features or len(self._centres) != features:
            raise ValueError("a linear part does not match the features")

    def _terms(self, values: Sequence[float]) -> list[float]:
        return [
            self._weight * slope * (log1p(value if value > 0 else 0) - centre)
            for slope, centre, value in zip(self._slopes, self._centres, values, strict=True)
        ]

    def log_odds(self, values: Sequence[float]) -> float:
        return sum(self._terms(values))

    def attribute(self, values: Sequence[float], shares: list[float]) -> None:
        shares[:] = map(add, shares, self._terms(values))


Part = Trees | Linear
PART_TYPES: dict[str, type[Part]] = {"bagged": Trees, "boosted": Trees, "linear": Linear}
