"""Finding a repository and naming its commits. No command here reads a diff or writes to the repository."""

import os
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes
from jitpredict.git import process
from jitpredict.git.process import GitError
from jitpredict.git.version import run_checked
from jitpredict.git.view import View, as_lines

TRUNKS = ("main", "master", "trunk", "develop")
"""The usual names of the branch on which work lands."""

# What git exports to a hook describes the hook's own repository, and no other.
_LOCAL_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}
    | {"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE"}
)
_LAYOUT = (
    "rev-parse --git-dir --git-common-dir --git-path objects --git-path index --show-object-format"
    " --is-inside-work-tree --show-cdup --revs-only HEAD"
)


def neutral_environment() -> dict[str, str]:
    """This process's environment, without the variables that tie git to one repository or index."""
    return {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}


def cache_directory() -> str:
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "jitpredict")


class Repository:
    def __init__(self, path: str = ".") -> None:
        if not os.path.isdir(path):
            raise JitError(f"{path} is not a directory; pass a git repository with -C")
        self.cwd = os.path.realpath(path)
        self._env = dict(os.environ) if self.cwd == os.path.realpath(".") else neutral_environment()
        self._env.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="none", GIT_OPTIONAL_LOCKS="0", LC_ALL="C")
        try:
            answer = self._discover()
        except GitError as error:
            if "dubious ownership" in error.reason:
                raise JitError(
                    f"{path} belongs to another user; if you trust it, add it to git's `safe.directory`"
                ) from None
            if "not a git repository" not in error.reason:
                raise
            raise JitError(
                f"{path} is not in a git repository; run this inside one, or pass -C REPO"
            ) from None
        lines = process.decode(answer).removesuffix("\n").split("\n")
        self.git_dir, self.common_dir, self._objects, self.index = (
            os.path.normpath(os.path.join(self.cwd, line)) for line in lines[:4]
        )
        self._object_format = lines[4]
        self.work_tree = os.path.normpath(os.path.join(self.cwd, lines[6])) if lines[5] == "true" else None
        self.head: str | None = lines[-1] if len(lines) > 6 and lines[-1].isalnum() else None

    def _discover(self) -> bytes:
        try:
            return run_checked(_LAYOUT.split(), self._env, self.cwd)
        except GitError as error:
            if "safe.bareRepository" not in error.reason:
                raise
        # Git finds the directory, and so still checks its owner; GIT_DIR alone would skip that.
        found = self.run("-c", "safe.bareRepository=all", "rev-parse", "--absolute-git-dir")
        if self._is_tracked(found):
            raise JitError(
                f"{found} is a bare repository that came with a checkout, which `safe.bareRepository`"
                " forbids; if you trust it, run this inside it with GIT_DIR=."
            )
        self._env["GIT_DIR"] = found
        return process.run(_LAYOUT.split(), self._env, self.cwd)

    def _is_tracked(self, git_dir: str) -> bool:
        """Whether a repository around this one supplied it, with its config and hooks."""
        around, name = os.path.split(git_dir)
        try:
            return bool(process.run(["ls-files", "--", f":(literal){name}"], self._env, around))
        except GitError as error:
            if "safe.bareRepository" in error.reason:
                return self._is_tracked(around)
            return False

    def run(self, *args: str, feed: bytes = b"") -> str:
        """Run git in the repository itself, with its refs and config."""
        return process.decode(process.run(args, self._env, self.cwd, feed)).removesuffix("\n")

    @cached_property
    def state_dir(self) -> str:
        """The home of the store and the model: the git directory or, if read-only, the user's cache."""
        own = os.path.join(self.common_dir, "jitpredict")
        if os.access(own if os.path.isdir(own) else self.common_dir, os.W_OK):
            return own
        return os.path.join(cache_directory(), f"{zlib.crc32(os.fsencode(self.common_dir)):08x}")

    @cached_property
    def view(self) -> View:
        shallow = read_bytes(os.path.join(self.common_dir, "shallow")) or b""
        return View(
            os.path.join(self.state_dir, "view"), self._objects, self._object_format, shallow
        ).create()

    @cached_property
    def boundary(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        listed = self.view.sizes(self.view.shallow.decode().split())
        headers = {name: self.view.run("cat-file", "commit", name).partition(b"\n\n")[0] for name in listed}
        return frozenset(name for name, header in headers.items() if b"\nparent " in header)

    def is_cut_short(self, commits: Sequence[str]) -> bool:
        """Whether a shallow clone hides ancestors of these commits. A full clone starts no process for it."""
        if not commits or not self.boundary:
            return False
        roots = self.view.run("rev-list", "--max-parents=0", "--stdin", feed=as_lines(commits))
        return not self.boundary.isdisjoint(roots.decode().split())

    def index_environment(self) -> dict[str, str]:
        """The view's environment, with this repository's index in sight."""
        return self.view.environment() | {"GIT_DIR": self.git_dir, "GIT_INDEX_FILE": self.index}

    def is_left_out(self, path: str) -> bool:
        """Whether a sparse checkout keeps this tracked file out of the work tree."""
        if not os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout")):
            return False
        name = os.path.normpath(path).replace(os.sep, "/")
        args = ["--bare", "ls-files", "-t", "--", f":(literal){name}"]
        return process.run(args, self.index_environment(), self.view.directory).startswith(b"S")

    def is_blobless(self) -> bool:
        """Whether it was cloned without the content of its old files."""
        settings = self.run("config", "--list").lower().split("\n")
        return any(".partialclonefilter=" in line and "blob:limit" not in line for line in settings)

    def require_head(self) -> str:
        if self.head is None:
            raise JitError("this repository has no commits yet; make a commit first")
        return self.head

    def resolve(self, revisions: Iterable[str]) -> list[str]:
        """The full hash of each named commit."""
        names = list(revisions)
        if names == ["HEAD"]:
            return [self.require_head()]
        # A suffix would become part of a name such as ":/subject", so those are looked up first.
        lines = [name.replace("\n", " ") for name in names]
        found = self._lookup(lines) if any(":" in line for line in lines) else lines
        hashes = self._lookup(f"{name}^{{commit}}" if ":" not in name else "" for name in found)
        for name, commit in zip(names, hashes, strict=True):
            if not commit.isalnum():
                self._refuse(name)
        return hashes

    def _lookup(self, names: Iterable[str]) -> list[str]:
        feed = as_lines(names)
        try:
            return self.run("cat-file", "--batch-check=%(objectname)", feed=feed).split("\n") if feed else []
        except GitError as error:
            raise JitError(f"unknown revision ({error.reason}); check the name, or fetch it") from None

    def _refuse(self, name: str) -> None:
        if name.startswith("HEAD"):
            self.require_head()
        remedy = "run `git fetch --unshallow`" if self.view.shallow else "fetch it"
        raise JitError(f"unknown revision {name!r}; check the name, or {remedy}")

    def expand(self, specs: Iterable[str], merges: bool = False) -> list[str]:
        """The commits that revisions and `A..B` ranges name, each once; ranges oldest first."""
        specs = list(specs)
        singles = [spec for spec in specs if ".." not in spec]
        resolved = dict(zip(singles, self.resolve(singles), strict=True))
        hashes: list[str] = []
        for spec in specs:
            if spec in resolved:
                hashes.append(resolved[spec])
                continue
            dots = "..." if "..." in spec else ".."
            ends = self.resolve(end or "HEAD" for end in spec.split(dots, 1))
            which = [] if merges else ["--no-merges"]
            listing = self.view.run("rev-list", *which, "--topo-order", "--reverse", dots.join(ends))
            hashes += listing.decode().split()
        return list(dict.fromkeys(hashes))
