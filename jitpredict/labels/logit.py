"""A conditional logit: the chance that each of several options is the right one, or that none is."""

from collections.abc import Mapping, Sequence
from math import exp
from typing import NamedTuple

Features = dict[str, float]
_HIGHEST_SCORE = 50


class Choice(NamedTuple):
    """An example to learn from. It may have no right option."""

    features: list[Features]
    right: list[bool]
    weight: float = 1.0


def probabilities(weights: Mapping[str, float], options: Sequence[Features]) -> list[float]:
    """What they leave of 1 is the chance that none is right."""
    scores = (sum(weights[name] * value for name, value in option.items()) for option in options)
    odds = [exp(min(_HIGHEST_SCORE, score)) for score in scores]
    total = 1 + sum(odds)
    return [each / total for each in odds]


def fit(
    choices: Sequence[Choice], penalty: float, prior: Mapping[str, float] | None = None
) -> dict[str, float]:
    """The likeliest weights. A ridge penalty on standardised features pulls them to the prior's, or to 0."""
    import numpy as np  # Too slow an import for ranking alone.
    from scipy.optimize import minimize

    data = [choice for choice in choices if choice.features]
    names = list(data[0].features[0])
    table = np.array([[row[name] for name in names] for choice in data for row in choice.features], float)
    right = np.array([is_right / max(1, sum(choice.right)) for choice in data for is_right in choice.right])
    group = np.repeat(np.arange(len(data)), [len(choice.right) for choice in data])
    weight = np.array([choice.weight for choice in data])
    spread = table.std(axis=0)
    scale = np.where(spread > 0, spread, 0.1)  # The constant is all but free of the penalty.
    table /= scale
    centre = scale * [(prior or {}).get(name, 0) for name in names]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        odds = np.exp(np.minimum(scores, _HIGHEST_SCORE))
        totals = 1 + np.bincount(group, odds)
        away = weights - centre
        value = weight @ np.log(totals) - (weight[group] * right) @ scores + penalty * away @ away / 2
        return value, table.T @ (weight[group] * (odds / totals[group] - right)) + penalty * away

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / scale
    return {name: round(float(value), 2) for name, value in zip(names, best, strict=True)}
