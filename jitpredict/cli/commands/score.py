import sys
from typing import Annotated, Literal

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.output.console import Console, wants_colour
from jitpredict.output.safe import json_line


def score(
    location: str,
    revisions: Annotated[
        list[str] | None, argument("Default: what is staged, else HEAD or what it merged.", "REV|A..B")
    ] = None,
    staged: Annotated[bool, Option("Score what is staged.")] = False,
    worktree: Annotated[bool, Option("Score all uncommitted work, untracked files included.")] = False,
    stdin: Annotated[bool, Option("Read revisions from stdin, one a line.")] = False,
    path: options.Paths = None,
    fail_on: Annotated[
        Literal["high", "buggy", "never"] | None,
        Option("Exit with 1 at this risk, unless it is accepted. Default: never."),
    ] = None,
    model: options.ModelPath = None,
    format: Annotated[Literal["text", "json", "line", "sarif"], Option("How to print the result.")] = "text",
) -> int:
    """Say how risky commits or uncommitted changes are.

    Example: jitpredict score main..HEAD
    """
    from jitpredict.project import open_project
    from jitpredict.scoring.model.file import find_model
    from jitpredict.scoring.request import score_named
    from jitpredict.scoring.text import label, render
    from jitpredict.scoring.verdict import as_data

    project = open_project(location)
    chosen = find_model(project, model)
    named = [*(revisions or ()), *(sys.stdin.read().removeprefix("\ufeff").split() if stdin else [])]
    asked = named if named or stdin else None
    verdicts = score_named(
        project,
        chosen,
        asked,
        staged,
        Console(),
        clean_lines=format == "json",
        worktree=worktree,
        paths=path or (),
    )
    if format == "json":
        sys.stdout.write(json_line({"commits": [as_data(verdict) for verdict in verdicts]}))
    elif format == "text":
        colour = wants_colour(sys.stdout)
        sys.stdout.writelines(render(v, label(v, worktree), colour) + "\n" for v in verdicts)
    else:
        from jitpredict.cli.editor_formats import write_findings
        from jitpredict.gate.findings import verdict_alerts

        found = [each for verdict in verdicts for each in verdict_alerts(verdict, fail_on or "high")]
        write_findings(format, found, verdicts, project.repository)
    return int(any(verdict.is_stopped_at(fail_on or "never") for verdict in verdicts))
