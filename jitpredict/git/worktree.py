"""Uncommitted work, read without writing to the repository."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from jitpredict.errors import JitError
from jitpredict.filesystem import scratch_folder
from jitpredict.git.process import GitError, encode
from jitpredict.git.repository import Repository
from jitpredict.git.view import MAX_FILE_BYTES
from jitpredict.termination import unwinding_on_signals

_NO_FILTER = ("unspecified", "unset")
_NO_MONITOR = {"core.fsmonitor": ""}
_STAGING = _NO_MONITOR | {
    "core.hooksPath": os.devnull,
    "core.splitIndex": "false",  # The shared part would be written into the repository.
    "core.safecrlf": "false",
    "core.bigFileThreshold": str(MAX_FILE_BYTES),  # A larger file is streamed, and never held in memory.
    "core.looseCompression": "1",
    "pack.compression": "1",
    "add.ignoreErrors": "false",
}


class _Configured(Repository):
    """The same repository, with some of git's settings overruled."""

    def __init__(self, repository: Repository, config: Mapping[str, str]) -> None:
        vars(self).update(vars(repository))
        self._env = dict(self._env)
        first = int(self._env.get("GIT_CONFIG_COUNT") or 0)
        for n, (key, value) in enumerate(config.items(), first):
            self._env |= {f"GIT_CONFIG_KEY_{n}": key, f"GIT_CONFIG_VALUE_{n}": value}
        self._env["GIT_CONFIG_COUNT"] = str(first + len(config))


class _Scratch(_Configured):
    """The same repository, with its index and any new objects in another directory."""

    def __init__(self, repository: Repository, directory: str) -> None:
        import shutil  # Slow to import, like `tempfile` below.

        super().__init__(repository, _STAGING | {"lfs.storage": os.path.join(directory, "lfs")})
        self.view = repository.view._replace(directory=directory).create()
        self.cwd = str(repository.work_tree)
        self.index = os.path.join(directory, "index")
        with suppress(FileNotFoundError):  # Git needs the index's time to tell which files to read again.
            shutil.copy2(repository.index, self.index)
        self._env |= {
            "GIT_DIR": self.git_dir,
            "GIT_WORK_TREE": self.cwd,
            "GIT_INDEX_FILE": self.index,
            "GIT_OBJECT_DIRECTORY": os.path.join(directory, "objects"),
        }

    def stage_all(self) -> None:
        self._stand_in_for_huge_files()
        try:
            self._add([])
        except GitError:
            self._add(self._unborn_repositories())

    def _stand_in_for_huge_files(self) -> None:
        """A file past the size limit is never read, so any blob past the limit can take its place."""
        changed = self._listed("diff-files", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules")
        huge = self._huge([*changed[1::2], *self._listed("ls-files", "--others", "--exclude-standard")])
        if not huge:
            return
        old_sizes = self.view.sizes(entry.split()[2] for entry in changed[::2])
        stand_in = self.run("hash-object", "-w", "--stdin", feed=bytes(MAX_FILE_BYTES + 1))
        for path, status in huge.items():
            may_be_unchanged = status.st_size in old_sizes.values()  # It was only touched, or moved.
            blob = self.run("hash-object", "--", path) if may_be_unchanged else stand_in
            mode = "100755" if status.st_mode & stat.S_IXUSR else "100644"
            entry = f"{mode},{blob if blob in old_sizes else stand_in},{path}"
            self.run("update-index", "--add", "--replace", "--cacheinfo", entry)
            self.run("update-index", "--assume-unchanged", "--", path)

    def _huge(self, paths: list[str]) -> dict[str, os.stat_result]:
        """Those past the size limit, unless a filter such as Git LFS decides what is staged for them."""
        huge = {}
        for path in paths:
            with suppress(FileNotFoundError, NotADirectoryError):  # The change deletes it.
                if (status := os.lstat(os.path.join(self.cwd, path))).st_size > MAX_FILE_BYTES:
                    huge[path] = status
        feed = encode("".join(f"{path}\0" for path in huge))
        filters = self._listed("check-attr", "--stdin", "filter", feed=feed)[2::3] if huge else []
        return {path: huge[path] for path, name in zip(huge, filters, strict=True) if name in _NO_FILTER}

    def _listed(self, command: str, *args: str, feed: bytes = b"") -> list[str]:
        return self.run(command, "-z", *args, feed=feed).split("\0")[:-1]

    def _add(self, left_out: list[str]) -> None:
        paths = [":/", *(f":(top,literal,exclude){path}" for path in left_out)] if left_out else []
        self.run("add", "--all", "--sparse", "--", *paths)

    def _unborn_repositories(self) -> list[str]:
        """Git cannot stage a nested repository that has no commit."""
        listed = self._listed("ls-files", "--others", "--exclude-standard")
        nested = [path[:-1] for path in listed if path.endswith("/")]
        return [path for path in nested if Repository(os.path.join(str(self.work_tree), path)).head is None]


@contextmanager
def all_staged(repository: Repository) -> Iterator[Repository]:
    """The repository as `git add --all` would leave it. It can be read until the block ends."""
    if repository.work_tree is None:
        raise JitError("there is no work tree here, and so no uncommitted work; run this in a checkout")
    with unwinding_on_signals(), scratch_folder() as directory:
        scratch = _Scratch(repository, directory)
        try:
            scratch.stage_all()
        except GitError as error:
            raise JitError(
                f"cannot read the work tree ({error.reason}); mend that file or ignore it"
            ) from None
        yield scratch


def has_unstaged_work(repository: Repository) -> bool:
    """Whether a file differs from the index, or is neither tracked nor ignored. No filter is started."""
    if repository.work_tree is None:
        return False
    keys = repository.run("config", "--list", "--name-only", "-z").split("\0")
    unfiltered = _Configured(repository, _NO_MONITOR | {key: "" for key in keys if key.startswith("filter.")})
    options = "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty"
    try:
        entries = unfiltered.run("status", *options).split("\0")
    except GitError:  # A commit can be scored even where the work tree cannot be read.
        return False
    return any(entry[1:2].strip() for entry in entries)
