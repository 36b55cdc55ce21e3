from typing import Annotated

import typer

from jitpredict.hook import STAGES


def hook(
    ctx: typer.Context,
    stage: Annotated[str, typer.Argument(metavar="STAGE", help=f"One of {', '.join(STAGES)}.")],
    args: Annotated[list[str] | None, typer.Argument(metavar="[ARGS]...", help="Git's arguments.")] = None,
) -> None:
    """What an installed hook runs. Exits 1 to block; else 0, even if it fails.

    Example: jitpredict hook commit-msg .git/COMMIT_EDITMSG
    """
    from jitpredict.hook.entry import run_and_exit

    run_and_exit(ctx.obj, [stage, *(args or [])])
