"""The one kind of failure that a user is expected to see."""

import os
import sys


class JitError(Exception):
    """The job could not be done. The message gives the cause and the remedy, on one line."""


class TimeUp(JitError):
    """A time limit has passed. It can be raised anywhere, and only who set the limit may catch it."""


def describe_failure(error: Exception) -> str:
    """One line for the user. With JITPREDICT_DEBUG set, a crash also prints its traceback."""
    if isinstance(error, JitError | OSError):
        return str(error)
    if os.environ.get("JITPREDICT_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    return f"internal error: {error!r}; set JITPREDICT_DEBUG=1 to see where, and please report it"
