"""`train` on one history: try a model on later commits, then fit the one to keep."""

from typing import NamedTuple

import numpy as np

from jitpredict.errors import JitError
from jitpredict.files.survey import survey_files
from jitpredict.history.history import History
from jitpredict.labels.dataset import Dataset
from jitpredict.labels.quality import Quality, label_quality
from jitpredict.scoring.model.checked_data import LARGEST_INT
from jitpredict.scoring.model.model import Model
from jitpredict.training import bands
from jitpredict.training.holdout import HoldoutResult, holdout_result
from jitpredict.training.local import (
    FEWEST_BUGGY,
    Options,
    Search,
    fit_default,
    fit_local,
    learnable_rows,
    rank_shipped,
)
from jitpredict.training.predicting import probabilities
from jitpredict.training.samples import Samples

_LEARNING_SHARE = 0.75
_MOST_TRIED = 5000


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
