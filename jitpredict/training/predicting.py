"""The hook's scorer, run over many rows."""

import numpy as np

from jitpredict.scoring.model.model import Formula
from jitpredict.scoring.model.parts import FLOOR


def probabilities(formula: Formula, features: np.ndarray) -> np.ndarray:
    return np.array([formula.probability(row) for row in features.tolist()], float)


def vote_log_odds(votes: np.ndarray) -> np.ndarray:
    """`model.parts.logit` for arrays."""
    return np.log((votes + FLOOR) / (1 - votes + FLOOR))
