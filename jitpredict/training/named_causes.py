"""What sets apart the commits that projects blame by name, or revert."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from jitpredict.learning.logistic import fit_logistic

FEWEST_NAMED = 100
_FULL_WEIGHT_NAMED = 150
"""A repository counts as no more than this many named causes."""
_STRETCHES, _RIDGE = 4, 20.0


def named_slopes(X: np.ndarray, named: Sequence[np.ndarray], rising: ArrayLike) -> np.ndarray:
    """A logistic slope for each column. `named` labels the rows, repository by repository, in time order.

    Naming is a habit that projects have or lack, and take up at some time. So each stretch of a history
    keeps its own rate, and only differences between the commits of one stretch teach anything.
    """
    rates, weights = [], []
    for labels in named:
        weights.append(np.full(len(labels), min(1, _FULL_WEIGHT_NAMED / max(1, labels.sum()))))
        rates += [
            np.full(len(part), part.sum() / max(1, len(part))) for part in np.array_split(labels, _STRETCHES)
        ]
    y, rate, weight = map(np.concatenate, (named, rates, weights))
    stretch = np.repeat(np.arange(len(rates)), [len(each) for each in rates])
    means = np.column_stack([np.bincount(stretch, column)[stretch] for column in X.T])
    within = X - means / np.bincount(stretch)[stretch, None]
    rows = (rate > 0) & (rate < 1)
    columns = np.column_stack([np.ones(rows.sum()), logit(rate[rows]), within[rows]])
    prior = [0, 1] + [0] * X.shape[1]
    return fit_logistic(columns, y[rows], weight[rows], prior, _RIDGE, np.r_[0, 0, rising])[2:]
