import sys
from typing import Annotated

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.output.console import Console, wants_colour
from jitpredict.output.safe import json_line


def score(
    location: str,
    revisions: Annotated[
        list[str] | None, argument("Default: what is staged, else HEAD or what it merged.", "[REV | A..B]...")
    ] = None,
    staged: Annotated[bool, Option("Score what is staged.")] = False,
    worktree: Annotated[bool, Option("Score all uncommitted work, untracked files included.")] = False,
    stdin: Annotated[bool, Option("Read one revision a line.")] = False,
    model: options.ModelPath = None,
    format: options.Format = "text",
) -> None:
    """Score commits or uncommitted changes, each from the history before it.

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
        project, chosen, asked, staged, Console(), clean_lines=format == "json", worktree=worktree
    )
    if format == "json":
        sys.stdout.write(json_line({"commits": [as_data(verdict) for verdict in verdicts]}))
    else:
        colour = wants_colour(sys.stdout)
        sys.stdout.writelines(render(v, label(v, worktree), colour) + "\n" for v in verdicts)
