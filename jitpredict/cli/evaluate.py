from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from jitpredict.cli import common

_SWEEP = (20, 40, 60, 80, 100)


def _count(help: str, least: int = 1) -> Any:
    return typer.Option(min=least, metavar="N", help=help)


def _share(help: str) -> Any:
    return typer.Option(min=0, max=1, metavar="0..1", help=help)


def _file(help: str) -> Any:
    return typer.Option(metavar="FILE", dir_okay=False, help=help)


def evaluate(
    ctx: typer.Context,
    data: Annotated[
        str | None,
        typer.Option(metavar="TABLE", help="A CSV, TSV, ARFF or Parquet file, not the repository."),
    ] = None,
    label: common.Label = None,
    protocol: Annotated[
        Literal["time", "paper", "nested"] | None,
        typer.Option(
            help="time: learn from earlier rows, test on later. paper: 10 folds, optimistic when tuning. "
            "nested: the same folds, tuning inside each. Default: time if there are dates, else nested."
        ),
    ] = None,
    classifier: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="dt, dt-bg, dt-hs, haspo, tnb, tv, nb, la, code-la, default or shipped; repeatable. "
            "Default: those that suit the data, with baselines.",
        ),
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the result.")] = "text",
    seed: common.Seed = 0,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    rev: common.Rev = None,
    plot: Annotated[Path | None, _file("Draw box plots of the folds: .png, .svg or .pdf.")] = None,
    correlation_plot: Annotated[Path | None, _file("Draw how each parameter goes with fitness.")] = None,
    ratio: Annotated[
        list[int] | None,
        typer.Option(min=1, max=100, metavar="N", help="Train on N buggy rows to 100 clean; repeatable."),
    ] = None,
    sweep: Annotated[bool, typer.Option("--sweep", help="Every ratio from 100:20 to 100:100.")] = False,
    preprocess: Annotated[
        list[str] | None,
        typer.Option(metavar="STEP", help="outliers, log, standardize, collinear or select; repeatable."),
    ] = None,
    hms: Annotated[int | None, _count("Harmony memory size.")] = None,
    hmcr: Annotated[float | None, _share("Memory considering rate; 0 is a random search.")] = None,
    par: Annotated[float | None, _share("Pitch adjusting rate.")] = None,
    fw: Annotated[float | None, _share("Fret width of real parameters, as a share of the range.")] = None,
    fw_steps: Annotated[int | None, _count("Fret width of discrete parameters, in steps.")] = None,
    mi: Annotated[int | None, _count("Improvisations after the memory is filled.", least=0)] = None,
    paper_search: Annotated[
        bool,
        typer.Option(
            "--paper-search",
            help="Search as the paper does: a random memory of 10,000 (see --hms), no tuned cut-off. Slow.",
        ),
    ] = False,
    all_parameters: Annotated[
        bool, typer.Option("--all-parameters", help="Search min_impurity_decrease too.")
    ] = False,
    prune: Annotated[bool, typer.Option(help="Drop hopeless harmonies after a few folds.")] = True,
    checkpoint: Annotated[Path | None, _file("Keep the search's progress here, and resume from it.")] = None,
) -> None:
    """Measure how well classifiers find defects, beside simple baselines.

    On a repository this is a backtest in time order.

    Example: jitpredict evaluate --data bugzilla.csv --protocol paper --classifier dt --classifier haspo
    """
    from jitpredict.cli.evaluate_run import Request, run_evaluate
    from jitpredict.learning.classifiers import Recipe

    asked = {"hms": hms, "hmcr": hmcr, "par": par, "fw": fw, "fw_steps": fw_steps, "max_improvisations": mi}
    search: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    search |= {"checkpoint": checkpoint} | ({} if prune else {"prune_margin": None})
    recipe = Recipe(
        seed, tuple(preprocess or ()), as_paper=paper_search, all_parameters=all_parameters, search=search
    )
    ratios = [*(_SWEEP if sweep else ()), *(ratio or ())]
    request = Request(
        classifier or [], protocol, recipe, ratios, jobs, format == "json", plot, correlation_plot
    )
    run_evaluate(ctx.obj, rev, data, label, scheduler, request)
