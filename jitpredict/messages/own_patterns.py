"""Users' regular expressions, searched for under a time limit."""

import atexit
import re
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from jitpredict.errors import JitError
from jitpredict.messages.words import regex
from jitpredict.termination import OutOfProcessorTime, processor_limit

if TYPE_CHECKING:
    from jitpredict.parallel.workers import Workers

MAX_LINE, MAX_TEXT = 500, 10_000
MAX_SECONDS = 10
"""Of processor time, for one message. Most patterns take microseconds, but `.*.*fix` can take 2 s."""
_TRIES = 2
"""An earlier Ctrl-C may have ended the process that searches."""


def first_match(patterns: tuple[str, ...], message: str) -> str | None:
    """The first of the patterns that the message matches."""
    text = "\n".join(line[:MAX_LINE].rstrip("\r") for line in message[:MAX_TEXT].split("\n"))
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        return _search(patterns, text, MAX_SECONDS)
    # Only a signal interrupts a search, and only a main thread gets one. So another process searches.
    from jitpredict.parallel.workers import WorkerLost  # Too slow an import for the hook.

    for _ in range(_TRIES):
        with suppress(WorkerLost):
            return _searcher().submit(_search, patterns, text, MAX_SECONDS)()
    raise _too_slow("a pattern", text)


def _search(patterns: tuple[str, ...], text: str, seconds: float) -> str | None:
    pattern = ""
    try:
        with processor_limit(seconds):
            for pattern in patterns:
                if regex(pattern, re.IGNORECASE | re.MULTILINE).search(text):
                    return pattern
    except OutOfProcessorTime:
        raise _too_slow(f"the pattern {pattern[:60]!r}", text) from None
    return None


@cache
def _searcher() -> "Workers":
    from jitpredict.parallel.workers import Workers

    worker = Workers(1)
    atexit.register(worker.close)
    return worker


def _too_slow(what: str, text: str) -> JitError:
    subject = text.partition("\n")[0][:60]
    return JitError(
        f"{what} of `fix-patterns` or `not-fix-patterns` took too long on the message {subject!r};"
        " remove its nested or overlapping repeats"
    )
