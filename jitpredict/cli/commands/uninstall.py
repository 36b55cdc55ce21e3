from jitpredict.hook import STAGES
from jitpredict.output.safe import plain


def uninstall(location: str) -> None:
    """Remove the hooks that `install` added.

    Your own hooks stay.

    Example: jitpredict uninstall
    """
    from jitpredict.git.repository import Repository
    from jitpredict.hook.folder import HookFolder
    from jitpredict.hook.installer import tidy_up, uninstall_stage
    from jitpredict.hook.transaction import all_or_nothing

    current = HookFolder(Repository(location))
    # The hooks may be older than core.hooksPath.
    folders = (current, HookFolder(current.repository, current.default))
    with all_or_nothing() as changes:
        done = [f"{s}: {what}" for f in folders for s in STAGES if (what := uninstall_stage(changes, f, s))]
    if done:
        tidy_up(current)
    print("\n".join(map(plain, done)) or "no hook of `jitpredict install` is here")
