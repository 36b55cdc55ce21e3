"""How much a repository's own trees count beside the shipped model, and the calibration of their sum."""

from typing import NamedTuple

import numpy as np

from jitpredict.learning.logistic import fit_logistic, with_intercept

LEAST_SHARE = 1 / 3
_SHARE_STRENGTH = np.array([1.0, 30.0, 30.0])
"""How firmly the intercept and the two weights are held to their start, against the evidence of the folds."""
_BLEND_STRENGTH, _ALONE_STRENGTH = np.array([150.0, 60.0]), np.array([1.0, 10.0])
"""The same for the intercept and the slope of a calibration."""
_LEAST_SPREAD = 0.1


class Blend(NamedTuple):
    """A calibrated mean of two log-odds: the trees' with their `share`, the shipped model's with the rest."""

    intercept: float
    slope: float
    share: float

    @property
    def trees(self) -> float:
        return self.slope * self.share

    @property
    def shipped(self) -> float:
        return self.slope * (1 - self.share)


def trees_alone(trees: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Blend:
    """`trees` holds their log-odds for commits that they did not grow on."""
    intercept, slope = fit_logistic(with_intercept(trees), labels, weights, [0, 1], _ALONE_STRENGTH, [0, 1])
    return Blend(float(intercept), float(slope), share=1.0)


def fit_blend(trees: np.ndarray, shipped: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Blend:
    """One history's labels are few and noisy, so the calibration starts from the shipped model's risks."""
    share = _share(trees, shipped, labels, weights)
    mixed = share * trees + (1 - share) * shipped
    stretch = max(shipped.std(), _LEAST_SPREAD) / max(mixed.std(), _LEAST_SPREAD)
    as_shipped = [shipped.mean() - stretch * mixed.mean(), stretch]
    intercept, slope = fit_logistic(
        with_intercept(mixed), labels, weights, as_shipped, _BLEND_STRENGTH, [0, 1]
    )
    return Blend(float(intercept), float(slope), share)


def _share(trees: np.ndarray, shipped: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    start = [0, LEAST_SHARE, 1 - LEAST_SHARE]
    columns = with_intercept(trees, shipped)
    _, own, other = fit_logistic(columns, labels, weights, start, _SHARE_STRENGTH, [0, 1, 1])
    return max(float(own / (own + other)), LEAST_SHARE) if own else LEAST_SHARE
