"""What `mine` does, and a way to it past Typer."""

import sys
from typing import Any

from jitpredict.cli.plain import split_options
from jitpredict.filesystem import replacing
from jitpredict.git.remote import open_repository
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.mining.open_history import with_history
from jitpredict.output.console import Console, notice
from jitpredict.output.rows import write_csv
from jitpredict.project import Project
from jitpredict.scoring.reasons import counted


def plain_options(args: list[str]) -> dict[str, Any] | None:
    split = split_options(args, ("--out", "--rev", "--since", "--until"))
    return split[0] if split and "out" in split[0] and not split[1] else None


def run_mine(
    location: str,
    out: str,
    rev: str | None = None,
    after: str | None = None,
    since: str | None = None,
    until: str | None = None,
    jobs: int | None = None,
) -> int:
    selection = Selection.parse(rev, after, since, until)
    project = Project(open_repository(location))
    examples = with_history(
        project, lambda history: load_dataset(history, selection, jobs), Console()
    ).examples
    if out == "-":
        write_csv(examples, sys.stdout)
        return 0
    with replacing(out) as draft, open(draft, "w", encoding="utf-8", newline="") as file:
        write_csv(examples, file)
    buggy = sum(example.label is not None for example in examples)
    notice(f"wrote {counted(len(examples), 'commit')}, {buggy:,} of them buggy, to {out}")
    return 0
