from enum import StrEnum
from typing import Annotated

import typer

from jitpredict.errors import JitError
from jitpredict.hooking import STAGES

Stage = StrEnum("Stage", [(stage, stage) for stage in STAGES])  # type: ignore[misc]


def install(
    ctx: typer.Context,
    hook: Annotated[
        list[Stage] | None, typer.Option(help="A stage; repeatable. Default: pre-commit and post-commit.")
    ] = None,
) -> None:
    """Install git hooks that score each commit. Hooks that are there keep running.

    Example: jitpredict install --hook commit-msg --hook pre-push
    """
    from jitpredict.git.repository import Repository
    from jitpredict.hooking.folder import HookFolder
    from jitpredict.hooking.installer import SlotTaken, install_stage
    from jitpredict.output.console import notice
    from jitpredict.output.safe import plain

    folder = HookFolder(Repository(ctx.obj))
    stages = list(dict.fromkeys(map(str, hook or ("pre-commit", "post-commit"))))
    missing = []
    for stage in stages:
        try:
            print(plain(f"{stage}: {install_stage(folder, stage)}"))
        except SlotTaken as error:
            notice(str(error))
            missing.append(stage)
    # Either of the default stages alone gives each commit its verdict.
    if missing and (hook or missing == stages):
        raise JitError(f"not installed: {', '.join(missing)}; add the line above by hand")
