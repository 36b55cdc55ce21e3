from typing import Annotated, Literal

import typer

from jitpredict.cli import common


def szz(
    ctx: typer.Context,
    revisions: Annotated[
        list[str] | None, typer.Argument(metavar="[REV]...", help="Default: every fix up to HEAD.")
    ] = None,
    references: Annotated[bool, typer.Option(help="Trust a message that names the commit at fault.")] = True,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the result.")] = "text",
) -> None:
    """Show the commits that each fix blames. A named commit counts as a fix whatever its message.

    Example: jitpredict szz HEAD~3
    """
    import json

    from jitpredict.labels.labeller import Labeller

    project = common.open_project(ctx)
    hashes = project.repository.expand(revisions or ["HEAD"])

    def job(history):
        history.update(hashes)
        labeller, database = Labeller(project, history.database, references), history.database
        nodes = [history.node(name) for name in hashes]
        return [
            {
                "commit": n.hash,
                "inducing": [database.node(b).hash for b in labeller.blamed(n, database.row(n.number))],
            }
            for n in nodes
        ]

    print(json.dumps({"fixes": common.on_history(project, job)}))
