"""Bagged decision trees, with the 17 parameters that HASPO tunes."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags, check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from jitpredict.learning.targets import clean_first, likeliest, row_weights

_TREE_PARAMETERS = (
    "criterion",
    "splitter",
    "max_depth",
    "min_samples_split",
    "min_samples_leaf",
    "min_weight_fraction_leaf",
    "max_features",
    "max_leaf_nodes",
    "min_impurity_decrease",
    "ccp_alpha",
)
_INPUT = {"dtype": np.float32, "ensure_all_finite": "allow-nan"}


def _how_many(name: str, asked: float, available: int) -> int:
    """An integer is a count, a float is a share."""
    if asked <= 0 or (asked > 1 and not isinstance(asked, Integral)):
        raise ValueError(f"{name} must be a positive count or a share in (0, 1], not {asked!r}")
    return min(int(asked), available) if isinstance(asked, Integral) else max(1, int(asked * available))


def _draw(rng: np.random.Generator, available: int, count: int, replace: bool) -> NDArray[np.intp]:
    return np.sort(rng.choice(available, count, replace=replace))


@dataclass(eq=False, repr=False, kw_only=True)
class BaggedTrees(ClassifierMixin, BaseEstimator):
    """The mean of decision trees, each grown on a sample of the rows and columns.

    Parameters are those of `DecisionTreeClassifier` and `BaggingClassifier`, except:

    - `max_features` is the tree's: columns tried at a split. `bag_features` is bagging's: columns a tree.
    - `class_weight` may also be one number w: the buggy class weighs w and the clean one 1 - w.
    - `monotonic_cst` names the columns of X, and follows them into each tree's sample. 1 raises the risk.

    Tree `estimators_[i]` reads the columns `estimators_features_[i]` and gives a probability for every class,
    in the order of `clean_first`.
    """

    criterion: str = "gini"
    splitter: str = "best"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: float | str | None = None
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    class_weight: float | str | dict[Any, float] | None = None
    ccp_alpha: float = 0.0
    n_estimators: int = 10
    max_samples: float = 1.0
    bag_features: float = 1.0
    bootstrap: bool = True
    bootstrap_features: bool = False
    oob_score: bool = False
    monotonic_cst: ArrayLike | None = None
    random_state: int | np.random.RandomState | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        data, y = validate_data(self, X, y, **_INPUT)
        check_classification_targets(y)
        self._check_parameters()
        self.classes_, examples, codes = np.unique(y, return_index=True, return_inverse=True)
        order = clean_first(self.classes_)
        examples, codes = examples[order], np.arange(len(examples))[order][codes]
        weights = row_weights(
            row_weights(sample_weight, len(codes)) * self._class_weights(y, codes), len(codes)
        )
        usable = np.flatnonzero(weights)
        n_rows = _how_many("max_samples", self.max_samples, len(usable))
        n_columns = _how_many("bag_features", self.bag_features, self.n_features_in_)
        # One state for all trees: seeding one for each costs as much as growing a small tree.
        state = np.random.RandomState(check_random_state(self.random_state).randint(2**31 - 1))
        # Columns are drawn apart from rows, so that a refit on more rows has the columns that were validated.
        row_rng, column_rng = np.random.default_rng(state.randint(2**31 - 1)).spawn(2)
        has_gaps = bool(np.isnan(data).any())

        self.estimators_: list[DecisionTreeClassifier] = []
        self.estimators_features_: list[NDArray[np.intp]] = []
        votes = np.zeros((len(codes), len(self.classes_)))
        for index in range(self.n_estimators):
            drawn, times = np.unique(_draw(row_rng, len(usable), n_rows, self.bootstrap), return_counts=True)
            columns = _draw(column_rng, self.n_features_in_, n_columns, self.bootstrap_features)
            # A weightless row of each class keeps every tree's classes the same, however small its sample.
            rows = np.concatenate([usable[drawn], examples])
            weight = weights[rows] * np.concatenate([times, np.zeros(len(examples))])
            tree = self._new_tree(columns, state)
            with config_context(skip_parameter_validation=index > 0, assume_finite=not has_gaps):
                tree.fit(data[rows][:, columns], codes[rows], weight, check_input=has_gaps)
            self.estimators_.append(tree)
            self.estimators_features_.append(columns)
            if self.oob_score:
                unseen = np.delete(usable, drawn)
                votes[unseen] += tree.predict_proba(data[unseen][:, columns], check_input=False)
        if self.oob_score:
            voted = votes.any(axis=1)
            right = votes[voted].argmax(axis=1) == codes[voted]
            self.oob_score_ = float(right.mean()) if voted.any() else np.nan
        return self

    def _check_parameters(self) -> None:
        if self.n_estimators < 1:
            raise ValueError(f"n_estimators must be at least 1, not {self.n_estimators!r}")
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True")
        if self.monotonic_cst is not None and np.shape(self.monotonic_cst) != (self.n_features_in_,):
            raise ValueError(f"monotonic_cst needs one value for each of the {self.n_features_in_} columns")

    def _class_weights(self, y: ArrayLike, codes: NDArray[np.intp]) -> NDArray[np.float64]:
        if not isinstance(self.class_weight, Real):
            return compute_sample_weight(self.class_weight, y)
        share = float(self.class_weight)
        if len(self.classes_) > 2 or not 0 <= share <= 1:
            raise ValueError("class_weight as one number needs two classes and a value from 0 to 1")
        return np.where(codes == 1, share, 1 - share)

    def _new_tree(self, columns: NDArray[np.intp], state: np.random.RandomState) -> DecisionTreeClassifier:
        settings = {name: getattr(self, name) for name in _TREE_PARAMETERS}
        if isinstance(self.max_features, Integral):
            settings["max_features"] = min(int(self.max_features), len(columns))
        if self.monotonic_cst is not None and len(self.classes_) > 1:
            settings["monotonic_cst"] = np.asarray(self.monotonic_cst)[columns]
        return DecisionTreeClassifier(**settings, random_state=state)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        data = validate_data(self, X, reset=False, **_INPUT)
        total = np.zeros((len(data), len(self.classes_)))
        for tree, columns in zip(self.estimators_, self.estimators_features_, strict=True):
            total += tree.predict_proba(data[:, columns], check_input=False)
        return total[:, clean_first(self.classes_)] / len(self.estimators_)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chances = self.predict_proba(X)
        return likeliest(self.classes_, chances)
