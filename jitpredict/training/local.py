"""A repository's own model: the shipped one calibrated, with harmony-tuned bagged trees if they beat it."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from jitpredict.features.names import KAMEI
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.harmony import HarmonySearchCV
from jitpredict.learning.logistic import fit_logistic, log_loss, with_intercept
from jitpredict.learning.measures import auc
from jitpredict.learning.race import Fold
from jitpredict.learning.space import Choice, Dimension, Harmony, Interval, TreeSpace, steps
from jitpredict.progress import SILENT, Progress
from jitpredict.scoring.model.model import Formula, Model
from jitpredict.training import bands
from jitpredict.training.export import bagged_data
from jitpredict.training.inputs import DEFAULT_FEATURES, IDLE, constraints
from jitpredict.training.predicting import probabilities, vote_log_odds
from jitpredict.training.samples import Samples

FEWEST_BUGGY = 20
"""With fewer buggy (or clean) commits that are old enough, nothing is learned."""
HARMONIES = 12
_MOST_ROWS = 12_000
_FOLDS = 3
_RECENT = 1000
"""Percentiles and cut-offs are among this many of the latest commits."""
_FEWEST_RANKED = 50
_SHIPPED_STRENGTH, _ALONE_STRENGTH, _BLEND_STRENGTH = (150.0, 60.0), (1.0, 10.0), (1.0, 3.0, 3.0)
"""How firmly the intercept and each share are held to their start, against the evidence of the folds."""
_DECISIVE_SHARE, _DECISIVE_LOSS = 0.1, 8.0
"""The trees get a say only if they save this share of the loss, and this much of it."""
_COSTLY_ROWS, _PROMISING = 2000, 0.5
"""From this many rows, trees are tuned only if the first harmony saves this share of what is decisive."""
_FIRST_HARMONY: Harmony = {
    "criterion": "entropy",
    "splitter": "best",
    "min_samples_leaf": 10,
    "max_features": 5,
    "max_leaf_nodes": 40,
    "max_samples": 0.6,
    "bootstrap": True,
}


class Options(NamedTuple):
    kamei: bool = False
    """The paper's model alone: the 14 metrics, no constraints, nothing of the shipped model."""
    seed: int = 0
    jobs: int | None = None
    harmonies: int = HARMONIES
    progress: Progress = SILENT

    @property
    def features(self) -> tuple[str, ...]:
        return KAMEI if self.kamei else DEFAULT_FEATURES


class Fitted(NamedTuple):
    model: Model
    harmony: Harmony
    """Empty if the trees were not tuned."""
    fitness: list[float]
    """Of each harmony tried, in order; empty if there was no search."""


def learnable_rows(samples: Samples, options: Options) -> np.ndarray:
    rows = np.arange(samples.mature)
    return (rows if options.kamei else rows[samples.changes_code[rows]])[-_MOST_ROWS:]


def time_folds(labels: np.ndarray) -> list[Fold]:
    """The later half in equal periods, the latest first, each learned from all that came before it."""
    bounds = np.linspace(len(labels) / 2, len(labels), _FOLDS + 1).astype(int)
    folds = [(np.arange(start), np.arange(start, end)) for start, end in pairwise(bounds)]
    return [fold for fold in reversed(folds) if all(0 < labels[side].sum() < len(side) for side in fold)]


