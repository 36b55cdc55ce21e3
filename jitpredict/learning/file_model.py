"""The classifier that ranks and flags files."""

from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.base import BaseEstimator


def file_classifier(random_state: int | None = 0) -> BaseEstimator:
    """An unfitted classifier whose `predict` weighs a missed faulty file and a false alarm by class size."""
    return BalancedRandomForestClassifier(200, min_samples_leaf=2, random_state=random_state)
