"""Monotonic gradient boosting from plain trees, since scikit-learn's own keeps its trees private."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.tree import DecisionTreeRegressor

RATE = 0.06
_TREES, _LEAVES, _ROW_SHARE, _LARGEST_STEP = 150, 12, 0.5, 64


def boost(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, monotonic_cst: ArrayLike, seed: int
) -> tuple[float, list[DecisionTreeRegressor]]:
    """The log-odds are the number returned, plus `RATE` times the sum of the trees."""
    state = np.random.RandomState(seed)
    start = float(logit(np.average(y, weights=weights)))
    log_odds, trees = np.full(len(y), start), []
    for _ in range(_TREES):
        rows = np.flatnonzero(state.random_sample(len(y)) < _ROW_SHARE)
        risk = expit(log_odds[rows])
        curvature = np.maximum(risk * (1 - risk), np.abs(y[rows] - risk) / _LARGEST_STEP)
        tree = DecisionTreeRegressor(
            max_leaf_nodes=_LEAVES,
            min_samples_leaf=60,
            max_features=0.3,
            monotonic_cst=monotonic_cst,
            random_state=state,
        )
        trees.append(tree.fit(X[rows], (y[rows] - risk) / curvature, weights[rows] * curvature))
        log_odds += RATE * tree.predict(X)
    return start, trees
