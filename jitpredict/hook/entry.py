"""What `jitpredict hook` runs. Whatever goes wrong here, the commit goes ahead."""

import gc
import os
import sys
from contextlib import suppress

from jitpredict import __version__
from jitpredict.errors import JitError, describe_failure
from jitpredict.hook import STAGES

PROBE = "JITPREDICT_PROBE"
"""When set, the hook only shows that it was reached."""
PROBE_ANSWER = "jitpredict: reached version "


def run_and_exit(location: str, args: list[str]) -> None:
    gc.disable()
    blocked = False
    try:
        blocked = _run(location, args)
    except Exception as error:
        _report(error)
    finally:
        _flush()
    status = os.environ.get("JITPREDICT_BLOCK_STATUS", "")
    # Tearing the interpreter down would take a tenth of the hook's time.
    os._exit((int(status) if status.isdecimal() else 1) if blocked else 0)


def _run(location: str, args: list[str]) -> bool:
    if not args or args[0] not in STAGES:
        raise JitError(f"`hook` needs a stage; name one of {', '.join(STAGES)}")
    if os.environ.get(PROBE):
        print(PROBE_ANSWER + __version__)
        return False
    return _run_stage(location, args[0], args[1:])


def _run_stage(location: str, stage: str, args: list[str]) -> bool:
    """Whether to block. The imports are here so that a failure of theirs is reported like any other."""
    from jitpredict.git.repository import Repository
    from jitpredict.in_thread import start_in_thread

    opened = start_in_thread(lambda: Repository(location))
    from jitpredict.hook.commit import on_commit
    from jitpredict.hook.limits import time_limit

    with time_limit():
        repository = opened()
        with suppress(OSError):
            os.makedirs(repository.state_dir, exist_ok=True)
            open(last_run_path(repository.state_dir, stage), "w").close()
        if stage != "pre-push":
            return on_commit(repository, stage, args)
    from jitpredict.hook.push import on_push

    return on_push(repository)


def last_run_path(state_dir: str, stage: str) -> str:
    """An empty file whose date tells `doctor` when the stage last ran."""
    return os.path.join(state_dir, f"ran-{stage}")


def _report(error: Exception) -> None:
    with suppress(Exception):  # Stderr may be closed.
        from jitpredict.output.console import notice

        notice(f"not scored: {describe_failure(error)}")


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError):  # Nobody is listening.
            stream.flush()
