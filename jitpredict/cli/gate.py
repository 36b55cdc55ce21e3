from typing import Annotated, Literal

import typer

from jitpredict.cli import common
from jitpredict.output.gate import FORMATS


def gate(
    ctx: typer.Context,
    revisions: Annotated[
        str | None,
        typer.Argument(
            metavar="[BASE..HEAD]",
            help="Default: the pull request or push on GitHub and GitLab; elsewhere, what this branch adds.",
        ),
    ] = None,
    fail_on: Annotated[
        Literal["high", "buggy", "never"] | None,
        typer.Option(help="The risk that fails the change. Default: the `fail-on` setting, else high."),
    ] = None,
    model: common.ModelPath = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="|".join(FORMATS), help="Default: github on GitHub Actions, else text."),
    ] = None,
) -> None:
    """Point out risky commits, and pass or fail a change as a whole.

    Example: jitpredict gate origin/main..HEAD
    """
    from jitpredict.cli.gate_run import run_gate

    raise typer.Exit(run_gate(ctx.obj, revisions, fail_on, model, format))
