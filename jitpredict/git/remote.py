"""Opening a repository that may be given by its URL."""

import os
import re
from contextlib import suppress

from jitpredict.errors import JitError
from jitpredict.git import process
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository, cache_directory, neutral_environment
from jitpredict.git.version import require_supported


def open_repository(location: str) -> Repository:
    """A path, or a URL, which is cloned into the user's cache and fetched again at each use."""
    if os.path.isdir(location) or not re.match(r"[a-z+]+://|[\w.-]+@[\w.-]+:", location):
        return Repository(location)
    import hashlib

    clone = os.path.join(cache_directory(), "clones", hashlib.sha256(location.encode()).hexdigest()[:16])
    require_supported()
    try:
        _fetch(location, os.path.abspath(clone))
    except GitError as error:
        raise JitError(f"{error}; check the URL, and that git can read it") from None
    return Repository(clone)


def _fetch(url: str, clone: str) -> None:
    from tempfile import TemporaryDirectory

    if os.path.isdir(clone):
        refs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        env = neutral_environment() | {"GIT_DIR": clone}
        process.run(["fetch", "--quiet", "--prune", "origin", *refs], env, clone)
        listing = process.run(["ls-remote", "--symref", "origin", "HEAD"], env, clone)
        if default := re.match(rb"ref: (refs/heads/\S+)\tHEAD", listing):  # It may be another branch by now.
            process.run(["symbolic-ref", "HEAD", process.decode(default[1])], env, clone)
        return
    os.makedirs(os.path.dirname(clone), mode=0o700, exist_ok=True)
    # A clone gets its name only when whole, so that a killed run leaves nothing in the next one's way.
    with TemporaryDirectory(dir=os.path.dirname(clone)) as draft:
        process.run(["clone", "--quiet", "--bare", "--", url, "clone"], neutral_environment(), draft)
        with suppress(OSError):  # Another run was quicker.
            os.rename(os.path.join(draft, "clone"), clone)
