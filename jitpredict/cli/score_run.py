"""What `score` does, and a way to it past Typer."""

import sys
from collections.abc import Sequence
from typing import Any

from jitpredict.cli.plain import split_options
from jitpredict.git.remote import open_repository
from jitpredict.output.console import Console, wants_colour
from jitpredict.output.data import as_data
from jitpredict.output.safe import json_line
from jitpredict.output.text import label, render
from jitpredict.project import Project
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.request import score_named


def plain_options(args: list[str]) -> dict[str, Any] | None:
    split = split_options(args, ("--model", "--format"), ("--staged", "--stdin"))
    if split is None or split[0].get("format", "text") not in ("text", "json"):
        return None
    return split[0] | {"revisions": split[1]}


def run_score(
    location: str,
    revisions: Sequence[str] = (),
    staged: bool = False,
    stdin: bool = False,
    model: str | None = None,
    format: str = "text",
) -> int:
    project = Project(open_repository(location))
    chosen = find_model(project, model)
    named = [*revisions, *(sys.stdin.read().removeprefix("\ufeff").split() if stdin else [])]
    verdicts = score_named(
        project, chosen, named if named or stdin else None, staged, Console(), clean_lines=format == "json"
    )
    if format == "json":
        sys.stdout.write(json_line({"commits": [as_data(verdict) for verdict in verdicts]}))
    else:
        colour = wants_colour(sys.stdout)
        sys.stdout.writelines(render(verdict, label(verdict), colour) + "\n" for verdict in verdicts)
    return 0
