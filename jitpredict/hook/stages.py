"""What every stage does before its own work."""

import os
from contextlib import suppress

from jitpredict.git.repository import Repository
from jitpredict.hook.limits import time_limit
from jitpredict.in_thread import start_in_thread


def run_stage(location: str, stage: str, args: list[str]) -> bool:
    """Whether to block."""
    with time_limit():
        opened = start_in_thread(lambda: Repository(location))
        from jitpredict.hook.commit import on_commit

        repository = opened()
        with suppress(OSError):
            os.makedirs(repository.state_dir, exist_ok=True)
            open(last_run_path(repository, stage), "w").close()
        if stage != "pre-push":
            return on_commit(repository, stage, args, is_rebasing(repository))
    from jitpredict.hook.push import on_push

    return on_push(repository)


def is_rebasing(repository: Repository) -> bool:
    return any(os.path.isdir(os.path.join(repository.git_dir, n)) for n in ("rebase-merge", "rebase-apply"))


def last_run_path(repository: Repository, stage: str) -> str:
    """An empty file whose date tells `doctor` when the stage last ran."""
    return os.path.join(repository.state_dir, f"ran-{stage}")
