"""Optional steps before a classifier. As parts of its pipeline, they learn from training rows only."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from jitpredict.learning import measures

MODEL_STEP = "model"
_COLLINEAR = 0.9
_NEIGHBOURS = 5


class _ClipOutliers(TransformerMixin, BaseEstimator):
    """Holds each column between its 1st and 99th percentiles."""

    def fit(self, X: NDArray[Any], y: object = None) -> Self:
        self.limits_ = np.percentile(X, [1, 99], axis=0)
        return self

    def transform(self, X: NDArray[Any]) -> NDArray[Any]:
        return np.clip(np.asarray(X), self.limits_[0], self.limits_[1])


class _Selector(TransformerMixin, BaseEstimator):
    kept_: list[int]

    def transform(self, X: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(X)[:, self.kept_]


class _DropCollinear(_Selector):
    """Drops each column that ranks rows almost as an earlier, kept one does."""

    def fit(self, X: NDArray[Any], y: object = None) -> Self:
        alike = np.abs(measures.correlations(rankdata(X, axis=0))) > _COLLINEAR
        self.kept_ = []
        for column in range(len(alike)):
            if not alike[column, self.kept_].any():
                self.kept_.append(column)
        return self


class _KeepBetterHalf(_Selector):
    """Keeps the half of the columns that, each alone, best separate the classes."""

    def fit(self, X: NDArray[Any], y: NDArray[Any]) -> Self:
        separation = [abs(measures.auc(y, column) - 0.5) for column in np.asarray(X).T]
        self.kept_ = sorted(np.argsort(separation)[len(separation) // 2 :])
        return self


STEPS: dict[str, Callable[[], BaseEstimator]] = {
    "outliers": _ClipOutliers,
    "log": lambda: FunctionTransformer(np.arcsinh),
    "standardize": StandardScaler,
    "collinear": _DropCollinear,
    "select": _KeepBetterHalf,
}


def resample(X: NDArray[Any], y: NDArray[Any], ratio: int, seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Every clean row, and `ratio` buggy rows for each 100 of them: made by SMOTE, or thinned out."""
    from imblearn.over_sampling import SMOTE, RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler

    clean, buggy = np.bincount(y)
    wanted = {1: max(1, round(clean * ratio / 100))}
    if wanted[1] <= buggy:
        sampler = RandomUnderSampler(sampling_strategy=wanted, random_state=seed)
    elif buggy > _NEIGHBOURS:
        sampler = SMOTE(sampling_strategy=wanted, k_neighbors=_NEIGHBOURS, random_state=seed)
    else:
        sampler = RandomOverSampler(sampling_strategy=wanted, random_state=seed)
    return sampler.fit_resample(X, y)


def prepared(model: BaseEstimator, steps: Sequence[str], ratio: int | None, seed: int) -> BaseEstimator:
    """The model behind the named steps, in the order of `STEPS`, and the change of class ratio."""
    from imblearn import FunctionSampler, pipeline  # A slow import, which `train` and `report` do not need.

    before = [(name, make()) for name, make in STEPS.items() if name in steps]
    if ratio is not None:
        before.append(("ratio", FunctionSampler(func=resample, kw_args={"ratio": ratio, "seed": seed})))
    return pipeline.Pipeline([*before, (MODEL_STEP, model)]) if before else model
