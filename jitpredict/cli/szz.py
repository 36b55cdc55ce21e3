from typing import Annotated, Literal

import typer

from jitpredict.cli import common


def szz(
    ctx: typer.Context,
    revisions: Annotated[
        list[str] | None, typer.Argument(metavar="[REV | A..B]...", help="Default: every fix up to HEAD.")
    ] = None,
    references: Annotated[bool, typer.Option(help="Trust a message that names the commit at fault.")] = True,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the result.")] = "text",
) -> None:
    """Show the commit that each fix blames, and why. A named commit counts as a fix whatever its message.

    Example: jitpredict szz HEAD~3
    """
    import sys

    from jitpredict.labels.szz import inquire
    from jitpredict.mining.open_history import with_history
    from jitpredict.output.console import Console, notice
    from jitpredict.output.safe import json_line
    from jitpredict.output.szz import as_data, render

    project = common.open_project(ctx)
    findings = with_history(project, lambda history: inquire(history, revisions or (), references), Console())
    if format == "json":
        sys.stdout.write(json_line({"fixes": [as_data(finding) for finding in findings]}))
    else:
        sys.stdout.write("\n".join(map(render, findings)))
    if project.repository.boundary:
        notice("this clone is shallow, so older causes cannot be found; run `git fetch --unshallow`")
    elif not findings:
        notice("found no fixes; name a commit to treat it as one, or set `fix-patterns` or `issues`")
