from typing import TYPE_CHECKING, Annotated, Literal

import typer

from jitpredict.cli import common

if TYPE_CHECKING:
    from jitpredict.mining.history import History
    from jitpredict.scoring.verdict import Verdict


def score(
    ctx: typer.Context,
    revisions: Annotated[
        list[str] | None,
        typer.Argument(metavar="[REV | A..B]...", help="Default: what is staged, else HEAD."),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Score what is staged.")] = False,
    stdin: Annotated[bool, typer.Option("--stdin", help="Read one revision a line.")] = False,
    model: common.ModelPath = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the result.")] = "text",
) -> None:
    """Score commits or staged changes, each from the history before it.

    Example: jitpredict score main..HEAD
    """
    import json
    import sys

    from jitpredict.model.file import find_model
    from jitpredict.output.console import notice, wants_colour
    from jitpredict.output.data import as_data
    from jitpredict.output.text import label, render
    from jitpredict.scoring.scorer import Scorer

    project = common.open_project(ctx)
    chosen = find_model(project, model)
    named = [*(revisions or []), *(sys.stdin.read().removeprefix("\ufeff").split() if stdin else [])]
    hashes = project.repository.expand(named)
    by_default = not (named or stdin or staged)

    def job(history: "History") -> "list[Verdict]":
        scorer = Scorer(history, chosen)
        change = scorer.staged() if staged or by_default else None
        if by_default and change is None:
            return list(scorer.commits([project.repository.require_head()]))
        if staged and change is None:
            notice("nothing is staged")
        return [*scorer.commits(hashes), *([change] if change else [])]

    verdicts = common.on_history(project, job)
    if format == "json":
        print(json.dumps({"commits": [as_data(verdict) for verdict in verdicts]}))
    else:
        colour = wants_colour(sys.stdout)
        sys.stdout.writelines(render(verdict, label(verdict), colour) + "\n" for verdict in verdicts)
