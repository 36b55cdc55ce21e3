"""Logistic regression with a prior and with signs that can be fixed, which scikit-learn's has not."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit


def fit_logistic(
    X: np.ndarray, y: np.ndarray, weights: ArrayLike, prior: ArrayLike, strength: ArrayLike, rising: ArrayLike
) -> np.ndarray:
    """A coefficient for each column, drawn towards `prior`; none below 0 where `rising` is set."""
    start = np.broadcast_to(np.asarray(prior, float), X.shape[1])

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        z, away = X @ coefficients, coefficients - start
        value = log_loss(z, y, weights) + np.sum(strength * away**2) / 2
        return value, X.T @ (weights * (expit(z) - y)) + strength * away

    bounds = [(0 if up else None, None) for up in np.broadcast_to(rising, X.shape[1])]
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x


def log_loss(log_odds: np.ndarray, y: np.ndarray, weights: ArrayLike) -> float:
    return float(np.sum(weights * (np.logaddexp(0, log_odds) - y * log_odds)))


def with_intercept(*columns: ArrayLike) -> np.ndarray:
    matrix = np.column_stack(columns)
    return np.column_stack([np.ones(len(matrix)), matrix])
