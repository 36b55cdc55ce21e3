from typing import Annotated, Literal

import typer

from jitpredict.cli import common
from jitpredict.errors import JitError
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
    import os
    import sys
    from importlib import import_module

    from jitpredict.gate.judge import judge
    from jitpredict.gate.ranges import find_span
    from jitpredict.gate.services import on_github
    from jitpredict.git.remote import open_repository
    from jitpredict.model.file import find_model
    from jitpredict.project import Project

    format = format or ("github" if on_github(os.environ) else "text")
    if format not in FORMATS:
        raise JitError(f"{format!r} is not a format; use one of: {', '.join(FORMATS)}")
    repository = open_repository(ctx.obj)
    span = find_span(repository, revisions, os.environ)
    project = Project(repository, base=span.rules)
    chosen, level = find_model(project, model), fail_on or project.settings.fail_on
    judgement = common.on_history(project, lambda history: judge(history, chosen, span, level))
    import_module(f"jitpredict.output.gate.{format}").write(judgement, sys.stdout)
    sys.stdout.flush()  # A report that cannot be written is a failure, whatever the outcome.
    if judgement.outcome == "failed":
        raise typer.Exit(1)
