"""A throwaway checkout in which to run the user's command, so that their own is never touched."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jitpredict.filesystem import scratch_folder
from jitpredict.git import process
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository, neutral_environment
from jitpredict.progress import Progress
from jitpredict.termination import unwinding_on_signals

_LARGEST_COPY = 2 << 30
"""Bytes of one ignored file or folder."""
_SECONDS_TO_END = 5
_STDERR = 2
_ON_CUE = 'read cue && exec /bin/sh -c "$0"'
"""A command that began at once would be left running by a signal that comes while it is being started."""


class Checkout:
    def __init__(self, repository: Repository, root: Path, progress: Progress) -> None:
        self._root, self._home = root, Path(repository.work_tree or repository.cwd)
        self._cwd = root / Path(repository.cwd).relative_to(self._home)
        self._extras = _extras(self._home, progress) if repository.work_tree else []
        self._editable = _editable_projects(self._home, self._extras)

    def run(self, command: str, commit: str) -> int:
        """The command's exit status at this commit, or minus the signal that ended it."""
        _git(self._root, "checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit)
        for name in self._extras:  # Each time, since a commit that tracks one takes it away with it.
            self._copy(name)
        self._cwd.mkdir(parents=True, exist_ok=True)
        child = subprocess.Popen(
            command if sys.platform == "win32" else ["/bin/sh", "-c", _ON_CUE, command],
            shell=sys.platform == "win32",
            cwd=self._cwd,
            env=self._environment(),
            stdin=subprocess.PIPE,
            stdout=_STDERR,
            start_new_session=True,
        )
        try:
            child.communicate(b"\n")
            return child.returncode
        except BaseException:
            _end(child)
            raise

    def _copy(self, name: str) -> None:
        """Unless the commit or an earlier build has put something there."""
        source, target = self._home / name, self._root / name
        if not target.parent.resolve().is_relative_to(self._root):
            return
        with suppress(OSError):
            target.rmdir()  # Git leaves an empty folder for a submodule.
        if os.path.lexists(target):
            return
        with suppress(FileNotFoundError, FileExistsError, NotADirectoryError):
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir() and not source.is_symlink():
                shutil.copytree(source, target, symlinks=True, ignore=_not_copied)
            elif not _not_copied(str(source.parent), [source.name]):
                shutil.copy2(source, target, follow_symlinks=False)

    def _environment(self) -> dict[str, str]:
        """Python must import the commit's code: not the user's files, nor the last commit's bytecode."""
        env = neutral_environment() | {"PYTHONDONTWRITEBYTECODE": "1", "PWD": str(self._cwd)}
        paths = [self._moved(Path(path)) for path in env.get("PYTHONPATH", "").split(os.pathsep) if path]
        for project in map(self._moved, self._editable):
            paths.append(project / "src" if (project / "src").is_dir() else project)
        if paths:
            env["PYTHONPATH"] = os.pathsep.join(map(str, paths))
        return env

    def _moved(self, path: Path) -> Path:
        return self._root / path.relative_to(self._home) if path.is_relative_to(self._home) else path


@contextmanager
def throwaway_checkout(repository: Repository, commit: str, progress: Progress) -> Iterator[Checkout]:
    home = Path(repository.work_tree or repository.cwd)
    with unwinding_on_signals(), scratch_folder() as folder:
        root = Path(folder).resolve() / home.name
        try:
            _git(home, "worktree", "add", "--detach", "--no-checkout", str(root), commit)
            yield Checkout(repository, root, progress)
        finally:
            with suppress(GitError):  # It was never added.
                _git(home, "worktree", "remove", "--force", "--force", str(root))


def _git(folder: Path, *args: str) -> list[str]:
    """The entries of its output. No hook runs, and the user's index is not refreshed."""
    env = neutral_environment() | {"GIT_OPTIONAL_LOCKS": "0"}
    status, output, errors = process.complete(["-c", f"core.hooksPath={os.devnull}", *args], env, str(folder))
    if status:
        raise GitError(args[0], errors)
    return process.decode(output).split("\0")[:-1]


def _extras(home: Path, progress: Progress) -> list[str]:
    """What the user has and no commit brings: new, untracked and ignored files, and submodules' content."""
    status = _git(home, "status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching")
    new = [entry[3:] for entry in status if entry[0] in "?!A" or entry[1] == "A"]
    if len(new) < len(status):
        progress.notice("your uncommitted changes to tracked files are not in the builds")
    staged = _git(home, "ls-files", "--stage", "-z")
    submodules = [entry.partition("\t")[2] for entry in staged if entry.startswith("160000")]
    kept = []
    for name in new + submodules:
        if _is_too_large(home / name):
            progress.notice(f"{name} holds over {_LARGEST_COPY >> 30} GB, so the builds go without it")
        elif "__pycache__" not in Path(name).parts:
            kept.append(name)
    return kept


def _is_too_large(path: Path) -> bool:
    room = _LARGEST_COPY
    for file in path.rglob("*") if path.is_dir() and not path.is_symlink() else [path]:
        with suppress(OSError):
            room -= file.lstat().st_size
        if room < 0:
            return True
    return False


def _not_copied(folder: str, names: list[str]) -> list[str]:
    """Another repository's `.git`, and what cannot be read as a file, such as a socket."""

    def can_copy(path: str) -> bool:
        is_plain = os.path.isfile(path) or os.path.isdir(path)
        return os.path.islink(path) or (is_plain and os.access(path, os.R_OK))

    return [name for name in names if name == ".git" or not can_copy(os.path.join(folder, name))]


def _editable_projects(home: Path, extras: list[str]) -> list[Path]:
    """The user's folders that `pip install -e` has tied to the active environment, or to one among them."""
    active = [Path(os.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if name in os.environ]
    projects = []
    local = [(home / name).parent if name.endswith("pyvenv.cfg") else home / name for name in extras]
    for environment in active + local:
        for packages in ("lib/python*/site-packages", "Lib/site-packages"):
            for record in environment.glob(f"{packages}/*.dist-info/direct_url.json"):
                origin = json.loads(record.read_bytes())
                if origin.get("dir_info", {}).get("editable"):
                    projects.append(Path(url2pathname(urlsplit(origin["url"]).path)).resolve())
    return [project for project in dict.fromkeys(projects) if project.is_relative_to(home)]


def _end(child: "subprocess.Popen[bytes]") -> None:
    """With all that it started, which would otherwise go on writing in the checkout."""
    if sys.platform == "win32":
        child.kill()
    else:
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(child.pid, signal.SIGTERM)
            child.wait(_SECONDS_TO_END)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()
