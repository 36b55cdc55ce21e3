"""The classifier that ranks and flags files."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import ExtraTreesClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, QuantileTransformer, StandardScaler

from jitpredict.learning.thresholds import FaultClassifier

_QUANTILES = 100


@dataclass(eq=False, repr=False)
class FileClassifier(FaultClassifier):
    """The mean of two forests of extremely randomised trees and a logistic regression.

    A file is flagged when its `risk` is above the share of faulty files in training, the cut-off that
    weighs both classes alike. `predict_proba` is the risk rescaled so that this cut-off lies at 0.5.
    `smoothing` multiplies the smallest leaf of the trees and the penalty of the regression.
    """

    n_estimators: int = 150
    random_state: Any = 0
    smoothing: int = 1

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        metrics, faulty = self._training_data(X, y)
        # Metrics are heavy-tailed: on raw values, random cut points would mostly fall among a few outliers.
        ranks = QuantileTransformer(n_quantiles=min(_QUANTILES, len(faulty)), random_state=self.random_state)
        shared = {"n_estimators": self.n_estimators, "random_state": self.random_state}
        deep = ExtraTreesClassifier(min_samples_leaf=self.smoothing, **shared)
        smooth = ExtraTreesClassifier(min_samples_leaf=2 * self.smoothing, max_features=0.33, **shared)
        linear = LogisticRegression(C=0.3 / self.smoothing, max_iter=1000)
        members = [
            ("deep", make_pipeline(ranks, deep)),
            ("smooth", make_pipeline(ranks, smooth)),
            ("linear", make_pipeline(FunctionTransformer(np.arcsinh), StandardScaler(), linear)),
        ]
        self.ensemble_ = VotingClassifier(members, voting="soft").fit(metrics, faulty)
        return self

    def risk(self, X: ArrayLike) -> np.ndarray:
        """The chance that each file is faulty."""
        metrics = self._metrics(X)
        return self.ensemble_.predict_proba(metrics)[:, 1]

    def _chances(self, X: ArrayLike) -> np.ndarray:
        risk = self.risk(X)
        weighted = np.column_stack([(1 - risk) / (1 - self.base_rate_), risk / self.base_rate_])
        return weighted / weighted.sum(axis=1, keepdims=True)


def file_classifier(random_state: int | None = 0) -> FileClassifier:
    """The default classifier for files, unfitted."""
    return FileClassifier(random_state=random_state)
