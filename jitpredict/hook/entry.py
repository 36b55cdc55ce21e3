"""What `jitpredict hook` runs. Whatever goes wrong here, the commit goes ahead."""

import gc
import os
import sys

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
    from jitpredict.hook.stages import run_stage

    return run_stage(location, args[0], args[1:])


def _report(error: Exception) -> None:
    from contextlib import suppress

    with suppress(Exception):  # Stderr may be closed.
        from jitpredict.output.console import notice

        notice(f"not scored: {describe_failure(error)}")


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, OSError):  # Nobody is listening.
            continue
