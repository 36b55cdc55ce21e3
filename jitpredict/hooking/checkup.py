"""What `doctor` finds."""

import os
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.files import read_bytes
from jitpredict.git.repository import Repository, neutral_environment
from jitpredict.hooking import STAGES
from jitpredict.hooking.background import failure_path, is_updating
from jitpredict.hooking.entry import PROBE, PROBE_ANSWER
from jitpredict.hooking.folder import HookFolder
from jitpredict.hooking.managers import configured_in, is_wired
from jitpredict.hooking.stages import is_rebasing, last_run_path
from jitpredict.hooking.staleness import staleness
from jitpredict.mining.history import History, store_path
from jitpredict.model.file import find_model
from jitpredict.model.model import Model
from jitpredict.project import Project

_PROBE_SECONDS = 20


class Finding(NamedTuple):
    topic: str
    text: str
    fault: bool = False


def check_hooks(repository: Repository) -> Iterator[Finding]:
    folder = HookFolder(repository)
    findings = [finding for stage in STAGES if (finding := _check_stage(folder, stage))]
    yield from findings or [Finding("hooks", "none installed; run `jitpredict install`")]
    if is_rebasing(repository):
        yield Finding("rebase", "in progress; commits are not scored until it ends")


def _check_stage(folder: HookFolder, stage: str) -> Finding | None:
    ran = last_run_path(folder.repository, stage)
    when = (
        f"last ran {_date(os.path.getmtime(ran), '%Y-%m-%d %H:%M')}" if os.path.exists(ran) else "not run yet"
    )
    opted_in = os.path.exists(folder.opt_in(stage))
    shims = folder.shims(stage) if opted_in or not folder.shared else []
    if folder.slot(stage) in shims:
        problem = _probe(folder, stage)
        if problem:
            return Finding(stage, f"does not fire: {problem}; run `jitpredict install --hook {stage}`", True)
        return Finding(stage, f"fires ({when})")
    if configured := configured_in(folder, stage):
        path, manager = configured
        if is_wired(folder, stage, manager):  # To try it would run everybody else's hooks too.
            return Finding(stage, f"called from {path} ({when})")
        remedy = {"pre-commit": f"run `pre-commit install -t {stage}`", "lefthook": "run `lefthook install`"}
        advice = remedy.get(manager, "make it executable")
        return Finding(stage, f"does not fire: git does not reach {path}; {advice}", True)
    if shims or opted_in or os.path.lexists(folder.kept(stage)) or folder.has_bypassed_shim(stage):
        why = f"git now runs {os.path.join(folder.gits, stage)} in its place"
        return Finding(stage, f"does not fire: {why}; run `jitpredict install --hook {stage}`", True)
    return None


def _probe(folder: HookFolder, stage: str) -> str | None:
    """Run the hook as git would. The shim leaves out the hook that it displaced; nothing is scored."""
    repository, hook = folder.repository, os.path.join(folder.gits, stage)
    script = hook if folder.husky else folder.slot(stage)
    for path in (hook, script):
        if not os.access(path, os.X_OK):
            return f"{path} is not executable"
    try:
        done = subprocess.run(
            [script] if os.name == "posix" else ["sh", script],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=repository.work_tree or repository.git_dir,
            env=neutral_environment() | {PROBE: "1", "GIT_DIR": repository.git_dir},
            timeout=_PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (done.stdout + done.stderr).decode(errors="replace").strip()
    if PROBE_ANSWER in said:
        return None
    return said.partition("\n")[0].removeprefix("jitpredict: ").partition(";")[0] or "it gave no answer"


def check_data(repository: Repository) -> Iterator[Finding]:
    """The settings, the model and the store."""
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
    return f"trained on {model.commits:,} commits" + (
        f", up to {model.head[:10]} of {_date(model.time, '%Y-%m-%d')}" if model.head else ""
    )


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


def _date(seconds: float, form: str) -> str:
    return time.strftime(form, time.localtime(seconds))
