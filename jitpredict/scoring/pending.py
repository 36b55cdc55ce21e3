"""What git is in the middle of, which the staged change is part of."""

import os

from jitpredict.filesystem import read_bytes
from jitpredict.git.repository import Repository


def pending_revert(repository: Repository) -> str | None:
    """A message that declares the revert in progress, if there is one."""
    reverted = _named(repository, "REVERT_HEAD")
    return f'Revert "{reverted[0][:10]}"\n\nThis reverts commit {reverted[0]}.\n' if reverted else None


def pending_merge(repository: Repository) -> list[str]:
    """The commits that are being merged into HEAD."""
    return _named(repository, "MERGE_HEAD")


def is_resolving(repository: Repository) -> bool:
    """Whether a rebase has stopped at a commit, which is being made again by hand."""
    return bool(_named(repository, "REBASE_HEAD"))


def _named(repository: Repository, file: str) -> list[str]:
    return (read_bytes(os.path.join(repository.git_dir, file)) or b"").decode(errors="replace").split()
