"""How much a repository's own trees count beside the shipped model, and the calibration of their sum."""

from typing import NamedTuple

import numpy as np

from jitpredict.learning.logistic import fit_logistic, with_intercept

USUAL_SHARE, LEAST_SHARE = 0.4, 1 / 3
_SHARE_STRENGTH = np.array([1.0, 30.0, 30.0])
"""How firmly the intercept and the two weights are held to their start, against the evidence of the folds."""
_BLEND_STRENGTH, _ALONE_STRENGTH = np.array([150.0, 60.0]), np.array([1.0, 10.0])
"""The same for the intercept and the slope of a calibration."""


class Blend(NamedTuple):
    """Log-odds are the intercept plus the weighted log-odds of the trees and of the shipped model."""

    intercept: float
    trees: float
    shipped: float

    @property
    def share(self) -> float:
        """The trees' part of the whole weight."""
        return self.trees / (self.trees + self.shipped) if self.shipped else 1.0


def trees_alone(trees: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Blend:
    """`trees` holds their log-odds for commits that they did not grow on."""
    intercept, slope = fit_logistic(with_intercept(trees), labels, weights, [0, 1], _ALONE_STRENGTH, [0, 1])
    return Blend(float(intercept), float(slope), 0.0)


def fit_blend(trees: np.ndarray, shipped: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Blend:
    """One history's labels are few and noisy, so only strong evidence moves the share from the usual one."""
    start = [0, USUAL_SHARE, 1 - USUAL_SHARE]
    columns = with_intercept(trees, shipped)
    _, own, other = fit_logistic(columns, labels, weights, start, _SHARE_STRENGTH, [0, 1, 1])
    share = max(own / (own + other), LEAST_SHARE) if own else LEAST_SHARE
    mixed = with_intercept(share * trees + (1 - share) * shipped)
    intercept, slope = fit_logistic(mixed, labels, weights, [0, 1], _BLEND_STRENGTH, [0, 1])
    return Blend(float(intercept), float(slope * share), float(slope * (1 - share)))
