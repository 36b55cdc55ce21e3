"""Opening a project's history, and rebuilding its store if that is damaged."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from jitpredict.errors import JitError
from jitpredict.history.history import History
from jitpredict.history.store.database import remove_store
from jitpredict.history.store.files import is_damage, store_path
from jitpredict.progress import SILENT, Progress
from jitpredict.project import Project

Result = TypeVar("Result")


def open_history(
    project: Project, progress: Progress = SILENT, path: str | None = None
) -> "closing[History]":
    return closing(History(project, progress, path))


def with_history(project: Project, job: Callable[[History], Result], progress: Progress = SILENT) -> Result:
    """Do a job on the project's history. The store is a cache: if damaged, rebuild it and start again."""
    for last_try in (False, True):
        try:
            with open_history(project, progress) as history:
                return job(history)
        except sqlite3.DatabaseError as error:
            if last_try or not is_damage(error):
                raise JitError(
                    f"cannot use the store in {project.repository.state_dir} ({error});"
                    " check the free space and the permissions there"
                ) from None
            progress.notice(f"rebuilding the store: {error}")
            try:
                remove_store(store_path(project))
            except PermissionError:  # Windows cannot delete an open file.
                raise JitError(
                    f"cannot delete {store_path(project)}; try again when no other program has it open"
                ) from None
    raise AssertionError
