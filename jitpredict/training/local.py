"""A repository's own model: bagged trees, tuned by harmony search and blended with the shipped model."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from jitpredict.history.feature_names import KAMEI
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.harmony import HarmonySearchCV
from jitpredict.learning.logistic import fit_logistic, with_intercept
from jitpredict.learning.race import Fold
from jitpredict.learning.space import Choice, Dimension, Harmony, Interval, TreeSpace, steps
from jitpredict.progress import SILENT, Progress
from jitpredict.scoring.model.model import Formula, Model
from jitpredict.training import bands
from jitpredict.training.bands import probabilities, vote_log_odds
from jitpredict.training.export import bagged_data
from jitpredict.training.samples import CHANGE_FEATURES, DEFAULT_FEATURES, IDLE, Samples, constraints

FEWEST_BUGGY = 20
"""With fewer buggy (or clean) commits that are old enough, nothing is learned."""
HARMONIES = 12
_MOST_ROWS = 12_000
_FOLDS = 3
_RECENT = 1000
"""Percentiles and cut-offs are among this many of the latest commits."""
_FEWEST_RANKED = 50
_TREES, _SEARCH_TREES = 40, 20
_SEARCH_WORK = 60_000
"""Starting processes takes longer than a search of up to this many rows times harmonies."""
_FIRST_HARMONY: Harmony = {
    "criterion": "entropy",
    "min_samples_leaf": 4,
    "max_features": 5,
    "max_leaf_nodes": 40,
    "max_samples": 0.6,
    "bootstrap": True,
}
LEAST_SHARE = 1 / 3
_SHARE_STRENGTH = np.array([1.0, 30.0, 30.0])
"""How firmly the intercept and the two weights are held to their start, against the evidence of the folds."""
_BLEND_STRENGTH, _ALONE_STRENGTH = np.array([150.0, 60.0]), np.array([1.0, 10.0])
"""The same for the intercept and the slope of a calibration."""
_LEAST_SLOPE = 0.05
"""Labels that are pure noise would give every commit the same risk, and leave nothing to rank by."""
_LEAST_SPREAD = 0.1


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


class Search(NamedTuple):
    best: Harmony
    fitness: list[float]
    """Of each harmony tried, in order."""


class Fitted(NamedTuple):
    model: Model
    search: Search | None = None
    """None if there were too few labels for trees, so that the model is the shipped one."""
    share: float = 0.0
    """The trees' share of the log-odds."""


class Blend(NamedTuple):
    """A calibrated mean of two log-odds: the trees' with their `share`, the shipped model's with the rest."""

    intercept: float
    slope: float
    share: float

    @property
    def trees(self) -> float:
        return self.slope * self.share

    @property
    def shipped(self) -> float:
        return self.slope * (1 - self.share)


def learnable_rows(samples: Samples, options: Options) -> np.ndarray:
    rows = np.arange(samples.mature)
    return (rows if options.kamei else rows[samples.has_something_to_score[rows]])[-_MOST_ROWS:]


def time_folds(labels: np.ndarray) -> list[Fold]:
    """The later half in equal periods, the latest first, each learned from all that came before it."""
    bounds = np.linspace(len(labels) / 2, len(labels), _FOLDS + 1).astype(int)
    folds = [(np.arange(start), np.arange(start, end)) for start, end in pairwise(bounds)]
    return [fold for fold in reversed(folds) if all(0 < labels[side].sum() < len(side) for side in fold)]


def _search(
    trees: BaggedTrees, X: np.ndarray, y: np.ndarray, weights: np.ndarray, options: Options
) -> Search:
    """Of the paper's space: trees small enough for the hook, and no class weights, which distort risk."""
    dimensions: dict[str, Dimension] = {
        "criterion": Choice(("gini", "entropy")),
        "min_samples_leaf": steps(2, 20, 2),
        "max_features": steps(2, 7),
        "max_leaf_nodes": steps(10, 60, 10),
        "max_samples": Interval(0.2, 1.0),
        "bootstrap": Choice((False, True)),
    }
    memory = min(4, options.harmonies)
    search = HarmonySearchCV(
        clone(trees).set_params(n_estimators=_SEARCH_TREES),
        TreeSpace(dimensions),
        cv=time_folds(y),
        scoring="tuned-balance",
        hms=memory,
        max_improvisations=options.harmonies - memory,
        initial=[_FIRST_HARMONY],
        progress=lambda done, total, _: options.progress.step("Tuning the trees", done, total),
        refit=False,
        n_jobs=(options.jobs or -1) if len(y) * options.harmonies > _SEARCH_WORK else options.jobs or 1,
        random_state=options.seed,
    ).fit(X, y, weights)
    return Search(search.best_params_, [trial["fitness"] for trial in search.history_])