def _search(
    trees: BaggedTrees, X: np.ndarray, y: np.ndarray, weights: np.ndarray, options: Options
) -> HarmonySearchCV:
    """Of the paper's space: trees small enough for the hook, and no class weights, which distort risk."""
    dimensions: dict[str, Dimension] = {
        "criterion": Choice(("gini", "entropy")),
        "splitter": Choice(("best", "random")),
        "min_samples_leaf": steps(2, 20, 2),
        "max_features": steps(2, X.shape[1] // 2),
        "max_leaf_nodes": steps(10, 60, 10),
        "max_samples": Interval(0.2, 1.0),
        "bootstrap": Choice((False, True)),
    }
    second = _FIRST_HARMONY | {"splitter": "random", "min_samples_leaf": 4, "max_features": 7}
    memory = min(4, options.harmonies)
    return HarmonySearchCV(
        trees,
        TreeSpace(dimensions),
        cv=time_folds(y),
        scoring="tuned-balance",
        hms=memory,
        max_improvisations=options.harmonies - memory,
        initial=[_FIRST_HARMONY, second][:memory],
        progress=lambda done, total, _: options.progress.step("Tuning the trees", done, total),
        refit=False,
        # Starting processes takes longer than a search over a few thousand rows.
        n_jobs=(options.jobs or -1) if len(y) * options.harmonies > 40_000 else options.jobs or 1,
        random_state=options.seed,
    ).fit(X, y, weights)


def fit_local(
    samples: Samples, shipped: Model, options: Options, harmony: Harmony | None = None, blend: bool = True
) -> Fitted | None:
    """None if there are too few labels. With a `harmony`, there is no search."""
    rows = learnable_rows(samples, options)
    X, y = samples.training_matrix(rows, options.features, options.seed), samples.labels[rows]
    folds = time_folds(y)
    if not folds or min(y.sum(), len(y) - y.sum()) < FEWEST_BUGGY:
        return None
    weights = 0.5 ** np.linspace(1, 0, len(rows))  # The oldest commit counts half as much as the newest.
    rising = None if options.kamei else constraints(options.features)
    trees = BaggedTrees(n_estimators=40, monotonic_cst=rising, random_state=options.seed)
    unseen = np.concatenate([test for _, test in folds])
    blend = blend and not options.kamei
    others = [np.array([shipped.log_odds(row) for row in X[unseen].tolist()])] if blend else []

    def opinions(harmony: Harmony) -> np.ndarray:
        tried = clone(trees).set_params(**harmony)
        votes = [tried.fit(X[old], y[old], weights[old]).predict_proba(X[new])[:, 1] for old, new in folds]
        return with_intercept(vote_log_odds(np.concatenate(votes)), *others)

    fitness, stacked = [], None
    if harmony is None and blend and options.harmonies <= HARMONIES and len(y) >= _COSTLY_ROWS:
        first = opinions(_FIRST_HARMONY)
        if _blend(first, y[unseen], weights[unseen])[1] < _PROMISING:
            harmony, stacked = {}, first
    if harmony is None:
        search = _search(trees, X, y, weights, options)
        harmony, fitness = search.best_params_, [trial["fitness"] for trial in search.history_]
    stacked = opinions(harmony) if stacked is None else stacked
    periods = [np.flatnonzero(np.isin(unseen, test)) for _, test in folds]
    mix = _mix(stacked, y[unseen], weights[unseen], periods)

    grown = trees.set_params(**harmony).fit(X, y, weights) if mix[1] or not blend else None
    data = _formula(grown, mix.tolist(), shipped, options)
    # Rows that the final trees grew on would look surer than new commits do, so they use the folds' votes.
    risks = np.full(len(samples), np.nan)
    risks[rows[unseen]] = expit(stacked @ mix)
    fresh = np.setdiff1d(np.arange(rows[unseen].min(), len(samples)), rows)[-_RECENT:]
    risks[fresh] = probabilities(Formula(data), samples.features[fresh])
    recent = risks[~np.isnan(risks)][-_RECENT:]
    data |= {"origin": "local", "records": bands.NO_RECORDS, **bands.spread(recent)}
    return Fitted(Model(shipped.data | data), harmony, fitness)


def _mix(opinions: np.ndarray, y: np.ndarray, weights: np.ndarray, periods: list[np.ndarray]) -> np.ndarray:
    """The intercept, the trees' share and, if it has a column, the shipped model's.

    One history's labels are few and noisy, so trees that look a little better on them rank real bugs worse.
    Unless they are far better, and better in every period, the shipped ranking stays and is only calibrated.
    """
    if opinions.shape[1] == 2:
        return fit_logistic(opinions, y, weights, [0, 1], np.array(_ALONE_STRENGTH), [0, 1])
    blend, saving = _blend(opinions, y, weights)
    blended = opinions @ blend
    if saving > 1 and all(auc(y[rows], blended[rows]) > auc(y[rows], opinions[rows, 2]) for rows in periods):
        return blend
    shipped = opinions[:, [0, 2]]
    intercept, slope = fit_logistic(shipped, y, weights, [0, 1], np.array(_SHIPPED_STRENGTH), [0, 1])
    return np.array([intercept, 0, slope])


def _blend(opinions: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The best mix with the trees, and the loss that it saves, as a share of what is decisive."""
    shipped = opinions[:, [0, 2]]
    blend = fit_logistic(opinions, y, weights, [0, 0, 1], np.array(_BLEND_STRENGTH), [0, 1, 1])
    alone = shipped @ fit_logistic(shipped, y, weights, [0, 1], np.array(_BLEND_STRENGTH[:2]), [0, 1])
    loss = log_loss(alone, y, weights)
    return blend, (loss - log_loss(opinions @ blend, y, weights)) / max(
        _DECISIVE_LOSS, _DECISIVE_SHARE * loss
    )


def _formula(trees: BaggedTrees | None, mix: list[float], shipped: Model, options: Options) -> dict[str, Any]:
    """The shipped model's parts are copied in, so that the result does not change with a later release."""
    intercept, local, *rest = mix
    parts = [bagged_data(trees, local)] if trees is not None else []
    for share in rest:
        assert tuple(shipped.features) == options.features
        parts += [part | {"weight": part["weight"] * share} for part in shipped.data["parts"]]
        intercept += shipped.intercept * share
    return {
        "features": list(options.features),
        "intercept": intercept,
        "parts": parts,
        "idle": None if options.kamei else IDLE,
    }


def rank_shipped(samples: Samples, shipped: Model) -> Model | None:
    """The shipped model with this repository's percentiles, or None if it has too few commits for those."""
    if len(samples) < _FEWEST_RANKED:
        return None
    recent = probabilities(shipped, samples.features[-_RECENT:])
    cutoffs = {"buggy": shipped.buggy_from, "high": max(shipped.high_from, bands.cutoffs(recent)["high"])}
    return Model(
        shipped.data | {"cutoffs": cutoffs, "quantiles": bands.quantiles(recent), "records": bands.NO_RECORDS}
    )


def fit_default(samples: Samples, shipped: Model, options: Options) -> Fitted | None:
    """A model to be judged on later commits, so never with a shipped one that has seen this history."""
    unseen = set(shipped.roots).isdisjoint(samples.roots)
    fitted = fit_local(samples, shipped, options, blend=unseen)
    if fitted is None and unseen and not options.kamei:
        return Fitted(rank_shipped(samples, shipped) or shipped, {}, [])
    return fitted
