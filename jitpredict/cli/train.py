from typing import Annotated, Literal

import typer

from jitpredict.cli import common


def train(
    ctx: typer.Context,
    rev: common.Rev = None,
    after: common.After = None,
    since: common.Since = None,
    until: common.Until = None,
    data: Annotated[
        str | None, typer.Option(metavar="TABLE", help="Learn from a table, not a repository.")
    ] = None,
    label: common.Label = None,
    repo: Annotated[
        list[str] | None,
        typer.Option(metavar="REPO", help="Make one model of many repositories: a path or URL; repeatable."),
    ] = None,
    repos: Annotated[str | None, typer.Option(metavar="FILE", help="The same, listed one a line.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="PATH", help="Save here, and leave the live model alone.")
    ] = None,
    features: Annotated[
        Literal["all", "kamei"], typer.Option(help="kamei: the paper's model alone, on the 14 metrics.")
    ] = "all",
    harmonies: Annotated[int, typer.Option(min=1, metavar="N", help="The search's budget.")] = 12,
    seed: common.Seed = 0,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
) -> None:
    """Mine what is new, learn from it, save the model and say how good it is.

    Example: jitpredict train --rev v2.0 --model old.json
    """
    from jitpredict.cli.train_run import run_train
    from jitpredict.training.request import Request

    request = Request(ctx.obj, common.selection(rev, after, since, until), data, label, repo or [], repos)
    choices = {"kamei": features == "kamei", "harmonies": harmonies, "seed": seed, "jobs": jobs}
    print(run_train(request, model, rev is not None or until is not None, scheduler, **choices))
