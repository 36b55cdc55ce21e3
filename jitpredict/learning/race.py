"""Cross-validates batches of harmonies on shared folds, dropping the hopeless ones early."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone

from jitpredict.learning import measures
from jitpredict.learning.space import Harmony, Space
from jitpredict.learning.targets import faulty_class, risks

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]
Scorer = Callable[[Any, NDArray[Any], NDArray[Any]], Any]

# Even steps in log-odds, because a lopsided class weight crowds probabilities towards 0 or 1.
CUTOFFS = 1 / (1 + np.exp(-np.linspace(-6, 6, 481)))


class ScoredHarmony(TypedDict):
    """One evaluated harmony, as plain data."""

    harmony: Harmony
    fitness: float  # the mean over the folds; an estimate if pruned
    pruned: bool
    scores: list[float]  # of each fold that was run
    stages: list[float]  # the fitness at the end of each stage that was run
    cutoff: float | None  # the tuned cut-off, if the scorer tunes one


def balance_scorer(estimator: Any, X: NDArray[Any], y: NDArray[Any]) -> float:
    """The paper's fitness: the balance of the estimator's own verdicts."""
    buggy = faulty_class(estimator.classes_)
    return measures.balance(y == buggy, estimator.predict(X) == buggy)


def tuned_balance_scorer(estimator: Any, X: NDArray[Any], y: NDArray[Any]) -> measures.Floats:
    """The balance at every one of `CUTOFFS`. A harmony is judged at the one that is best over its folds."""
    return measures.balance_curve(y == faulty_class(estimator.classes_), risks(estimator, X), CUTOFFS)


def fit(estimator: Any, X: NDArray[Any], y: NDArray[Any], weights: measures.Floats | None) -> Any:
    """Fit a copy, passing weights only if there are any: not every estimator takes them."""
    return clone(estimator).fit(X, y, **({} if weights is None else {"sample_weight": weights}))


def _score_fold(
    estimator: BaseEstimator,
    scorer: Scorer,
    X: NDArray[Any],
    y: NDArray[Any],
    weights: measures.Floats | None,
    fold: Fold,
) -> measures.Floats:
    train, test = fold
    model = fit(estimator, X[train], y[train], None if weights is None else weights[train])
    score = np.atleast_1d(scorer(model, X[test], y[test]))
    if not np.isfinite(score).all():
        raise ValueError("The scorer must return a finite number for every fold")
    return score


def _record(trial: ScoredHarmony, curves: list[measures.Floats]) -> None:
    mean = np.mean(curves, axis=0)
    # The middle of equally good cut-offs leaves the most room on both sides.
    ties = np.flatnonzero(mean == mean.max())
    best = ties[len(ties) // 2]
    trial["fitness"] = float(mean[best])
    trial["stages"].append(trial["fitness"])
    trial["scores"] = [float(curve[best]) for curve in curves]
    trial["cutoff"] = float(CUTOFFS[best]) if len(mean) > 1 else None


@dataclass(frozen=True)
class Race:
    """Everything that decides a harmony's fitness."""

    estimator: BaseEstimator
    space: Space
    scorer: Scorer
    X: NDArray[Any]
    y: NDArray[Any]
    weights: measures.Floats | None
    folds: list[Fold]
    margin: float | None

    def _stages(self) -> list[list[Fold]]:
        """The folds in groups, after each of which a harmony may be dropped."""
        ends = [end for end in (1, 2, 4) if end < len(self.folds) and self.margin is not None]
        return [self.folds[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]

    def run(
        self, harmonies: Sequence[Harmony], leaders: Sequence[ScoredHarmony], parallel: Parallel
    ) -> list[ScoredHarmony]:
        """Evaluate a batch. `leaders` come from earlier batches, so timing never changes the result."""
        trials = [
            ScoredHarmony(harmony=harmony, fitness=0.0, pruned=False, scores=[], stages=[], cutoff=None)
            for harmony in harmonies
        ]
        models = [
            clone(self.estimator).set_params(**self.space.parameters(self.space.effective(harmony)))
            for harmony in harmonies
        ]
        curves: list[list[measures.Floats]] = [[] for _ in trials]
        for folds in self._stages():
            running = [index for index, trial in enumerate(trials) if not trial["pruned"]]
            tasks = [(index, fold) for index in running for fold in folds]
            results = parallel(
                delayed(_score_fold)(models[index], self.scorer, self.X, self.y, self.weights, fold)
                for index, fold in tasks
            )
            for (index, _), curve in zip(tasks, results, strict=True):
                curves[index].append(curve)
            for index in running:
                _record(trials[index], curves[index])
                self._prune(trials[index], leaders)
        return trials

    def _prune(self, trial: ScoredHarmony, leaders: Sequence[ScoredHarmony]) -> None:
        """Drop a harmony that trails the leaders on the same folds by more than luck explains."""
        done = len(trial["scores"])
        if self.margin is None or not leaders or done == len(self.folds):
            return
        stage = len(trial["stages"]) - 1
        behind = float(np.mean([leader["stages"][stage] for leader in leaders])) - trial["fitness"]
        rarer = sum(np.unique(self.y[test], return_counts=True)[1].min() for _, test in self.folds[:done])
        if behind > self.margin / np.sqrt(rarer):
            trial["pruned"] = True
            trial["fitness"] = float(np.mean([leader["fitness"] for leader in leaders])) - behind
