from typing import Annotated, Literal

import typer

from jitpredict.cli import common


def score(
    ctx: typer.Context,
    revisions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[REV | A..B]...", help="Default: what is staged, else HEAD or what it merged."
        ),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Score what is staged.")] = False,
    stdin: Annotated[bool, typer.Option("--stdin", help="Read one revision a line.")] = False,
    model: common.ModelPath = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the result.")] = "text",
) -> None:
    """Score commits or staged changes, each from the history before it.

    Example: jitpredict score main..HEAD
    """
    from jitpredict.cli.score_run import run_score

    run_score(ctx.obj, revisions or (), staged, stdin, model, format)
