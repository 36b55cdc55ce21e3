"""Where the measures of files, and surveys, are kept."""

import os
from importlib.metadata import version

from jitpredict.history.cache import Cache

_FORMAT = 4
"""Raise it with any change to what is measured or to how a survey is made."""


def files_cache(state_dir: str) -> Cache:
    return Cache(os.path.join(state_dir, "files.sqlite"), (_FORMAT, version("lizard")))
