from pathlib import Path
from typing import Annotated, Any, Literal

from jitpredict.cli import options
from jitpredict.cli.options import Option
from jitpredict.errors import JitError
from jitpredict.output.console import Console

_SWEEP = (20, 40, 60, 80, 100)


def _share(help: str) -> Option:
    return Option(help, "0..1", min=0, max=1)


def evaluate(
    location: str,
    data: Annotated[
        str | None, Option("Use this CSV, TSV, ARFF or Parquet file, not the repository.", "TABLE")
    ] = None,
    label: options.Label = None,
    protocol: Annotated[
        Literal["time", "paper", "nested"] | None,
        Option(
            "time: learn from earlier rows, test on later. paper: 10 folds, optimistic when tuning. "
            "nested: the same folds, tuning inside each. Default: time if there are dates, else nested."
        ),
    ] = None,
    classifier: Annotated[
        list[str] | None,
        Option(
            "dt, dt-bg, dt-hs, haspo, tnb, tv, nb, la, code-la, default or shipped; repeatable. "
            "Default: those that suit the data, with baselines.",
            "NAME",
        ),
    ] = None,
    format: options.Format = "text",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    rev: options.Rev = None,
    plot: Annotated[Path | None, Option("Draw box plots of the folds: .png, .svg or .pdf.", "FILE")] = None,
    correlation_plot: Annotated[
        Path | None, Option("Draw how each parameter goes with fitness.", "FILE")
    ] = None,
    ratio: Annotated[
        list[int] | None, Option("Train on N buggy rows to 100 clean; repeatable.", "N", min=1, max=100)
    ] = None,
    sweep: Annotated[bool, Option("Try each --ratio from 20 to 100.")] = False,
    preprocess: Annotated[
        list[str] | None, Option("outliers, log, standardize, collinear or select; repeatable.", "STEP")
    ] = None,
    hms: Annotated[int | None, Option("How many settings the harmony search remembers.", "N", min=1)] = None,
    hmcr: Annotated[float | None, _share("Memory considering rate; 0 is a random search.")] = None,
    par: Annotated[float | None, _share("Pitch adjusting rate.")] = None,
    fw: Annotated[float | None, _share("Fret width of real parameters, as a share of the range.")] = None,
    fw_steps: Annotated[
        int | None, Option("Fret width of discrete parameters, in steps.", "N", min=1)
    ] = None,
    mi: Annotated[int | None, Option("How many settings to try once the memory is full.", "N", min=0)] = None,
    paper_search: Annotated[
        bool,
        Option("Search as the paper does: a random memory of 10,000 (see --hms), no tuned cut-off. Slow."),
    ] = False,
    all_parameters: Annotated[bool, Option("Search min_impurity_decrease too.")] = False,
    prune: Annotated[bool, Option("Drop hopeless settings after a few folds.")] = True,
    checkpoint: Annotated[
        Path | None, Option("Keep the search's progress here, and resume from it.", "FILE")
    ] = None,
) -> None:
    """Compare classifiers with simple baselines.

    On a repository this is a backtest in time order.

    Example: jitpredict evaluate --data bugzilla.csv --protocol paper --classifier dt --classifier haspo
    """
    from jitpredict.learning.classifiers import Recipe
    from jitpredict.training import backtest_text as backtest
    from jitpredict.training import crossval_text as evaluation
    from jitpredict.training.backtest import Backtest
    from jitpredict.training.evaluate import load_source, run_evaluation
    from jitpredict.training.local import Options
    from jitpredict.training.samples import Samples

    asked = {"hms": hms, "hmcr": hmcr, "par": par, "fw": fw, "fw_steps": fw_steps, "max_improvisations": mi}
    search: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    search |= {"checkpoint": checkpoint} | ({} if prune else {"prune_margin": None})
    recipe = Recipe(
        seed, tuple(preprocess or ()), as_paper=paper_search, all_parameters=all_parameters, search=search
    )
    ratios = [*(_SWEEP if sweep else ()), *(ratio or ())]
    choices, names = Options(seed=seed, jobs=jobs, progress=Console()), classifier or []
    source = load_source(location, rev, data, label, protocol, choices)
    if isinstance(source, Samples):
        if ratios or plot or correlation_plot:
            raise JitError(
                "class ratios and plots go with folds;"
                " add --protocol nested, or draw the backtest with `report`"
            )
    elif plot or correlation_plot:
        from jitpredict.training import plots

        plots.check_request(list(source.features), names, plot, correlation_plot)
    result = run_evaluation(source, names, protocol, recipe, choices, scheduler, ratios)
    if isinstance(result, Backtest):
        print(backtest.as_json(result, seed) if format == "json" else backtest.as_text(result, seed))
        return
    print(evaluation.as_json(result) if format == "json" else evaluation.as_text(result))
    if plot:
        plots.box_plot(result).savefig(plot)
    if correlation_plot:
        plots.correlation_plot(result).savefig(correlation_plot)
