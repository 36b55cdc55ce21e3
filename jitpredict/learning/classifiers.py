"""Every classifier that can be asked for by name."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from jitpredict.errors import JitError
from jitpredict.history.feature_names import KAMEI
from jitpredict.learning import measures, preprocessing
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.file_model import file_classifier
from jitpredict.learning.harmony import PAPER_SETTINGS, HarmonySearchCV
from jitpredict.learning.space import BAGGING_PARAMETERS, default_space, forest_harmonies, table2
from jitpredict.learning.thresholds import FaultClassifier, ThresholdNaiveBayes, ThresholdVoting

NAMES = ("dt", "dt-bg", "dt-hs", "haspo", "tnb", "tv", "nb", "la", "code-la", "default")
TUNED = ("dt-hs", "haspo")
RANKED_COLUMNS = {"la": "la", "code-la": "code_la"}

_FEWEST_CHANGE_METRICS = 4
_UNTUNED: dict[str, Callable[[int], BaseEstimator]] = {
    "dt": lambda seed: DecisionTreeClassifier(random_state=seed),
    "dt-bg": lambda seed: BaggedTrees(random_state=seed),
    "tnb": lambda seed: ThresholdNaiveBayes(random_state=seed),
    "tv": lambda seed: ThresholdVoting(),
    "nb": lambda seed: GaussianNB(),
    "default": file_classifier,
}


@dataclass(frozen=True)
class Recipe:
    """How classifiers are made."""

    seed: int = 0
    preprocess: tuple[str, ...] = ()
    ratio: int | None = None
    """Buggy rows for each 100 clean ones in training."""
    as_paper: bool = False
    """Search as the paper does: Table 6's settings, a random start, no tuned cut-off, no bound on work."""
    all_parameters: bool = False
    """Search `min_impurity_decrease` too."""
    search: Mapping[str, Any] = field(default_factory=dict)
    """Further arguments to `HarmonySearchCV`, such as `cv`, `n_jobs` and the budget."""

    def __post_init__(self) -> None:
        for step in self.preprocess:
            if step not in preprocessing.STEPS:
                raise JitError(
                    f"unknown preprocessing step {step!r}; choose from {', '.join(preprocessing.STEPS)}"
                )


@dataclass(eq=False, repr=False)
class ColumnRanker(FaultClassifier):
    """Ranks rows by one column and flags those past the cut-off with the best balance in training."""

    column: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        metrics, buggy = self._training_data(X, y)
        self.cutoff_ = measures.best_cutoff(buggy, metrics[:, self.column])
        return self

    def _chances(self, X: ArrayLike) -> np.ndarray:
        """In the column's order and 0.5 at the cut-off, but not calibrated."""
        score = expit(np.arcsinh(self._metrics(X)[:, self.column]) - np.arcsinh(self.cutoff_))
        return np.column_stack([1 - score, score])


def describes_commits(columns: Collection[str]) -> bool:
    """Whether a table with these features has a row for each commit, rather than for each file."""
    return sum(metric in columns for metric in KAMEI) >= _FEWEST_CHANGE_METRICS


def usual_names(columns: Collection[str]) -> list[str]:
    """The classifiers worth comparing on such a table, baselines first."""
    if not describes_commits(columns):
        return ["nb", "tv", "tnb", "default"]
    return [*(name for name, column in RANKED_COLUMNS.items() if column in columns), "dt", "dt-bg", "haspo"]


def resolve(name: str, columns: Collection[str]) -> str:
    """The classifier that a name means on a table with these features, if it can run there."""
    if name not in NAMES:
        raise JitError(f"unknown classifier {name!r}; choose from {', '.join(NAMES)}")
    if name in RANKED_COLUMNS and RANKED_COLUMNS[name] not in columns:
        raise JitError(
            f"the classifier {name} ranks by a column {RANKED_COLUMNS[name]}, which this table lacks; "
            "use a table from `jitpredict mine`, or another --classifier"
        )
    return "haspo" if name == "default" and describes_commits(columns) else name


def build_classifier(
    name: str, columns: Collection[str], labels: np.ndarray, recipe: Recipe
) -> BaseEstimator:
    """An unfitted classifier for rows with these columns. `labels` are its 0/1 training labels."""
    name = resolve(name, columns)
    if name in RANKED_COLUMNS:
        return ColumnRanker(list(columns).index(RANKED_COLUMNS[name]))
    if name in _UNTUNED:
        return _prepared(_UNTUNED[name](recipe.seed), recipe)
    return _search(len(columns), labels, recipe, bagged=name == "haspo")


def _prepared(model: BaseEstimator, recipe: Recipe) -> BaseEstimator:
    return preprocessing.prepared(model, recipe.preprocess, recipe.ratio, recipe.seed)


def _search(n_features: int, labels: np.ndarray, recipe: Recipe, *, bagged: bool) -> HarmonySearchCV:
    whole = table2(n_features)
    space = whole if recipe.as_paper else default_space(n_features, len(labels))
    impurity = whole.dimensions["min_impurity_decrease"] if recipe.all_parameters else None
    space = space.narrowed(min_impurity_decrease=impurity)
    buggy_share = labels.mean() if recipe.ratio is None else recipe.ratio / (100 + recipe.ratio)
    starts = forest_harmonies(n_features, buggy_share)
    trees = BaggedTrees(random_state=recipe.seed)
    if not bagged:
        trees.set_params(n_estimators=1, bootstrap=False)
        space = space.narrowed(**dict.fromkeys(BAGGING_PARAMETERS))
        starts = [starts[0] | {"max_features": n_features, "max_leaf_nodes": size} for size in (10, 30, 60)]
    model = _prepared(trees, recipe)
    if model is not trees:
        space = replace(space, prefix=f"{preprocessing.MODEL_STEP}__")
    settings: dict[str, Any] = {"scoring": "tuned-balance", "initial": starts}
    if recipe.as_paper:
        settings = PAPER_SETTINGS
    return HarmonySearchCV(model, space, random_state=recipe.seed, **{**settings, **recipe.search})
