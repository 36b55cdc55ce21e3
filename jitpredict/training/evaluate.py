"""`evaluate` from start to end: a backtest where labels have dates, else cross-validation on folds."""

from collections.abc import Sequence

import pandas as pd

from jitpredict.history.feature_names import NAMES
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import mine_dataset
from jitpredict.learning import classifiers
from jitpredict.learning.cluster import back_end
from jitpredict.scoring.model.file import shipped_model
from jitpredict.tables import Source, Table
from jitpredict.training import crossval
from jitpredict.training.backtest import Backtest, run_backtest
from jitpredict.training.local import Options
from jitpredict.training.run import check_source, open_table
from jitpredict.training.samples import Samples


def load_source(
    location: str,
    rev: str | None,
    data: Source | None,
    label: str | None,
    protocol: str | None,
    options: Options,
) -> Samples | Table:
    selection = Selection.parse(rev, None, None, None)
    check_source(data, label, selection != Selection())
    in_time = protocol in (None, "time")
    if data is None:
        samples = Samples.of(mine_dataset(location, selection, options.jobs, options.progress))
        return samples if in_time else _as_table(samples)
    table = open_table(data, label, options.progress)
    return (Samples.of_table(table) if in_time else None) or table


def _as_table(samples: Samples) -> Table:
    """The commits that are old enough to have labels."""
    features = pd.DataFrame(samples.features[: samples.mature], columns=list(NAMES))
    effort = (features["la"] + features["ld"]).to_numpy()
    return Table(features, samples.labels[: samples.mature], "buggy", effort=effort)


def run_evaluation(
    source: Samples | Table,
    names: Sequence[str],
    protocol: str | None,
    recipe: classifiers.Recipe,
    options: Options,
    scheduler: str | None,
    ratios: Sequence[int] = (),
) -> Backtest | crossval.Evaluation:
    """With no `names`, the classifiers that suit the source."""
    with back_end(scheduler, options.jobs):
        if isinstance(source, Samples):
            return run_backtest(source, names, shipped_model(), options, recipe)
        return crossval.evaluate_table(
            source,
            names or classifiers.usual_names(source.features.columns),
            protocol or ("nested" if source.dates is None else "time"),
            recipe,
            ratios=ratios,
            n_jobs=options.jobs or -1,
            progress=options.progress,
        )
