"""The threshold classifiers of Mohović, Mauša and Galinac Grbac (2018)."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit
from scipy.stats import fisher_exact, norm
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import BernoulliNB
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from statsmodels.discrete.discrete_model import Logit

from jitpredict.learning.targets import clean_first, faulty_class, likeliest

# The paper trains on nine folds: seven give the thresholds, two the conditional probabilities.
_PARTS, _VALIDATION_PARTS = 9, 2


class FaultClassifier(ClassifierMixin, BaseEstimator):
    """What the file classifiers share. `clean_first` says which of the two classes is the faulty one."""

    def predict(self, X: ArrayLike) -> np.ndarray:
        chances = self.predict_proba(X)
        return likeliest(self.classes_, chances)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """In the order of `classes_`."""
        return self._chances(X)[:, clean_first(self.classes_)]

    def _chances(self, X: ArrayLike) -> np.ndarray:
        """Of being clean, and of being faulty."""
        raise NotImplementedError

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        metrics, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) == 1:
            raise ValueError("The labels hold one class; learning needs both clean and faulty rows.")
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported. Turn defect counts into 0 and 1.")
        faulty = labels == faulty_class(self.classes_)
        self.base_rate_ = float(faulty.mean())
        return metrics, faulty

    def _metrics(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=float)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class _ThresholdClassifier(FaultClassifier):
    """`thresholds_` holds one value per metric, NaN where the metric has no significant threshold."""

    significance: float

    def named_thresholds(self) -> dict[str, float]:
        """The significant thresholds by column name (x0, x1, ... when fitted on an array)."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        pairs = zip(names, self.thresholds_.tolist(), strict=True)
        return {name: threshold for name, threshold in pairs if not np.isnan(threshold)}

    def exceeded(self, X: ArrayLike) -> np.ndarray:
        """For each row and metric, whether the value is above the metric's threshold."""
        return self._metrics(X) > self.thresholds_

    def _chances(self, X: ArrayLike) -> np.ndarray:
        votes = self.exceeded(X)[:, self._kept]
        # With no threshold at all, nothing is known beyond the share of faulty rows.
        risk = self._risk(votes) if votes.size else np.full(len(votes), self.base_rate_)
        return np.column_stack([1 - risk, risk])

    def _risk(self, votes: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @property
    def _kept(self) -> np.ndarray:
        return ~np.isnan(self.thresholds_)

    def _derive(self, metrics: np.ndarray, faulty: np.ndarray) -> None:
        self.thresholds_ = np.array([varl(values, faulty, self.significance) for values in metrics.T])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # By design only metrics whose risk rises count; in scikit-learn's test data it falls.
        tags.classifier_tags.poor_score = True
        return tags


@dataclass(eq=False, repr=False)
class ThresholdVoting(_ThresholdClassifier):
    """Faulty when more than half of the significant metrics exceed their thresholds.

    `predict_proba` gives the share of the votes.
    """

    significance: float = 0.05

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._derive(*self._training_data(X, y))
        return self

    def _risk(self, votes: np.ndarray) -> np.ndarray:
        return votes.mean(axis=1)


@dataclass(eq=False, repr=False)
class ThresholdNaiveBayes(_ThresholdClassifier):
    """Naive Bayes over which thresholds a row exceeds. `random_state` seeds the paper's 7/2 split."""

    significance: float = 0.05
    random_state: Any = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        metrics, faulty = self._training_data(X, y)
        training = validation = np.arange(len(faulty))
        # With too few rows of a class to put one in each part, all rows serve both steps.
        if np.bincount(faulty).min() >= _PARTS:
            training, validation = train_test_split(
                training,
                test_size=_VALIDATION_PARTS / _PARTS,
                stratify=faulty,
                random_state=self.random_state,
            )
        self._derive(metrics[training], faulty[training])
        if self._kept.any():
            votes = (metrics[validation] > self.thresholds_)[:, self._kept]
            # Add-one smoothing: a count of zero would let one metric overrule all the others.
            self.bayes_ = BernoulliNB(alpha=1).fit(votes, faulty[validation])
        return self

    def _risk(self, votes: np.ndarray) -> np.ndarray:
        return self.bayes_.predict_proba(votes)[:, 1]


def varl(values: np.ndarray, faulty: np.ndarray, significance: float = 0.05) -> float:
    """The threshold of one metric, or NaN unless risk rises with it significantly (one-tailed).

    This is Bender's Value of an Acceptable Risk Level. The base probability is the share of faulty rows.
    """
    if faulty.all() or not faulty.any() or values[faulty].max() <= values[~faulty].min():
        return np.nan
    if values[~faulty].max() <= values[faulty].min():
        threshold, p_value = _separating(values, faulty)
    else:
        threshold, p_value = _regressed(values, faulty)
    return threshold if p_value <= significance else np.nan


def _regressed(values: np.ndarray, faulty: np.ndarray) -> tuple[float, float]:
    # Scaling keeps Newton's method stable on metrics in the millions, and cancels out of the result.
    # Medians, because one generated file would squeeze all the others into a point.
    centre = np.median(values)
    spread = np.median(np.abs(values - centre)[values != centre])
    base = logit(faulty.mean())
    model = Logit(
        faulty.astype(float),
        np.column_stack([np.ones(len(values)), (values - centre) / spread]),
        check_rank=False,
    )
    # A far outlier overflows exp() harmlessly, and convergence is checked below.
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = model.fit(start_params=[base, 0], maxiter=100, disp=False)
        except np.linalg.LinAlgError:
            return np.nan, 1.0
        intercept, slope = fit.params
        if not fit.mle_retvals["converged"] or not slope > 0:
            return np.nan, 1.0
        return float(centre + spread * (base - intercept) / slope), float(norm.sf(fit.tvalues[1]))


def _separating(values: np.ndarray, faulty: np.ndarray) -> tuple[float, float]:
    """No clean row lies above a faulty one, so the slope is infinite: cut at the boundary, test exactly."""
    boundary = values[~faulty].max()
    # Rows on the boundary may be of both classes. They go to the side that their own risk puts them on.
    above = values >= boundary if faulty[values == boundary].mean() > faulty.mean() else values > boundary
    counts = [[np.count_nonzero(side & kind) for kind in (faulty, ~faulty)] for side in (above, ~above)]
    threshold = (values[~above].max() + values[above].min()) / 2
    return float(threshold), float(fisher_exact(counts, alternative="greater").pvalue)
