from typing import Annotated

from jitpredict.cli.options import argument
from jitpredict.hook import STAGES


def hook(
    location: str,
    stage: Annotated[str, argument(f"One of {', '.join(STAGES)}.", "STAGE")],
    args: Annotated[list[str] | None, argument("What git passes to the hook.", "ARGS")] = None,
) -> None:
    """Run the check of one git hook.

    Installed hooks call this. It exits with 1 to block, and otherwise with 0, even if it fails.

    Example: jitpredict hook commit-msg .git/COMMIT_EDITMSG
    """
    from jitpredict.hook.entry import run_and_exit

    run_and_exit(location, [stage, *(args or [])])
