"""Opening a repository that may be given by its URL."""

import os
import re

from jitpredict.git import process
from jitpredict.git.repository import Repository, cache_directory, neutral_environment


def open_repository(location: str) -> Repository:
    """A path, or a URL, which is cloned into the user's cache and fetched again at each use."""
    if os.path.isdir(location) or not re.match(r"[a-z+]+://|[\w.-]+@[\w.-]+:", location):
        return Repository(location)
    import hashlib

    clones = os.path.join(cache_directory(), "clones")
    clone = os.path.join(clones, hashlib.sha256(location.encode()).hexdigest()[:16])
    os.makedirs(clones, mode=0o700, exist_ok=True)
    if os.path.isdir(clone):
        refs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        process.run(["fetch", "--quiet", "--prune", "origin", *refs], neutral_environment(), clone)
    else:
        process.run(["clone", "--quiet", "--bare", "--", location, clone], neutral_environment(), clones)
    return Repository(clone)
