from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.errors import JitError
from jitpredict.output.console import Console

if TYPE_CHECKING:
    from jitpredict.git.repository import Repository

_LISTED = 20


def files(
    location: str,
    paths: Annotated[
        list[str] | None, argument("Show the past fixes of these files, by function.", "PATH")
    ] = None,
    data: Annotated[str | None, Option("Judge the rows of this table, not the repository.", "TABLE")] = None,
    label: options.Label = None,
    format: options.Format = "text",
    snapshot: Annotated[
        str | None,
        Option(
            "Learn from the files at this tag, commit or ISO date, and the fixes that followed. "
            "Default: chosen from the history.",
            "TAG|DATE",
        ),
    ] = None,
    classifier: Annotated[
        Literal["default", "tnb", "tv"], Option("An ensemble, Threshold Naive Bayes or Threshold Voting.")
    ] = "default",
    top: Annotated[
        int | None,
        Option(f"Files or functions to list; 0 for all. Default: {_LISTED}, in JSON all.", "N", min=0),
    ] = None,
    rev: options.Rev = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
) -> None:
    """List fault-prone files, or show a file's past fixes.

    Example: jitpredict files --snapshot v2.0 --top 10
    """
    from jitpredict.project import open_project

    console, listed = Console(), _LISTED if top is None else top or None
    if paths:
        if (data, label, snapshot, classifier) != (None, None, None, "default"):
            raise JitError("--data, --label, --snapshot and --classifier rank files; drop them or the paths")
        from jitpredict.files.past_fixes import find_past_fixes, fixes_json, fixes_text

        found = find_past_fixes(open_project(location), paths, rev, console)
        print(fixes_json(found, top or None) if format == "json" else fixes_text(found, listed), end="")
        return
    from jitpredict.files.survey_text import as_json, as_text

    if data is None:
        if label is not None:
            raise JitError("--label names a column of a table; add --data TABLE")
        from jitpredict.files.saved_survey import saved_survey

        project = open_project(location)
        start = None if snapshot is None else _snapshot(project.repository, snapshot)
        survey = saved_survey(
            project, rev or "HEAD", console, seed=seed, jobs=jobs, classifier=classifier, snapshot=start
        )
    else:
        if snapshot is not None or rev is not None:
            raise JitError("--snapshot and --rev choose commits, which a table lacks; drop them or --data")
        from jitpredict.files.fitting import survey_table
        from jitpredict.training.run import open_table

        survey = survey_table(open_table(data, label, console), classifier, seed, jobs)
    if format == "json":
        print(as_json(survey, top or None), end="")
    else:
        print(as_text(survey, listed), end="")


def _snapshot(repository: "Repository", text: str) -> str | datetime | None:
    """A tag that looks like a date is the tag."""
    from jitpredict.history.selection import Selection

    with suppress(JitError):
        return repository.resolve([text])[0]
    with suppress(JitError):
        return Selection.parse(None, None, None, text).until
    raise JitError(f"--snapshot {text!r} is no tag, commit or date such as 2024-12-31; check it, or fetch it")