def fit_local(
    samples: Samples, shipped: Model, options: Options, search: Search | None = None, alone: bool = False
) -> Fitted | None:
    """None if there are too few labels. The result of an earlier `search` saves running another."""
    rows = learnable_rows(samples, options)
    values, y = samples.training_matrix(rows, options.features, options.seed), samples.labels[rows]
    folds = time_folds(y)
    if not folds or min(y.sum(), len(y) - y.sum()) < FEWEST_BUGGY:
        return None
    weights = 0.5 ** np.linspace(1, 0, len(rows))  # The oldest commit counts half as much as the newest.
    # Trees would split on the project's features to learn which months were buggy, which does not carry over.
    read = KAMEI if options.kamei else CHANGE_FEATURES
    # Cuts at random average to smoother risks than the best cuts do, once long tails are drawn in.
    X = np.arcsinh(values[:, : len(read)])
    rising = None if options.kamei else constraints(read)
    trees = BaggedTrees(
        splitter="random", n_estimators=_TREES, monotonic_cst=rising, random_state=options.seed
    )
    search = search or _search(trees, X, y, weights, options)
    trees.set_params(**search.best)

    unseen = np.concatenate([test for _, test in folds])
    votes = [trees.fit(X[old], y[old], weights[old]).predict_proba(X[new])[:, 1] for old, new in folds]
    own, other = vote_log_odds(np.concatenate(votes)), np.zeros(len(unseen))
    if alone or options.kamei:
        blend = trees_alone(own, y[unseen], weights[unseen])
    else:
        other = np.array([shipped.log_odds(row) for row in values[unseen].tolist()])
        blend = fit_blend(own, other, y[unseen], weights[unseen])

    data = _formula(trees.fit(X, y, weights), blend, shipped, options)
    # Rows that the final trees grew on would look surer than new commits do, so they use the folds' votes.
    risks = np.full(len(samples), np.nan)
    risks[rows[unseen]] = expit(blend.intercept + blend.trees * own + blend.shipped * other)
    fresh = np.setdiff1d(np.arange(rows[unseen].min(), len(samples)), rows)[-_RECENT:]
    risks[fresh] = probabilities(Formula(data), samples.features[fresh])
    recent = risks[~np.isnan(risks)][-_RECENT:]
    data |= {"origin": "local", "records": bands.NO_RECORDS, **bands.spread(recent)}
    return Fitted(Model(shipped.data | data), search, blend.share)


def _formula(trees: BaggedTrees, blend: Blend, shipped: Model, options: Options) -> dict[str, Any]:
    """The shipped model's parts are copied in, so that the result does not change with a later release."""
    parts = [bagged_data(trees, blend.trees, np.sinh)]
    if blend.shipped:
        assert tuple(shipped.features) == options.features
        parts += [part | {"weight": part["weight"] * blend.shipped} for part in shipped.data["parts"]]
    return {
        "features": list(options.features),
        "intercept": blend.intercept + blend.shipped * shipped.intercept,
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
    fitted = fit_local(samples, shipped, options, alone=not unseen)
    if fitted is None and unseen and not options.kamei:
        return Fitted(rank_shipped(samples, shipped) or shipped)
    return fitted


def trees_alone(trees: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Blend:
    """`trees` holds their log-odds for commits that they did not grow on."""
    intercept, slope = fit_logistic(with_intercept(trees), labels, weights, [0, 1], _ALONE_STRENGTH, [0, 1])
    return Blend(float(intercept), float(slope), share=1.0)


def fit_blend(trees: np.ndarray, shipped: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Blend:
    """One history's labels are few and noisy, so the calibration starts from the shipped model's risks."""
    share = _share(trees, shipped, labels, weights)
    mixed = share * trees + (1 - share) * shipped
    stretch = max(shipped.std(), _LEAST_SPREAD) / max(mixed.std(), _LEAST_SPREAD)
    as_shipped = [shipped.mean() - stretch * mixed.mean(), stretch]
    intercept, slope = fit_logistic(
        with_intercept(mixed), labels, weights, as_shipped, _BLEND_STRENGTH, [0, 1]
    )
    steep = max(slope, _LEAST_SLOPE * stretch)
    return Blend(float(intercept - (steep - slope) * mixed.mean()), float(steep), share)


def _share(trees: np.ndarray, shipped: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    start = [0, LEAST_SHARE, 1 - LEAST_SHARE]
    columns = with_intercept(trees, shipped)
    _, own, other = fit_logistic(columns, labels, weights, start, _SHARE_STRENGTH, [0, 1, 1])
    return max(float(own / (own + other)), LEAST_SHARE) if own else LEAST_SHARE
