"""The one kind of failure that a user is expected to see."""

import os
import sys

_EXTRAS = {"pyarrow": ("reading Parquet", "parquet"), "matplotlib": ("drawing a plot", "plots")}
_LIBRARIES = (
    "git imblearn jinja2 joblib lizard lizard_languages markupsafe numpy pandas pydriller scipy sklearn"
    " statsmodels typer"
)
"""What a whole installation has, and `hooks/run` or `pip install --no-deps` lacks."""


class JitError(Exception):
    """The job could not be done. The message gives the cause and the remedy, on one line."""


class TimeUp(JitError):
    """A time limit has passed. It can be raised anywhere, and only who set the limit may catch it."""


def missing_library(name: str) -> str | None:
    """What to install for this module. None if jitpredict does not depend on it."""
    if name in _EXTRAS:
        job, extra = _EXTRAS[name]
        return f"{job} needs {name}; run `pip install {name}`, or install jitpredict with its [{extra}] extra"
    if name in _LIBRARIES.split():
        return (
            f"this command needs {name}, which is not installed here; run `pip install .` in jitpredict's"
            " checkout, and use the `jitpredict` that it installs"
        )
    return None


def describe_failure(error: Exception) -> str:
    """One line for the user. With JITPREDICT_DEBUG set, a crash also prints its traceback."""
    if isinstance(error, JitError | OSError):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and (remedy := missing_library(error.name or "")):
        return remedy
    if os.environ.get("JITPREDICT_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    return f"internal error: {error!r}; set JITPREDICT_DEBUG=1 to see where, and please report it"
