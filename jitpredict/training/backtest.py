"""The rolling backtest: each period is predicted by models that know only the labels of its first day."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from jitpredict.errors import JitError
from jitpredict.history.feature_names import KAMEI, NAMES
from jitpredict.labels.quality import MORE_FIXES
from jitpredict.learning import classifiers, measures, rankings
from jitpredict.learning.logistic import fit_logistic, with_intercept
from jitpredict.progress import SILENT
from jitpredict.scoring.model.model import Model
from jitpredict.training.bands import probabilities
from jitpredict.training.local import Options, fit_default, time_folds
from jitpredict.training.samples import Samples

USUAL = ("default", "shipped", "code-la", "la", "dt-bg")
PERIODS = 4
_FEWEST_TO_LEARN = 5
_RESAMPLES, _BLOCK = 100, 20
_MOST_ROWS = 12_000

Figures = dict[str, float]
FEWEST_BUGGY = 20
"""With fewer buggy commits under test, resampled intervals are too narrow to decide by."""
_CLEAR = 0.005
"""An interval that ends closer to zero than this may cross it with another seed."""


class Prediction(NamedTuple):
    scores: np.ndarray
    """What commits are ranked by."""
    risks: np.ndarray
    flagged: np.ndarray

    def take(self, rows: np.ndarray) -> "Prediction":
        return Prediction(*(values[rows] for values in self))


@dataclass(frozen=True)
class Backtest:
    samples: Samples
    bounds: list[int]
    """The rows at which the periods begin, and the last one ends."""
    predictions: dict[str, Prediction]
    """Of all periods, end to end."""
    fitness: list[float]
    """The last search of `default`."""
    notes: list[str]

    @property
    def rows(self) -> np.ndarray:
        return np.arange(self.bounds[0], self.bounds[-1])

    @property
    def named(self) -> int:
        """How many of the tested commits are named causes."""
        return int(self.samples.named[self.rows].sum())

    def figures(self, name: str, part: np.ndarray | None = None) -> Figures:
        """Over all tested rows, or over those at these places among them."""
        part = np.arange(len(self.rows)) if part is None else part
        return figures(self.samples, self.rows[part], self.predictions[name].take(part))

    def by_period(self, name: str) -> list[Figures]:
        return [self.figures(name, np.arange(a, b) - self.bounds[0]) for a, b in pairwise(self.bounds)]

    def intervals(self, name: str, seed: int) -> dict[str, tuple[float, float]]:
        return self.resampled(lambda part: self.figures(name, part), seed)

    def resampled(
        self, measure: Callable[[np.ndarray], Figures], seed: int
    ) -> dict[str, tuple[float, float]]:
        """95% intervals, from resampling runs of commits, since neighbours share their fate."""
        count, rng = len(self.rows), np.random.default_rng(seed)
        starts = (rng.integers(count, size=-(-count // _BLOCK)) for _ in range(_RESAMPLES))
        drawn = [measure((first[:, None] + np.arange(_BLOCK)).ravel() % count) for first in starts]
        defined = {
            key: [each[key] for each in drawn if not np.isnan(each[key])] or [np.nan] for key in drawn[0]
        }
        return {key: tuple(np.quantile(values, [0.025, 0.975]).tolist()) for key, values in defined.items()}


def figures(samples: Samples, rows: np.ndarray, prediction: Prediction) -> Figures:
    labels, (scores, risks, flagged) = samples.labels[rows], prediction
    named = samples.named[rows]
    effort = np.maximum(samples.column("la")[rows] + samples.column("ld")[rows], 1)
    return {
        "auc": measures.auc(labels, scores),
        "ap": rankings.average_precision(labels, scores),
        "pd": measures.pd(labels, flagged),
        "pf": measures.pf(labels, flagged),
        "balance": measures.balance(labels, flagged),
        "gm": measures.gm(labels, flagged),
        "brier": float(np.mean((risks - labels) ** 2)),
        "ece": rankings.calibration_error(labels, risks),
        **{f"caught_{share}": rankings.caught(labels, scores, share / 100) for share in (5, 10, 20)},
        "recall_20_lines": rankings.caught(labels, risks / effort, 0.2, effort),
        "popt": rankings.popt(labels, risks / effort, effort),
        "auc_same_size": rankings.auc_within_size(labels, scores, samples.column("code_la")[rows]),
        "named_auc": measures.auc(named, scores),
        "named_caught_10": rankings.caught(named, scores, 0.1),
    }


def model_prediction(model: Model, features: np.ndarray) -> Prediction:
    risks = probabilities(model, features)
    return Prediction(risks, risks, risks >= model.buggy_from)


def _by_column(known: Samples, column: str, features: np.ndarray) -> Prediction:
    """A baseline gets the best cut-off and a fitted probability, so that the contest is fair."""
    past, labels = known.column(column)[: known.mature], known.labels[: known.mature]
    line = fit_logistic(with_intercept(np.log1p(past)), labels, 1, 0, 0.01, [0, 1])
    values = features[:, NAMES.index(column)]
    risks = expit(with_intercept(np.log1p(values)) @ line)
    return Prediction(values, risks, values >= measures.best_cutoff(labels, past))


def _by_classifier(
    known: Samples, name: str, recipe: classifiers.Recipe, jobs: int, features: np.ndarray
) -> Prediction:
    """One of the papers' classifiers, on the 14 metrics."""
    rows = np.arange(known.mature)[-_MOST_ROWS:]
    X, y, later = known.features[rows, : len(KAMEI)], known.labels[rows], features[:, : len(KAMEI)]
    search = {"cv": time_folds(y) or 3, "max_improvisations": 7, "n_jobs": jobs, **recipe.search}
    model = classifiers.build_classifier(name, KAMEI, y, replace(recipe, search=search)).fit(X, y)
    risks = model.predict_proba(later)[:, 1]
    return Prediction(risks, risks, model.predict(later))


