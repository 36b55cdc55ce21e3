"""A model's risks for many rows: how they are spread, and where the verdict and the bands begin."""

from typing import Any

import numpy as np

from jitpredict.scoring.model.model import BANDS, Formula, Model
from jitpredict.scoring.model.parts import FLOOR

HIGH_SHARE = 0.1
LEAST_BUGGY, LEAST_HIGH = 0.05, 0.4
"""However safe a project's commits are, a risk below these is not called buggy, or high.

A pull request holds more code than a commit: with a lower floor, the gate fails more than one in ten.
"""
NO_RECORDS = {band: [0, 0] for band in BANDS}


def probabilities(formula: Formula, features: np.ndarray) -> np.ndarray:
    return np.array([formula.probability(row) for row in features.tolist()], float)


def vote_log_odds(votes: np.ndarray) -> np.ndarray:
    """`model.parts.logit` for arrays."""
    return np.log((votes + FLOOR) / (1 - votes + FLOOR))


def cutoffs(probabilities: np.ndarray) -> dict[str, float]:
    """`buggy` has the best balance that calibrated probabilities lead one to expect.

    That needs no labels, and moves far less from one training to the next than the best on observed labels.
    """
    risks = np.sort(probabilities)[::-1]
    detected, alarmed = np.cumsum(risks) / risks.sum(), np.cumsum(1 - risks) / (1 - risks).sum()
    buggy = max(float(risks[np.argmin((1 - detected) ** 2 + alarmed**2)]), LEAST_BUGGY)
    return {"buggy": buggy, "high": max(float(np.quantile(risks, 1 - HIGH_SHARE)), LEAST_HIGH, buggy)}


def quantiles(probabilities: np.ndarray) -> list[float]:
    return np.quantile(probabilities, np.linspace(0, 1, 101)).round(6).tolist()


def spread(probabilities: np.ndarray) -> dict[str, Any]:
    return {"cutoffs": cutoffs(probabilities), "quantiles": quantiles(probabilities)}


def records(model: Model, probabilities: np.ndarray, labels: np.ndarray) -> dict[str, list[int]]:
    bands = np.array([model.band(probability) for probability in probabilities])
    return {band: [int((bands == band).sum()), int(labels[bands == band].sum())] for band in BANDS}
