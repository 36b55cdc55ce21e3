"""Which git is in use, and what follows from its version."""

import os
from collections.abc import Mapping, Sequence

from jitpredict.errors import JitError
from jitpredict.git import process

OLDEST = (2, 34)
_REFETCH_SINCE = (2, 36)
_REFETCH = "git fetch --refetch --no-filter"
_FETCH_EACH = (
    "git rev-list --objects --all --missing=print | sed -n 's/^?//p'"
    " | git -c fetch.negotiationAlgorithm=noop fetch --no-filter --no-tags --stdin origin"
)
_TRACED = {"GIT_TRACE2": "2", "GIT_TRACE2_BRIEF": "1"}
"""With these, any git command begins its standard error with its version."""


def run_checked(args: Sequence[str], env: Mapping[str, str], cwd: str) -> bytes:
    """Like `process.run`, but refuses a git that is too old. Only a failure costs another process."""
    status, out, err = process.complete(args, {**env, **_TRACED}, cwd)
    if _parse(err) < OLDEST:
        require_supported()
    return process.run(args, env, cwd) if status else out  # The trace would bury git's own error.


def require_supported() -> None:
    if (found := installed()) < OLDEST:
        raise JitError("git {}.{} is too old; install git {}.{} or later".format(*found, *OLDEST))


def installed() -> tuple[int, int]:
    return _parse(process.run(["version"], os.environ, "."))


def fetch_all() -> str:
    """The command, in backticks, with which this git completes a partial clone."""
    return f"`{_REFETCH if installed() >= _REFETCH_SINCE else _FETCH_EACH}`"


def _parse(output: bytes) -> tuple[int, int]:
    """(0, 0) if it names no version. Compiling a pattern would slow the hook."""
    numbers = output.partition(b"version ")[2].partition(b"\n")[0].split(b".")[:2]
    if len(numbers) < 2 or not all(map(bytes.isdigit, numbers)):
        return 0, 0
    return int(numbers[0]), int(numbers[1])
