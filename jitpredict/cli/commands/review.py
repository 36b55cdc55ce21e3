import sys
from typing import Annotated, Literal

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.output.console import Console
from jitpredict.output.safe import json_line


def review(
    location: str,
    revisions: Annotated[
        str | None,
        argument("Default: what this branch adds, else what is staged, else the last commit.", "REV|A..B"),
    ] = None,
    staged: Annotated[bool, Option("Review what is staged.")] = False,
    worktree: Annotated[bool, Option("Review all uncommitted work, untracked files included.")] = False,
    path: options.Paths = None,
    model: options.ModelPath = None,
    format: Annotated[
        Literal["text", "markdown", "json", "line", "sarif"], Option("How to print the result.")
    ] = "text",
) -> None:
    """Say what to read first in a change or a release.

    Example: jitpredict review main..HEAD
    """
    from jitpredict.project import open_project
    from jitpredict.review.run import run_review
    from jitpredict.review.text import review_data, review_markdown, review_text
    from jitpredict.scoring.model.file import find_model

    project = open_project(location)
    found = run_review(
        project, find_model(project, model), revisions, staged, worktree, Console(), path or ()
    )
    if format == "json":
        sys.stdout.write(json_line(review_data(found)))
    elif format in ("line", "sarif"):
        from jitpredict.cli.editor_formats import write_findings
        from jitpredict.gate.findings import review_alerts

        whole = [found.change] if found.change else []
        write_findings(format, review_alerts(found, "high"), whole, project.repository)
    else:
        sys.stdout.write(review_text(found) if format == "text" else review_markdown(found))
