"""What `doctor` checks: whether the hooks fire, and the state of the settings, the model and the store."""

import os
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git import process
from jitpredict.git.patches import decode_path
from jitpredict.git.repository import Repository, neutral_environment
from jitpredict.history.opening import open_history
from jitpredict.history.store.files import store_path
from jitpredict.hook import STAGES
from jitpredict.hook.background import is_updating, last_failure
from jitpredict.hook.commit import is_rebasing
from jitpredict.hook.entry import PROBE, PROBE_ANSWER, last_run_path
from jitpredict.hook.folder import HookFolder, framework_of, read_script
from jitpredict.hook.managers import JJ_WARNING, configured_in, is_wired, uses_jj, wiring_advice
from jitpredict.hook.staleness import staleness
from jitpredict.in_thread import start_in_thread
from jitpredict.project import Project
from jitpredict.scoring.ignored_settings import ignored_settings
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.request import SHALLOW
from jitpredict.settings import OWN_FILE, SHARED_FILE
from jitpredict.source.globs import GlobList
from jitpredict.wording import counted

_BLOCKING_STAGES = ("pre-commit", "commit-msg", "pre-push")
_PATTERN_SETTINGS = ("include", "exclude", "sensitive")
_PROBE_SECONDS = 20


class Diagnosis(NamedTuple):
    topic: str
    text: str
    fault: bool = False


def diagnose(repository: Repository) -> list[Diagnosis]:
    hooks = start_in_thread(lambda: _check_hooks(repository))
    data = list(_check_data(repository, hooks))
    return [*hooks(), *data]


def _check_hooks(repository: Repository) -> list[Diagnosis]:
    folder = HookFolder(repository)
    checks = [start_in_thread(partial(_check_stage, folder, stage)) for stage in STAGES]
    diagnoses = [diagnosis for check in checks if (diagnosis := check())]
    diagnoses = diagnoses or [Diagnosis("hooks", "none installed; run `jitpredict install`")]
    if uses_jj(folder):
        diagnoses.append(Diagnosis("jj", JJ_WARNING))
    if is_rebasing(repository):
        diagnoses.append(Diagnosis("rebase", "in progress; commits are not scored until it ends"))
    return diagnoses


def _check_stage(folder: HookFolder, stage: str) -> Diagnosis | None:
    ran = last_run_path(folder.repository.state_dir, stage)
    when = (
        f"last ran {_local_date(os.path.getmtime(ran), '%Y-%m-%d %H:%M')}"
        if os.path.exists(ran)
        else "not run yet"
    )
    opted_in = os.path.exists(folder.opt_in(stage))
    wanted = opted_in or not folder.shared
    whole = folder.whole_shims(stage) if wanted else []
    shims = whole + folder.joined_hooks(stage) if wanted else []
    configured = configured_in(folder, stage)
    again = f"run `jitpredict install --hook {stage}`"
    if uses_jj(folder):
        when = f"under git only, never under jj; {when}"
    if whole and framework_of(read_script(folder.kept(stage))) and whole[-1].endswith(".legacy"):
        return Diagnosis(stage, f"makes the hook manager call itself; {again}", True)
    if folder.slot(stage) in shims:
        problem = _probe(folder, stage, folder.slot(stage) in whole)
        if problem:
            return Diagnosis(stage, f"does not fire: {problem}; {again}", True)
        if configured and is_wired(folder, stage, configured[1]):
            return Diagnosis(stage, f"runs twice: it is also called from {configured[0]}; {again}", True)
        return Diagnosis(stage, f"fires ({when})")
    if configured:
        path, manager = configured
        if is_wired(folder, stage, manager):  # To try it would run everybody else's hooks too.
            return Diagnosis(stage, f"called from {path} ({when})")
        advice = wiring_advice(folder, stage, manager)
        return Diagnosis(stage, f"does not fire: git does not reach {path}; {advice}", True)
    left = wanted and any(map(os.path.lexists, (folder.shim(stage), folder.kept(stage))))
    if shims or opted_in or left or folder.has_bypassed_shim(stage):
        why = f"git now runs {os.path.join(folder.gits, stage)} in its place"
        return Diagnosis(stage, f"does not fire: {why}; {again}", True)
    return None


def _probe(folder: HookFolder, stage: str, whole: bool) -> str | None:
    """Run the shim as the hook would. It leaves out the user's own lines; nothing is scored."""
    repository, hook = folder.repository, os.path.join(folder.gits, stage)
    command = [folder.slot(stage)] if whole else [folder.shim(stage), folder.slot(stage)]
    for path in (hook, *command):
        if not os.access(path, os.X_OK):
            return f"{path} is not executable"
    try:
        done = subprocess.run(
            command if os.name == "posix" else ["sh", *command],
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


def _local_date(seconds: float, form: str) -> str:
    return time.strftime(form, time.localtime(seconds))


def _check_data(repository: Repository, hooks: Callable[[], list[Diagnosis]]) -> Iterator[Diagnosis]:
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
    yield from _check_subfolders(project)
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
    limit = ", but only on hazards while the clone is shallow" if shallow else ""
    return Diagnosis("settings", f"hooks block at {block}{limit}")


def _check_subfolders(project: Project) -> Iterator[Diagnosis]:
    """No fault, since such a file may be a test's data or come with another project's code."""
    if project.repository.work_tree:
        names = (f":(top,glob)*/**/{name}" for name in (OWN_FILE, SHARED_FILE))
        listed = project.repository.run("ls-files", "-z", "--full-name", "-co", "--exclude-standard", *names)
        folders = (path.rpartition("/")[0] for path in listed.split("\0") if path)
        yield from (Diagnosis("settings", text) for text in ignored_settings(project, folders))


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
    return f"trained on the history up to {model.head[:10]} of {_local_date(model.time, '%Y-%m-%d')}"


def _check_store(project: Project, model: Model | None) -> Iterator[Diagnosis]:
    repository, path = project.repository, store_path(project)
    head = repository.head
    if not os.path.exists(path):
        yield Diagnosis("store", "none yet; the next commit or `jitpredict train` builds it")
        return
    try:
        with open_history(project) as history:
            size = f"{counted(history.size, 'commit')}, {os.path.getsize(path) / 1e6:.1f} MB"
            if head is None or history.find(head) is not None:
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
