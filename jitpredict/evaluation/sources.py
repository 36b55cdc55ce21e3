"""What to evaluate on: a history for a backtest where labels have dates, else a table for folds."""

from collections.abc import Sequence

import pandas as pd

from jitpredict.evaluation import crossval
from jitpredict.features.names import NAMES
from jitpredict.git.remote import open_repository
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.learning import classifiers
from jitpredict.mining.open_history import with_history
from jitpredict.project import Project
from jitpredict.tables import Source, Table, read_table
from jitpredict.training.local import Options
from jitpredict.training.request import check_source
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
        project = Project(open_repository(location))
        samples = Samples.of(
            with_history(project, lambda h: load_dataset(h, selection, options.jobs), options.progress)
        )
        return samples if in_time else _as_table(samples)
    table = read_table(data, label)
    for line in table.describe().splitlines():
        options.progress.notice(line)
    return (Samples.of_table(table) if in_time else None) or table


def _as_table(samples: Samples) -> Table:
    """The commits that are old enough to have labels."""
    features = pd.DataFrame(samples.features[: samples.mature], columns=list(NAMES))
    effort = (features["la"] + features["ld"]).to_numpy()
    return Table(features, samples.labels[: samples.mature], "buggy", effort=effort)


def cross_validate(
    table: Table,
    names: Sequence[str],
    protocol: str | None,
    recipe: classifiers.Recipe,
    options: Options,
    ratios: Sequence[int] = (),
) -> crossval.Evaluation:
    """With no `names`, the classifiers that suit the table."""
    return crossval.evaluate_table(
        table,
        names or classifiers.usual_names(table.features.columns),
        protocol or ("nested" if table.dates is None else "time"),
        recipe,
        ratios=ratios,
        n_jobs=options.jobs or -1,
        progress=lambda title, done, total, _best: options.progress.step(f"Tuning {title}", done, total),
    )
