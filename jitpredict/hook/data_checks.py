"""The state of the settings, the model and the store, for `doctor`."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress

from jitpredict.diff.globs import GlobList
from jitpredict.errors import JitError
from jitpredict.git import process
from jitpredict.git.patches import decode_path
from jitpredict.git.repository import Repository
from jitpredict.history.history import store_path
from jitpredict.hook.background import is_updating, last_failure
from jitpredict.hook.hook_checks import Diagnosis, local_date
from jitpredict.hook.staleness import staleness
from jitpredict.mining.open_history import open_history
from jitpredict.project import Project
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.reasons import counted
from jitpredict.scoring.request import SHALLOW

_BLOCKING_STAGES = ("pre-commit", "commit-msg", "pre-push")
_PATTERN_SETTINGS = ("include", "exclude", "sensitive")


def check_data(repository: Repository, hooks: Callable[[], list[Diagnosis]]) -> Iterator[Diagnosis]:
    """`hooks` waits for the probes of the hooks, which run meanwhile."""
    try:
        project = Project(repository)
    except JitError as error:
        yield Diagnosis("settings", str(error), True)
        return
    shallow = repository.is_cut_short([repository.head] if repository.head else [])
    yield _check_blocking(project.settings.block, hooks, shallow)
    budget = f"the score flags up to {project.settings.budget:g}% of the recent commits that change code"
    yield Diagnosis("budget", budget)
    yield from _check_named_files(project)
    yield from _check_patterns(project)
    if shallow:
        yield Diagnosis("history", SHALLOW, True)
    model = None
    try:
        model = find_model(project)
        yield Diagnosis("model", _describe(model))
    except JitError as error:
        yield Diagnosis("model", str(error), True)
    yield from _check_store(project, model)


def _check_blocking(block: str, hooks: Callable[[], list[Diagnosis]], shallow: bool) -> Diagnosis:
    if block == "never":
        return Diagnosis("settings", "hooks only advise")
    if not any(hook.topic in _BLOCKING_STAGES and not hook.fault for hook in hooks()):
        text = f'block is "{block}", but no hook that can block fires; run `jitpredict install`'
        return Diagnosis("settings", text, True)
    return Diagnosis(
        "settings", f"hooks block at {block}" + ", but only on hazards while the clone is shallow" * shallow
    )


def _check_named_files(project: Project) -> Iterator[Diagnosis]:
    for setting, path in (("issues", project.settings.issues), ("fix-commits", project.settings.fix_commits)):
        try:
            if path:
                project.read_named(setting, path)
        except JitError as error:
            yield Diagnosis(setting, str(error), True)


def _check_patterns(project: Project) -> Iterator[Diagnosis]:
    """A pattern for files that are gone still shapes how the history is read, so those count too."""
    settings, repository = project.settings, project.repository
    idle = [(name, pattern) for name in _PATTERN_SETTINGS for pattern in getattr(settings, name)]
    if not idle or not repository.head:
        return
    for paths in _known_paths(project, repository.head):
        files = [decode_path(path).split("/") for path in set(paths.split(b"\0")) if path]
        idle = [(name, pattern) for name, pattern in idle if not _matches_any(pattern, files)]
        if not idle:
            return
    for name, pattern in idle:
        text = f'"{pattern}" matches no file, now or in the history; correct or remove it'
        yield Diagnosis(name, text, True)


def _known_paths(project: Project, head: str) -> Iterator[bytes]:
    """Listings, the quickest first."""
    repository, view = project.repository, project.repository.view
    yield view.run("ls-tree", "-r", "-z", "--name-only", head)
    if repository.work_tree:
        yield process.run(["--bare", "ls-files", "-z"], repository.index_environment(), view.directory)
    with suppress(process.GitError):  # A partial clone may lack old trees.
        yield view.run("log", "--format=", "--name-only", "--no-renames", "-z", head)


def _matches_any(pattern: str, files: list[list[str]]) -> bool:
    return any(map(GlobList((pattern.strip().removeprefix("!"),)).covers, files))


def _describe(model: Model) -> str:
    if model.origin == "shipped":
        return "the shipped one" + (
            "" if model.head else "; run `jitpredict train` to fit one to this repository"
        )
    if not model.head:
        return f"trained on {counted(model.commits, 'commit')}"
    return f"trained on the history up to {model.head[:10]} of {local_date(model.time, '%Y-%m-%d')}"


def _check_store(project: Project, model: Model | None) -> Iterator[Diagnosis]:
    repository, path = project.repository, store_path(project)
    head = repository.head
    if not os.path.exists(path):
        yield Diagnosis("store", "none yet; the next commit or `jitpredict train` builds it")
        return
    try:
        with open_history(project) as history:
            size = f"{counted(history.database.count, 'commit')}, {os.path.getsize(path) / 1e6:.1f} MB"
            if head is None or history.database.number(head) is not None:
                yield Diagnosis("store", f"{size}, up to date")
                if head and model and (stale := staleness(history, model, head)):
                    yield Diagnosis("stale", stale)
            elif is_updating(repository):
                yield Diagnosis("store", f"{size}, being updated now")
            elif failure := last_failure(project):
                yield Diagnosis("store", f"{size}; its last update failed: {failure}", True)
            else:
                yield Diagnosis("store", f"{size}, behind HEAD; the next commit catches it up")
    except sqlite3.DatabaseError as error:
        yield Diagnosis(
            "store", f"unusable ({error}); the next commit or `jitpredict train` rebuilds it", True
        )
