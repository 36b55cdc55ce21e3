from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from jitpredict.cli import common
from jitpredict.errors import JitError

if TYPE_CHECKING:
    from jitpredict.git.repository import Repository

_LISTED = 20
_Data = Annotated[str | None, typer.Option(metavar="TABLE", help="Judge the rows of this table instead.")]


def files(
    ctx: typer.Context,
    data: _Data = None,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The table's label. Default: found by its name.")
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the result.")] = "text",
    snapshot: Annotated[
        str | None,
        typer.Option(
            metavar="TAG|DATE",
            help="Learn from the files at this tag, commit or ISO date, and the fixes that followed. "
            "Default: chosen from the history.",
        ),
    ] = None,
    classifier: Annotated[
        Literal["default", "tnb", "tv"],
        typer.Option(help="An ensemble, Threshold Naive Bayes or Threshold Voting."),
    ] = "default",
    top: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"Files to list; 0 for all. Default: {_LISTED}, in JSON all."),
    ] = None,
    rev: common.Rev = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = None,
) -> None:
    """List the fault-prone files, with the thresholds that each exceeds.

    Example: jitpredict files --snapshot v2.0 --top 10
    """
    from jitpredict.output import files as hotspots
    from jitpredict.output.console import Console

    console = Console()
    if data is None:
        if label is not None:
            raise JitError("--label names a column of a table; add --data TABLE")
        from jitpredict.files.saved_survey import remembered_survey

        project = common.open_project(ctx)
        start = None if snapshot is None else _snapshot(project.repository, snapshot)
        survey = remembered_survey(
            project, rev or "HEAD", console, seed=seed, jobs=jobs, classifier=classifier, snapshot=start
        )
    else:
        if snapshot is not None or rev is not None:
            raise JitError("--snapshot and --rev choose commits, which a table lacks; drop them or --data")
        from jitpredict.files.table import survey_table
        from jitpredict.tables import read_table

        table = read_table(data, label)
        for line in table.describe().splitlines():
            console.notice(line)
        survey = survey_table(table, classifier, seed, jobs)
    if format == "json":
        print(hotspots.as_json(survey, top or None), end="")
    else:
        print(hotspots.as_text(survey, _LISTED if top is None else top or None), end="")


def _snapshot(repository: "Repository", text: str) -> str | datetime | None:
    """A tag that looks like a date is the tag."""
    with suppress(JitError):
        return repository.resolve([text])[0]
    with suppress(JitError):
        return common.selection(None, None, None, text).until
    raise JitError(f"--snapshot {text!r} is no tag, commit or date such as 2024-12-31; check it, or fetch it")
