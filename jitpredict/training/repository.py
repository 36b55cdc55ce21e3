"""`train` on one history: try a model on later commits beside counting lines, then fit the one to keep."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jitpredict.errors import JitError
from jitpredict.files.survey import survey_files
from jitpredict.history.history import History
from jitpredict.labels.dataset import Dataset
from jitpredict.labels.quality import Quality, label_quality
from jitpredict.learning import measures, rankings
from jitpredict.scoring.model.checked_data import LARGEST_INT
from jitpredict.scoring.model.model import Model
from jitpredict.training import bands
from jitpredict.training.bands import probabilities
from jitpredict.training.local import (
    FEWEST_BUGGY,
    Options,
    Search,
    fit_default,
    fit_local,
    learnable_rows,
    rank_shipped,
)
from jitpredict.training.samples import Samples

TOP_SHARE = 0.2
_BASELINES = {"code lines added": "code_la", "lines added": "la"}
_LEARNING_SHARE = 0.75
_MOST_TRIED = 5000


class RankingScore(NamedTuple):
    name: str
    caught: float
    """The share of the buggy commits that are in its riskiest `TOP_SHARE`."""
    auc: float


class HoldoutResult(NamedTuple):
    commits: int
    buggy: int
    standings: list[RankingScore]


def holdout_result(
    labels: np.ndarray, risks: np.ndarray, columns: Mapping[str, np.ndarray]
) -> HoldoutResult | None:
    """Beside each baseline that is among the `columns`. None unless there are buggy and clean commits."""
    if len(set(labels)) < 2:
        return None
    scores = {"this model": risks} | {title: columns[c] for title, c in _BASELINES.items() if c in columns}
    standings = [
        RankingScore(name, rankings.caught(labels, values, TOP_SHARE), measures.auc(labels, values))
        for name, values in scores.items()
    ]
    return HoldoutResult(len(labels), int(labels.sum()), standings)


def mean_result(trials: Sequence[HoldoutResult]) -> HoldoutResult:
    standings = [
        RankingScore(same[0].name, *np.mean([standing[1:] for standing in same], axis=0).tolist())
        for same in zip(*(each.standings for each in trials), strict=True)
    ]
    return HoldoutResult(sum(t.commits for t in trials), sum(t.buggy for t in trials), standings)


class Trained(NamedTuple):
    model: Model
    trial: HoldoutResult | None
    quality: Quality | None = None
    notes: tuple[str, ...] = ()
    search: Search | None = None
    """What tuned the model's bagged trees, if it has any."""
    share: float = 0.0
    """Their share of the log-odds."""


def later_result(samples: Samples, rows: np.ndarray, risks: np.ndarray) -> HoldoutResult | None:
    columns = {name: samples.column(name)[rows] for name in ("code_la", "la")}
    return holdout_result(samples.labels[rows], risks, columns)


def train_samples(samples: Samples, shipped: Model, options: Options) -> Trained:
    cut = max(int(samples.mature * _LEARNING_SHARE), samples.mature - _MOST_TRIED)
    earlier = fit_default(samples.before(cut), shipped, options) if cut else None
    fitted = fit_local(samples, shipped, options, earlier.search if earlier else None)
    if fitted:
        trained = Trained(fitted.model, None, search=fitted.search, share=fitted.share)
    else:
        trained = _without_trees(samples, shipped, options)
    if earlier is None:
        return trained
    rows = np.arange(cut, samples.mature)
    risks = probabilities(earlier.model, samples.features[rows])
    if fitted:
        records = bands.records(earlier.model, risks, samples.labels[rows])
        trained = trained._replace(model=Model(fitted.model.data | {"records": records}))
    return trained._replace(trial=later_result(samples, rows, risks))


def _without_trees(samples: Samples, shipped: Model, options: Options) -> Trained:
    labels = samples.labels[learnable_rows(samples, options)]
    shortage = (
        f"too few labelled commits: tuning trees needs {FEWEST_BUGGY} buggy and {FEWEST_BUGGY} clean ones,"
        " old enough to judge and spread over time, and this history has"
        f" {labels.sum()} and {len(labels) - labels.sum()}"
    )
    if options.kamei:
        raise JitError(f"{shortage}; train without --features kamei, which can use the shipped model")
    note = f"Using the shipped model, because there are {shortage}. Train again as the history grows."
    return Trained(rank_shipped(samples, shipped) or shipped, None, notes=(note,))


def train_history(history: History, dataset: Dataset, shipped: Model, options: Options) -> Trained:
    trained = train_samples(Samples.of(dataset), shipped, options)
    data = trained.model.data
    if trained.model is not shipped:
        head = dataset.head
        time = min(max(head.committed, 0), LARGEST_INT)
        data = data | {"trained": {"head": head.hash, "time": time, "commits": len(dataset.clock)}}
    try:
        files = survey_files(history, dataset, options.seed, options.jobs, trial=False).files
    except JitError:  # Too few files or fixes to rank files; commits are scored all the same.
        files = []
    reasons = {file.path: file.reason() for file in files}
    return trained._replace(model=Model(data | {"hotspots": reasons}), quality=label_quality(dataset))
