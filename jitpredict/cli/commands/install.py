from typing import Annotated, Literal

from jitpredict.cli.options import Option
from jitpredict.errors import JitError
from jitpredict.hook import STAGES
from jitpredict.output.console import notice
from jitpredict.output.safe import plain

Stage = Literal[STAGES]  # type: ignore[valid-type]


def install(
    location: str,
    hook: Annotated[
        list[Stage] | None, Option("The hook to install; repeatable. Default: pre-commit and post-commit.")
    ] = None,
) -> None:
    """Install git hooks that check each commit.

    Your own hooks keep running.

    Example: jitpredict install --hook commit-msg --hook pre-push
    """
    from jitpredict.git.repository import Repository
    from jitpredict.hook.folder import HookFolder, SlotTaken
    from jitpredict.hook.installer import install_stage
    from jitpredict.hook.managers import JJ_WARNING, uses_jj
    from jitpredict.hook.transaction import all_or_nothing

    folder = HookFolder(Repository(location))
    stages = list(dict.fromkeys(map(str, hook or ("pre-commit", "post-commit"))))
    done, missing = {}, {}
    with all_or_nothing() as changes:
        for stage in stages:
            try:
                done[stage] = install_stage(changes, folder, stage)
            except SlotTaken as error:
                missing[stage] = str(error)
    for stage, what in done.items():
        print(plain(f"{stage}: {what}"))
    for why in missing.values():
        notice(why)
    if uses_jj(folder):
        notice(JJ_WARNING)
    # Either of the default stages alone gives each commit its verdict.
    if missing and (hook or not done):
        raise JitError(f"not installed: {', '.join(missing)}; see above for what to do by hand")
