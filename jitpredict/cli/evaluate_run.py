"""What `evaluate` does: a backtest where labels have dates, else cross-validation."""

from pathlib import Path
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.evaluation.backtest import run_backtest
from jitpredict.evaluation.sources import cross_validate, load_source
from jitpredict.learning import classifiers
from jitpredict.learning.cluster import back_end
from jitpredict.output import backtest, evaluation
from jitpredict.output.console import Console
from jitpredict.scoring.model.file import shipped_model
from jitpredict.tables import Table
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
    options = Options(seed=request.recipe.seed, jobs=request.jobs, progress=Console())
    source = load_source(location, rev, data, label, request.protocol, options)
    with back_end(scheduler, request.jobs):
        if isinstance(source, Samples):
            _backtest(source, request, options)
        else:
            _cross_validate(source, request, options)


def _backtest(samples: Samples, request: Request, options: Options) -> None:
    if request.ratios or request.plot or request.correlation_plot:
        raise JitError(
            "class ratios and plots go with folds; add --protocol nested, or draw the backtest with `report`"
        )
    seed = request.recipe.seed
    result = run_backtest(samples, request.names, shipped_model(), options, request.recipe)
    print(backtest.as_json(result, seed) if request.as_json else backtest.as_text(result, seed))


def _cross_validate(table: Table, request: Request, options: Options) -> None:
    columns = table.features.columns
    names = request.names or classifiers.usual_names(columns)
    tuned = any(classifiers.resolve(name, columns) in classifiers.TUNED for name in names)
    if request.correlation_plot and not tuned:
        raise JitError("--correlation-plot shows a harmony search; add --classifier haspo or dt-hs")
    if request.plot or request.correlation_plot:
        from jitpredict.output import plots

        for path in filter(None, (request.plot, request.correlation_plot)):
            plots.check_destination(path)
    result = cross_validate(table, names, request.protocol, request.recipe, options, request.ratios)
    print(evaluation.as_json(result) if request.as_json else evaluation.as_text(result))
    if request.plot:
        plots.box_plot(result).savefig(request.plot)
    if request.correlation_plot:
        plots.correlation_plot(result).savefig(request.correlation_plot)
