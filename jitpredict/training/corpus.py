"""`train` on many repositories, as for the shipped model: boosted trees averaged with a linear model."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from scipy.special import logit

from jitpredict.errors import JitError, describe_failure
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.learning import boosting
from jitpredict.learning.logistic import fit_logistic, with_intercept
from jitpredict.parallel.joblib_backend import Expendable
from jitpredict.progress import Progress
from jitpredict.project import open_project
from jitpredict.scoring.model.model import Formula, Model
from jitpredict.training import bands
from jitpredict.training.bands import probabilities
from jitpredict.training.export import trees_data
from jitpredict.training.local import Options
from jitpredict.training.repository import HoldoutResult, Trained, later_result, mean_result
from jitpredict.training.samples import CHANGE_FEATURES, DEFAULT_FEATURES, IDLE, Samples, constraints

_LEFT_OUT_EVERY = 4
_UNTESTED = "Not tested: that takes four or more unrelated repositories, each with buggy commits."
_FEWEST_BUGGY = 100
_FULL_WEIGHT_ROWS, _MOST_ROWS = 2000, 600_000
"""A repository counts as no more than this many rows; and of all together, only this many are used."""
_RANKED_ROWS = 500
_TREE_SHARE, _NAMED_SHARE = 0.6, 0.65
"""The trees' share of what is learned from all labels, and the named causes' share of the whole."""
FEWEST_NAMED = 100
_FULL_WEIGHT_NAMED = 150
"""A repository counts as no more than this many named causes."""
_STRETCHES, _RIDGE = 4, 20.0


class Mined(NamedTuple):
    samples: Samples
    notices: list[str]


class _Recorder(Progress):
    """A worker has nobody to tell."""

    def __init__(self) -> None:
        self.notices: list[str] = []

    def notice(self, text: str) -> None:
        self.notices.append(text)


def mine_repository(location: str, selection: Selection) -> Mined | str:
    """A broken repository gives the cause, so that the others can finish."""
    recorder = _Recorder()

    def job(history: History) -> Mined:
        dataset = load_dataset(history, selection.as_it_stood(history.project.repository), jobs=1)
        return Mined(Samples.of(dataset), recorder.notices)

    os.environ.setdefault("GIT_TERMINAL_PROMPT", "0")  # Nobody would answer a worker's question.
    try:
        return with_history(open_project(location), job, recorder)
    except Exception as error:
        return describe_failure(error)


def train_corpus(locations: Sequence[str], selection: Selection, options: Options) -> Trained:
    """Each repository is mined as one task, on whatever joblib back end is active."""
    tasks = (delayed(Expendable(mine_repository))(location, selection) for location in locations)
    results = Parallel(n_jobs=options.jobs or -1, batch_size=1, return_as="generator")(tasks)
    mined = []
    for done, (location, result) in enumerate(zip(locations, results, strict=True), 1):
        options.progress.step("Mining repositories", done, len(locations))
        if isinstance(result, str):
            options.progress.notice(f"left out {location}: {result}")
        else:
            mined.append(result)
            for text in result.notices:
                options.progress.notice(f"{location}: {text}")
    if not mined:
        raise JitError("none of the repositories could be mined; see the causes above")
    # The order in which they were named is no part of the model.
    mined.sort(key=lambda each: (each.samples.roots, len(each.samples)))
    histories = [each.samples for each in mined]
    model = fit_pooled(histories, options.seed)
    buggy = sum(int(samples.labels.sum()) for samples in histories)
    note = f"Mined {len(mined)} of {len(locations)} repositories: {model.commits:,} commits, {buggy:,} buggy."
    if named := sum(int(samples.named.sum()) for samples in histories):
        note += f" Later messages name {named:,} as at fault."
    trial = _left_out_result(histories, options.seed)
    return Trained(model, trial, notes=(note,) if trial else (note, _UNTESTED))


def _left_out_result(histories: list[Samples], seed: int) -> HoldoutResult | None:
    """Every fourth repository, judged by a model of those that are not its forks or clones."""
    tested = histories[_LEFT_OUT_EVERY - 1 :: _LEFT_OUT_EVERY]
    roots = {root for samples in tested for root in samples.roots}
    others = [samples for samples in histories if roots.isdisjoint(samples.roots)]
    if not tested or not others:
        return None
    try:
        model = fit_pooled(others, seed)
    except JitError:  # The others are too few.
        return None
    trials = (
        later_result(each, np.arange(each.mature), probabilities(model, each.features[: each.mature]))
        for each in tested
    )
    results = [each for each in trials if each]
    return mean_result(results) if results else None


def fit_pooled(histories: Sequence[Samples], seed: int) -> Model:
    matrices, labels, weights, named = [], [], [], []
    for samples in histories:
        rows = np.flatnonzero(samples.has_something_to_score[: samples.mature])[
            -(_MOST_ROWS // len(histories)) :
        ]
        matrices.append(samples.training_matrix(rows, DEFAULT_FEATURES, seed))
        labels.append(samples.labels[rows] | samples.named[rows])
        named.append(samples.named[rows])
        weights.append(np.full(len(rows), min(1, _FULL_WEIGHT_ROWS / max(1, len(rows)))))
    X, y, weight = map(np.concatenate, (matrices, labels, weights))
    if min(y.sum(), len(y) - y.sum()) < _FEWEST_BUGGY:
        raise JitError(
            f"a model of many repositories needs {_FEWEST_BUGGY} buggy and as many clean commits that are old"
            f" enough, and these have {y.sum()} and {len(y) - y.sum()}; add repositories"
        )
    data = _formula(X, y, weight, named, seed)
    spaced = [s.features[:: max(1, len(s) // _RANKED_ROWS)] for s in histories]
    data |= bands.spread(probabilities(Formula(data), np.concatenate(spaced)))
    trained = {"head": "", "time": 0, "commits": sum(map(len, histories))}
    roots = sorted({root for samples in histories for root in samples.roots})
    rest = {"records": bands.NO_RECORDS, "trained": trained, "roots": roots, "hotspots": {}}
    return Model({"origin": "shipped"} | rest | data)


def _formula(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, named: list[np.ndarray], seed: int
) -> dict[str, Any]:
    rising, own = constraints(DEFAULT_FEATURES), len(CHANGE_FEATURES)
    _, trees = boosting.boost(X, y, weights, rising, seed)
    logs = np.log1p(X.astype(float))
    centres, scales = logs.mean(axis=0), logs.std(axis=0) + 1e-6
    standard = (logs - centres) / scales
    slopes = (1 - _TREE_SHARE) * fit_logistic(with_intercept(standard), y, weights, 0, 20, [0, *rising])[1:]
    tree_weight = _TREE_SHARE * boosting.RATE
    if sum(labels.sum() for labels in named) >= FEWEST_NAMED:
        slopes, tree_weight = slopes * (1 - _NAMED_SHARE), tree_weight * (1 - _NAMED_SHARE)
        slopes[:own] += _NAMED_SHARE * named_slopes(standard[:, :own], named, rising[:own])
    score = tree_weight * sum(tree.predict(X) for tree in trees) + standard @ slopes
    intercept, scale = fit_logistic(with_intercept(score), y, weights, [0, 1], 1, [0, 1]).tolist()
    boosted = trees_data("boosted", trees, [np.arange(X.shape[1])] * len(trees), scale * tree_weight)
    linear = {
        "type": "linear",
        "weight": scale,
        "slopes": (slopes / scales).round(6).tolist(),
        "centres": centres.round(6).tolist(),
    }
    return {
        "features": list(DEFAULT_FEATURES),
        "intercept": intercept,
        "parts": [boosted, linear],
        "idle": IDLE,
    }


def named_slopes(X: np.ndarray, named: Sequence[np.ndarray], rising: ArrayLike) -> np.ndarray:
    """A logistic slope for each column. `named` labels the rows, repository by repository, in time order.

    Naming is a habit that projects have or lack, and take up at some time. So each stretch of a history
    keeps its own rate, and only differences between the commits of one stretch teach anything.
    """
    rates, weights = [], []
    for labels in named:
        weights.append(np.full(len(labels), min(1, _FULL_WEIGHT_NAMED / max(1, labels.sum()))))
        rates += [
            np.full(len(part), part.sum() / max(1, len(part))) for part in np.array_split(labels, _STRETCHES)
        ]
    y, rate, weight = map(np.concatenate, (named, rates, weights))
    stretch = np.repeat(np.arange(len(rates)), [len(each) for each in rates])
    means = np.column_stack([np.bincount(stretch, column)[stretch] for column in X.T])
    within = X - means / np.bincount(stretch)[stretch, None]
    rows = (rate > 0) & (rate < 1)
    columns = np.column_stack([np.ones(rows.sum()), logit(rate[rows]), within[rows]])
    prior = [0, 1] + [0] * X.shape[1]
    return fit_logistic(columns, y[rows], weight[rows], prior, _RIDGE, np.r_[0, 0, rising])[2:]
