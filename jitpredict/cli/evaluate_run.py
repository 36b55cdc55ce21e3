"""What `evaluate` does: a backtest where labels have dates, else cross-validation."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from jitpredict.errors import JitError
from jitpredict.features.names import NAMES
from jitpredict.git.remote import open_repository
from jitpredict.learning import classifiers, crossval
from jitpredict.learning.cluster import back_end
from jitpredict.mining.dataset import load_dataset
from jitpredict.mining.history import with_history
from jitpredict.mining.walk import Selection
from jitpredict.model.file import shipped_model
from jitpredict.output import backtest, evaluation
from jitpredict.output.console import Console
from jitpredict.project import Project
from jitpredict.tables import Table, read_table
from jitpredict.training.backtest import run_backtest
from jitpredict.training.local import Options
from jitpredict.training.samples import Samples


class Request(NamedTuple):
    names: list[str]
    protocol: str | None
    recipe: classifiers.Recipe
    ratios: list[int]
    jobs: int | None
    as_json: bool
    plot: Path | None
    correlation_plot: Path | None


def run_evaluate(
    location: str,
    rev: str | None,
    data: str | None,
    label: str | None,
    scheduler: str | None,
    request: Request,
) -> None:
    console = Console()
    in_time = request.protocol in (None, "time")
    if data is None:
        project, selection = Project(open_repository(location)), Selection(rev or "HEAD")
        samples = Samples.of(
            with_history(project, lambda h: load_dataset(h, selection, request.jobs), console)
        )
        source = samples if in_time else _as_table(samples)
    else:
        table = read_table(data, label)
        for line in table.describe().splitlines():
            console.notice(line)
        source = (Samples.of_table(table) if in_time else None) or table
    with back_end(scheduler, request.jobs):
        if isinstance(source, Samples):
            _backtest(source, request, console)
        else:
            _cross_validate(source, request, console)


def _as_table(samples: Samples) -> Table:
    """The commits that are old enough to have labels."""
    features = pd.DataFrame(samples.features[: samples.mature], columns=list(NAMES))
    effort = (features["la"] + features["ld"]).to_numpy()
    return Table(features, samples.labels[: samples.mature], "buggy", effort=effort)


def _backtest(samples: Samples, request: Request, console: Console) -> None:
    if request.ratios or request.plot or request.correlation_plot:
        raise JitError(
            "class ratios and plots go with folds; add --protocol nested, or draw the backtest with `report`"
        )
    seed = request.recipe.seed
    options = Options(seed=seed, jobs=request.jobs, progress=console)
    result = run_backtest(samples, request.names, shipped_model(), options, request.recipe)
    print(backtest.as_json(result, seed) if request.as_json else backtest.as_text(result, seed))


def _cross_validate(table: Table, request: Request, console: Console) -> None:
    columns = table.features.columns
    names = request.names or classifiers.usual_names(columns)
    tuned = any(classifiers.resolve(name, columns) in classifiers.TUNED for name in names)
    if request.correlation_plot and not tuned:
        raise JitError("--correlation-plot shows a harmony search; add --classifier haspo or dt-hs")
    if request.plot or request.correlation_plot:
        from jitpredict.output import plots

        for path in filter(None, (request.plot, request.correlation_plot)):
            plots.check_destination(path)
    result = crossval.evaluate_table(
        table,
        names,
        request.protocol or ("nested" if table.dates is None else "time"),
        request.recipe,
        ratios=request.ratios,
        n_jobs=request.jobs or -1,
        progress=lambda title, done, total, _best: console.step(f"Tuning {title}", done, total),
    )
    print(evaluation.as_json(result) if request.as_json else evaluation.as_text(result))
    if request.plot:
        plots.box_plot(result).savefig(request.plot)
    if request.correlation_plot:
        plots.correlation_plot(result).savefig(request.correlation_plot)
