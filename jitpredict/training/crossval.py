"""Classifiers compared on the same folds of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, clone

from jitpredict.learning import measures
from jitpredict.learning.classifiers import (
    RANKED_COLUMNS,
    Recipe,
    build_classifier,
    describes_commits,
    resolve,
)
from jitpredict.learning.folds import inner_folds, outer_folds
from jitpredict.learning.harmony import HarmonySearchCV
from jitpredict.learning.race import Fold
from jitpredict.progress import SILENT, Progress
from jitpredict.tables import Table

# `nested` and `time` search once for each fold: this keeps them about as long as the one search of `paper`.
IMPROVISATIONS_PER_FOLD = 7

Figures = dict[str, float]


@dataclass(frozen=True)
class Result:
    """One classifier's figures."""

    classifier: str
    ratio: int | None
    folds: list[Figures]
    optimistic: bool = False
    """Tuned on the very folds that are reported."""
    searches: list[HarmonySearchCV] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.classifier if self.ratio is None else f"{self.classifier} 100:{self.ratio}"

    def values(self, measure: str) -> list[float]:
        return [fold[measure] for fold in self.folds]

    def means(self) -> Figures:
        """Each measure's mean over the folds that define it."""
        defined = {name: [x for x in self.values(name) if not np.isnan(x)] for name in self.folds[0]}
        return {name: float(np.mean(values)) if values else np.nan for name, values in defined.items()}


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    seed: int
    measure: str
    """What classifiers are compared by: balance for commits and GM for files, as in the two papers."""
    results: list[Result]


def evaluate_table(
    table: Table,
    names: Sequence[str],
    protocol: str,
    recipe: Recipe,
    *,
    ratios: Sequence[int] = (),
    n_jobs: int | None = None,
    progress: Progress = SILENT,
) -> Evaluation:
    """Every named classifier, at every class ratio."""
    columns = table.features.columns
    meanings = {name: resolve(name, columns) for name in names}
    folds = outer_folds(table, protocol, recipe.seed)
    done: dict[tuple[str, int | None], Result] = {}
    results = []
    for name, meaning in meanings.items():
        for ratio in dict.fromkeys(ratios) if ratios and name not in RANKED_COLUMNS else [None]:
            if (meaning, ratio) not in done:
                arm = _Contender(table, meaning, replace(recipe, ratio=ratio), folds, n_jobs, progress)
                done[meaning, ratio] = arm.evaluate(protocol)
            results.append(replace(done[meaning, ratio], classifier=name))
    return Evaluation(protocol, recipe.seed, "balance" if describes_commits(columns) else "gm", results)


def figures(table: Table, rows: np.ndarray, scores: np.ndarray, flagged: np.ndarray) -> Figures:
    """Every measure of the predictions for some rows."""
    labels = table.labels[rows]
    pd, pf = measures.pd(labels, flagged), measures.pf(labels, flagged)
    effort = np.zeros(len(rows)) if table.effort is None else table.effort[rows]
    return {
        "pd": pd,
        "pf": pf,
        "balance": measures.balance(labels, flagged),
        "tpr": pd,
        "tnr": 1 - pf,
        "gm": measures.gm(labels, flagged),
        "auc": measures.auc(labels, scores),
        **measures.inspection(flagged, effort, table.defects[rows])._asdict(),
    }


def _predict(
    model: Any, X: np.ndarray, y: np.ndarray, fold: Fold, cutoff: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The scores and verdicts of a fold's test rows, after learning from its training rows."""
    train, test = fold
    scores = model.fit(X[train], y[train]).predict_proba(X[test])[:, 1]
    return scores, model.predict(X[test]) if cutoff is None else scores >= cutoff


@dataclass(frozen=True)
class _Contender:
    """One classifier at one class ratio."""

    table: Table
    name: str
    recipe: Recipe
    folds: list[Fold]
    n_jobs: int | None
    progress: Progress

    def evaluate(self, protocol: str) -> Result:
        X, y = self._features(), self.table.labels
        model = build_classifier(self.name, self.table.features.columns, y, self.recipe)
        searches = []
        if not isinstance(model, HarmonySearchCV):
            predictions = self._on_every_fold(model, X)
        elif protocol == "paper":
            search = self._search(y, "", cv=self.folds, refit=False).fit(X, y)
            best = clone(search.estimator).set_params(**search.best_params_)
            searches, predictions = [search], self._on_every_fold(best, X, search.cutoff_)
        else:
            predictions = []
            for number, (train, test) in enumerate(self.folds, 1):
                cv = inner_folds(self.table, train, protocol, self.recipe.seed)
                part = f", fold {number} of {len(self.folds)}"
                searches.append(
                    self._search(y[train], part, cv=cv, max_improvisations=IMPROVISATIONS_PER_FOLD)
                )
                predictions.append(_predict(searches[-1], X, y, (train, test)))
        measured = [
            figures(self.table, test, *predicted)
            for (_, test), predicted in zip(self.folds, predictions, strict=True)
        ]
        return Result(
            self.name, self.recipe.ratio, measured, bool(searches) and protocol == "paper", searches
        )

    def _features(self) -> np.ndarray:
        features = self.table.features
        if self.name == "la" and self.table.effort is not None and "ld" in features:
            # Some tables divide LA and LD by the files' length. The baseline is the count of lines.
            changed = features["la"] + features["ld"]
            features = features.assign(la=(features["la"] * (self.table.effort / changed)).fillna(0).round(6))
        return features.to_numpy(float)

    def _on_every_fold(
        self, model: BaseEstimator, X: np.ndarray, cutoff: float | None = None
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        return Parallel(n_jobs=self.n_jobs)(
            delayed(_predict)(clone(model), X, self.table.labels, fold, cutoff) for fold in self.folds
        )

    def _search(self, labels: np.ndarray, part: str, **settings: Any) -> HarmonySearchCV:
        title = Result(self.name, self.recipe.ratio, []).title + part
        settings["progress"] = lambda done, total, _: self.progress.step(f"Tuning {title}", done, total)
        recipe = replace(self.recipe, search={"n_jobs": self.n_jobs, **settings, **self.recipe.search})
        return build_classifier(self.name, self.table.features.columns, labels, recipe)
