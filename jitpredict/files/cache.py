"""Where the measures of files, and surveys, are kept."""

import os
from importlib.metadata import version

from jitpredict.fingerprint import code_fingerprint
from jitpredict.history.cache import Cache


def files_cache(state_dir: str) -> Cache:
    return Cache(os.path.join(state_dir, "files.sqlite"), (code_fingerprint(state_dir), version("lizard")))
