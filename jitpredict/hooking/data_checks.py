"""The state of the settings, the model and the store, for `doctor`."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from jitpredict.errors import JitError
from jitpredict.files import read_bytes
from jitpredict.git.repository import Repository
from jitpredict.hooking.background import failure_path, is_updating
from jitpredict.hooking.hook_checks import Finding, local_date
from jitpredict.hooking.staleness import staleness
from jitpredict.mining.history import History, store_path
from jitpredict.model.file import find_model
from jitpredict.model.model import Model
from jitpredict.project import Project


def check_data(repository: Repository) -> Iterator[Finding]:
    try:
        project = Project(repository)
    except JitError as error:
        yield Finding("settings", str(error), True)
        return
    block = project.settings.block
    yield Finding("settings", "hooks only advise" if block == "never" else f"hooks block at {block}")
    model = None
    try:
        model = find_model(project)
        yield Finding("model", _describe(model))
    except JitError as error:
        yield Finding("model", str(error), True)
    yield from _check_store(project, model)


def _describe(model: Model) -> str:
    if model.origin == "shipped":
        return "the shipped one" + (
            "" if model.head else "; run `jitpredict train` to fit one to this repository"
        )
    if not model.head:
        return f"trained on {model.commits:,} commits"
    return f"trained on the history up to {model.head[:10]} of {local_date(model.time, '%Y-%m-%d')}"


def _check_store(project: Project, model: Model | None) -> Iterator[Finding]:
    repository, path = project.repository, store_path(project)
    head = repository.head
    if not os.path.exists(path):
        yield Finding("store", "none yet; the next commit or `jitpredict train` builds it")
        return
    try:
        with closing(History(project)) as history:
            size = f"{history.database.count:,} commits, {os.path.getsize(path) / 1e6:.1f} MB"
            if head is None or history.database.number(head) is not None:
                yield Finding("store", f"{size}, up to date")
                if head and model and (stale := staleness(history, model, head)):
                    yield Finding("stale", stale)
            elif is_updating(repository):
                yield Finding("store", f"{size}, being updated now")
            elif failure := read_bytes(failure_path(repository), 1000):
                yield Finding(
                    "store", f"{size}; its last update failed: {failure.decode(errors='replace')}", True
                )
            else:
                yield Finding("store", f"{size}, behind HEAD; the next commit catches it up")
    except sqlite3.DatabaseError as error:
        yield Finding("store", f"unusable ({error}); the next commit or `jitpredict train` rebuilds it", True)
