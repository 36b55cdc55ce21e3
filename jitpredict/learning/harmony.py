"""Harmony search over an estimator's parameters, as a scikit-learn meta-estimator."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Self

import joblib
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.metrics import get_scorer
from sklearn.model_selection import StratifiedKFold, check_cv
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.memory import Checkpoint, Memory
from jitpredict.learning.race import (
    Fold,
    Race,
    ScoredHarmony,
    Scorer,
    balance_scorer,
    fit,
    tuned_balance_scorer,
)
from jitpredict.learning.space import Harmony, Space, default_space
from jitpredict.learning.targets import clean_first, risks, row_weights

# The paper's Table 6. It gives no figure for the number of improvisations.
PAPER_SETTINGS = {"hms": 10_000, "hmcr": 0.75, "par": 0.5, "fw": 0.25, "fw_steps": 10}

_SCORERS: dict[str, Scorer] = {"balance": balance_scorer, "tuned-balance": tuned_balance_scorer}


@dataclass(eq=False, repr=False)
class HarmonySearchCV(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Finds the parameters with the best cross-validated fitness, for two classes.

    It evaluates `hms` starting or random harmonies, then `max_improvisations` improvised from the best `hms`
    so far, and none twice. A seed gives one result, whatever `n_jobs` and joblib's back end.

    Parameters
    ----------
    estimator, space : by default `BaggedTrees` and `default_space`.
    cv : a number of shuffled, stratified folds, a splitter, or (train, test) index pairs. A fold that lacks
        a class on either side is left out. Pruning looks at the first folds first.
    scoring : "balance", of the estimator's own verdicts; "tuned-balance", at the one cut-off that is best
        over the folds, which `predict` then uses; or any scikit-learn scorer, by name or as a callable.
    hms, hmcr, par : the memory's size, the chance of taking a value from it, and of then adjusting that.
    fw, fw_steps : the widest adjustment, as a share of a real range and in steps of a discrete one.
    initial : harmonies to start from. They count towards `hms`.
    batch_size : harmonies improvised at once. The work shared out is one fold of one harmony.
    prune_margin : drop a harmony that after k = 1, 2 or 4 folds trails the leaders by more than this
        over the square root of the rarer class's rows tested so far. None runs every fold.
    checkpoint : a file that keeps finished batches; the same search on the same data resumes from it.
    progress : called after each batch with the harmonies done, the budget and the best fitness.

    Attributes
    ----------
    best_params_, best_score_, best_estimator_ (with `refit`), cutoff_ (None unless tuned), and history_:
    a `ScoredHarmony` for each harmony, in order.
    """

    estimator: BaseEstimator | None = None
    space: Space | None = None
    _: KW_ONLY
    cv: Any = 10
    scoring: str | Scorer = "balance"
    hms: int = 5
    hmcr: float = 0.9
    par: float = 0.25
    fw: float = 0.15
    fw_steps: int = 2
    max_improvisations: int = 45
    initial: Sequence[Harmony] | None = None
    batch_size: int = 4
    prune_margin: float | None = 0.25
    checkpoint: str | os.PathLike[str] | None = None
    progress: Callable[[int, int, float], None] | None = None
    refit: bool = True
    n_jobs: int | None = None
    random_state: int | np.random.RandomState | None = None

    def _base(self) -> BaseEstimator:
        return BaggedTrees() if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = get_tags(self._base()).input_tags.allow_nan
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._check_settings()
        data, labels = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported; y has {len(self.classes_)} class(es)")
        state = self.random_state
        seed = int(state if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1))
        race = Race(
            self._seeded(seed),
            self.space or default_space(data.shape[1], len(data)),
            _SCORERS.get(str(self.scoring)) or get_scorer(self.scoring),
            data,
            labels,
            None if sample_weight is None else row_weights(sample_weight, len(labels)),
            self._folds(data, labels, seed),
            self.prune_margin,
        )
        best = self._search(race, seed)
        self.best_params_ = race.space.parameters(best["harmony"])
        self.best_score_, self.cutoff_ = best["fitness"], best["cutoff"]
        if self.refit:
            chosen = clone(race.estimator).set_params(**self.best_params_)
            self.best_estimator_ = fit(chosen, data, labels, race.weights)
        return self

    def _check_settings(self) -> None:
        for name, least in (("hms", 1), ("fw_steps", 1), ("batch_size", 1), ("max_improvisations", 0)):
            if getattr(self, name) < least:
                raise ValueError(f"{name} must be at least {least}, not {getattr(self, name)!r}")
        for name in ("hmcr", "par", "fw"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"{name} must be from 0 to 1, not {getattr(self, name)!r}")

    def _seeded(self, seed: int) -> BaseEstimator:
        """The estimator with every open seed fixed, so that a harmony has one fitness wherever it runs."""
        estimator = clone(self._base())
        given = estimator.get_params()
        return estimator.set_params(
            **{name: seed for name in given if name.endswith("random_state") and given[name] is None}
        )

    def _folds(self, X: NDArray[Any], y: NDArray[Any], seed: int) -> list[Fold]:
        counted = isinstance(self.cv, Integral)
        splitter = StratifiedKFold(self.cv, shuffle=True, random_state=seed) if counted else check_cv(self.cv)
        folds = [(np.asarray(train), np.asarray(test)) for train, test in splitter.split(X, y)]
        usable = [fold for fold in folds if all(len(np.unique(y[side])) == 2 for side in fold)]
        if not usable:
            raise ValueError("No fold has both classes in its training rows and in its test rows")
        return usable

    def _batches(self, memory: Memory) -> Iterator[list[Harmony]]:
        starts = memory.adopt(self.initial or [])[: self.hms]
        # The first harmonies run alone, so that every later one has leaders to be pruned against.
        for start in starts or memory.improvise(1, at_random=True):
            yield [start]
        for count, at_random in ((self.hms - max(len(starts), 1), True), (self.max_improvisations, False)):
            for done in range(0, count, self.batch_size):
                batch = memory.improvise(min(self.batch_size, count - done), at_random=at_random)
                if not batch:
                    return
                yield batch

    def _search(self, race: Race, seed: int) -> ScoredHarmony:
        settings = (self.hms, self.hmcr, self.par, self.fw, self.fw_steps)
        memory = Memory(race.space, *settings, np.random.default_rng(seed))
        saved = None
        if self.checkpoint is not None:
            # The budget is not in the key, so a finished search can be extended.
            key = joblib.hash((race, seed, settings, self.initial, self.batch_size))
            saved = Checkpoint(self.checkpoint, key)
        self.history_: list[ScoredHarmony] = []
        with joblib.Parallel(n_jobs=self.n_jobs, batch_size=1) as parallel:
            for batch in self._batches(memory):
                trials = saved.recall(batch) if saved else None
                if trials is None:
                    trials = race.run(batch, memory.leaders(), parallel)
                    if saved:
                        saved.keep(trials)
                memory.update(trials)
                self.history_ += trials
                if self.progress:
                    budget = self.hms + self.max_improvisations
                    self.progress(len(self.history_), budget, memory.trials[0]["fitness"])
        return memory.trials[0]

    def _checked(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self, "best_estimator_", msg="This %(name)s has not been fitted with refit=True.")
        return validate_data(self, X, reset=False, ensure_all_finite="allow-nan")

    @available_if(lambda search: hasattr(search._base(), "predict_proba"))
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        data = self._checked(X)
        return self.best_estimator_.predict_proba(data)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        data = self._checked(X)
        if self.cutoff_ is None:
            return self.best_estimator_.predict(data)
        flagged = risks(self.best_estimator_, data) >= self.cutoff_
        return self.classes_[clean_first(self.classes_)][flagged.astype(int)]