def _bounds(samples: Samples) -> list[int]:
    """The later half of the mature commits, from the first period that has labels to learn from."""
    bounds = np.unique(np.linspace(samples.mature / 2, samples.mature, PERIODS + 1).astype(int)).tolist()
    while len(bounds) > 1:
        known = samples.before(bounds[0])
        if np.bincount(known.labels[: known.mature], minlength=2).min() >= _FEWEST_TO_LEARN:
            break
        del bounds[0]
    if len(set(samples.labels[bounds[0] : bounds[-1]])) < 2:
        raise JitError(
            f"too few labelled commits for a backtest: {samples.labels.sum():,} of {len(samples):,}"
            f" are buggy, and it needs {_FEWEST_TO_LEARN} to learn from and later ones to test on;"
            f" {MORE_FIXES}"
        )
    return bounds


def _checked_names(names: Sequence[str], seen: bool) -> list[str]:
    """`seen`: whether the shipped model was trained on this repository."""
    if not names:
        return [name for name in USUAL if not (seen and name == "shipped")]
    for name in names:
        if name != "shipped":
            classifiers.resolve(name, NAMES)
        elif seen:
            raise JitError("the shipped model was trained on this repository, so it cannot be tested on it")
    return list(dict.fromkeys(names))


def run_backtest(
    samples: Samples, names: Sequence[str], shipped: Model, options: Options, recipe: classifiers.Recipe
) -> Backtest:
    """`names` are the classifiers' and `shipped`; none for the usual ones."""
    seen = not set(shipped.roots).isdisjoint(samples.roots)
    names = _checked_names(names, seen)
    bounds = _bounds(samples)
    fitness: list[float] = []

    def predict(name: str, known: Samples, features: np.ndarray) -> Prediction:
        if name in classifiers.RANKED_COLUMNS:
            return _by_column(known, classifiers.RANKED_COLUMNS[name], features)
        if name == "shipped":
            return model_prediction(shipped, features)
        if name != "default":
            return _by_classifier(known, name, recipe, options.jobs or -1, features)
        fitted = fit_default(known, shipped, options._replace(progress=SILENT))
        if fitted is None:  # Too early for trees, and the shipped model may not stand in.
            counted = _by_column(known, "code_la", features)
            return counted._replace(scores=counted.risks)
        fitness[:] = fitted.search.fitness if fitted.search else []
        return model_prediction(fitted.model, features)

    parts: dict[str, list[Prediction]] = {name: [] for name in names}
    for done, (start, end) in enumerate(pairwise(bounds)):
        options.progress.step("Backtesting periods", done, len(bounds) - 1)
        for name in names:
            parts[name].append(predict(name, samples.before(start), samples.features[start:end]))
    options.progress.step("Backtesting periods", 1, 1)
    joined = {name: Prediction(*map(np.concatenate, zip(*each, strict=True))) for name, each in parts.items()}
    note = "The shipped model was trained on this repository, so `default` is tested without it."
    return Backtest(samples, bounds, joined, fitness, [note] if seen else [])


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def standing(lead: Estimate) -> str:
    if lead.low >= _CLEAR:
        return "ahead"
    return "behind" if lead.high <= -_CLEAR else "level"


def caught_and_lead(
    backtest: Backtest, model: str, name: str, share: float, seed: int
) -> tuple[Estimate, Estimate]:
    """The share of bugs in the riskiest `share` by `name`, and the lead of `model`, from the same resamples.

    Two rankings err on the same commits, so their own intervals can overlap although one is always ahead.
    """
    labels = backtest.samples.labels[backtest.rows]

    def measure(part: np.ndarray) -> Figures:
        own, models = (
            rankings.caught(labels[part], backtest.predictions[each].scores[part], share)
            for each in (name, model)
        )
        return {"caught": own, "lead": models - own}

    values, intervals = measure(np.arange(len(labels))), backtest.resampled(measure, seed)
    caught, lead = (Estimate(value, *intervals[key]) for key, value in values.items())
    return caught, lead
