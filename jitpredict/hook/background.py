"""Bringing the store up to date in a process that outlives the hook."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from jitpredict.errors import JitError, describe_failure
from jitpredict.filesystem import read_bytes, write_atomically
from jitpredict.git.repository import Repository, neutral_environment
from jitpredict.history.opening import with_history
from jitpredict.history.store.files import drop_store, store_path, writer_lock
from jitpredict.hook.shim import PACKAGES, starter
from jitpredict.project import Project

_REBUILD = "--rebuild"
_RULES_OF = "JITPREDICT_RULES_OF"
"""The commit whose rules the store is for. Empty for the work tree's."""


def _lock_path(repository: Repository) -> str:
    return os.path.join(repository.state_dir, "update.lock")


def failure_path(repository: Repository) -> str:
    """Holds the reason if the last update failed, and is empty if it succeeded."""
    return os.path.join(repository.state_dir, "update.outcome")


def last_failure(project: Project) -> str:
    """Why the last update failed. Empty if it did not, or if the store has been written since."""
    path = failure_path(project.repository)
    with suppress(OSError):
        if os.path.getmtime(path) >= os.path.getmtime(store_path(project)):
            return (read_bytes(path, 1000) or b"").decode(errors="replace")
    return ""


def is_updating(repository: Repository) -> bool:
    with writer_lock(_lock_path(repository), None) as idle:
        return not idle


def start_update(project: Project, heads: Sequence[str], rebuild: bool) -> None:
    repository = project.repository
    if is_updating(repository):
        return
    # The hook's index may be a temporary one, gone before the update reads it.
    env = neutral_environment() | {"GIT_DIR": repository.git_dir, _RULES_OF: project.base or ""}
    if repository.work_tree:
        env["GIT_WORK_TREE"] = repository.work_tree
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.IDLE_PRIORITY_CLASS
    subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", starter(__name__), PACKAGES, *heads, *[_REBUILD] * rebuild],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=repository.work_tree or repository.git_dir,
        env=env,
        start_new_session=True,
        creationflags=flags,
    )


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    repository = Repository()
    with writer_lock(_lock_path(repository), None) as alone:
        if not alone:
            return
        failure = ""
        try:
            _ = repository.view  # Nothing later makes a folder, and the lock has just shown that ours exists.
            project = Project(repository, os.environ.get(_RULES_OF))
            _update(project, [a for a in sys.argv[1:] if a != _REBUILD], _REBUILD in sys.argv)
        except Exception as error:
            failure = describe_failure(error)
        with suppress(JitError):  # The clone may have been deleted meanwhile, and must stay so.
            write_atomically(failure_path(repository), failure.encode(errors="replace"), make_folder=False)


def _update(project: Project, heads: list[str], rebuild: bool) -> None:
    if rebuild:
        drop_store(store_path(project), lambda: None)
    with_history(project, lambda history: history.update(heads, jobs=1))
    if head := Repository().head:  # The hooks that ran meanwhile left their commits to this process.
        with_history(project, lambda history: history.update([head], jobs=1))
