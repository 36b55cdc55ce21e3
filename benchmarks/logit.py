"""Fits the conditional logits of `szz` and `suspects`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jitpredict.labels.ranking import Features

_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 200, 2, 1e-3
"""A step's length is the most that it moves a score."""


class Choice(NamedTuple):
    """An example to learn from. It may have no right option."""

    features: list[Features]
    right: list[bool]
    weight: float = 1.0


def fit(
    choices: Sequence[Choice], penalty: float, prior: Mapping[str, float] | None = None
) -> dict[str, float]:
    """The likeliest weights. A ridge penalty on standardised features pulls them to the prior's, or to 0."""
    data = [choice for choice in choices if choice.features]
    names = list(data[0].features[0])
    table = np.array([[row[name] for name in names] for choice in data for row in choice.features], float)
    right = np.array([is_right / max(1, sum(choice.right)) for choice in data for is_right in choice.right])
    sizes = [len(choice.right) for choice in data]
    starts, weight = np.cumsum([0, *sizes[:-1]]), np.array([choice.weight for choice in data])
    # The constant is all but free of the penalty.
    scale = np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), 0.1)
    table /= scale
    centre = scale * [(prior or {}).get(name, 0) for name in names]
    best, row_weight = np.zeros(len(names)), np.repeat(weight, sizes)
    for _ in range(_MOST_STEPS):  # Newton's method. Short steps keep sparse features from overflowing.
        odds = np.exp(table @ best)
        chance = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        expected = table * chance[:, None]
        means = np.add.reduceat(expected, starts)
        curvature = (table.T * row_weight) @ expected - (means.T * weight) @ means
        slope = table.T @ (row_weight * (chance - right)) + penalty * (best - centre)
        step = np.linalg.solve(curvature + penalty * np.eye(len(best)), slope)
        length = np.abs(table @ step).max()
        best -= step / max(1, length / _LONGEST_STEP)
        if length < _CONVERGED:
            return {name: round(float(value), 2) for name, value in zip(names, best / scale, strict=True)}
    raise RuntimeError("the fit did not converge")
