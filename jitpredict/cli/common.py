"""What the commands share: options, and the project that they work on."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from jitpredict.history.selection import Selection
    from jitpredict.project import Project

Rev = Annotated[
    str | None,
    typer.Option(
        "--rev", "--branch", "--to-tag", metavar="REV", help="Use nothing after this commit, branch or tag."
    ),
]
After = Annotated[
    str | None, typer.Option("--from-tag", metavar="REV", help="Only the commits after this tag or commit.")
]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="Only the commits from this ISO date on.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Use nothing committed after this ISO date.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Processes to use. Default: one for each core.")
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result.")
]
Label = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The table's label. Default: found by its name.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, not on local processes.")
]
ModelPath = Annotated[str | None, typer.Option("--model", metavar="PATH", help="The model file to use.")]


def open_project(ctx: typer.Context) -> "Project":
    """The repository that -C names."""
    from jitpredict.git.remote import open_repository
    from jitpredict.project import Project

    return Project(open_repository(ctx.obj))


def selection(rev: str | None, after: str | None, since: str | None, until: str | None) -> "Selection":
    from jitpredict.history.selection import Selection

    return Selection.parse(rev, after, since, until)
