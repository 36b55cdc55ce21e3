"""`--path`: the files and folders whose changes are judged."""

import os
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.patches import Patch
from jitpredict.git.repository import Repository


class Scope(NamedTuple):
    paths: tuple[str, ...] = ()
    """From the root. With none, everything is judged."""

    def keep(self, patches: list[Patch]) -> list[Patch]:
        """A file that moves in or out is kept."""
        if not self.paths:
            return patches
        folders = tuple(f"{path}/" for path in self.paths)
        return [p for p in patches if any(f"{name}/".startswith(folders) for name in (p.path, p.old_path))]


def current_folder(repository: Repository) -> str:
    """Where the command runs, from the root, which is "."."""
    return os.path.relpath(repository.cwd, repository.work_tree or repository.cwd).replace(os.sep, "/")


def find_scope(
    repository: Repository, given: Sequence[str], commits: Sequence[str], uncommitted: bool = False
) -> Scope:
    """Each path must be in one of the commits or, if `uncommitted` work counts, among the files in use."""
    paths = [_from_root(repository, path) for path in given]
    for name, path in zip(given, paths, strict=True):
        if path == ".":
            continue
        if not _is_committed(repository, path, commits) and not (
            uncommitted and _is_in_use(repository, path)
        ):
            raise JitError(f"the path {name!r} names nothing in this repository; check its spelling")
    return Scope(() if "." in paths else tuple(paths))


def _from_root(repository: Repository, given: str) -> str:
    if not given or "\n" in given or "\0" in given:
        raise JitError(f"{given!r} is not a path; name a file or a folder")
    root = repository.work_tree or repository.cwd
    # The way to the repository may be a link.
    whole = os.path.realpath(given) if os.path.isabs(given) else os.path.join(repository.cwd, given)
    path = posixpath.normpath(os.path.relpath(whole, root).replace(os.sep, "/"))
    if path.partition("/")[0] == "..":
        raise JitError(f"the path {given!r} is outside this repository; name a file or a folder in it")
    return path


def _is_committed(repository: Repository, path: str, commits: Sequence[str]) -> bool:
    feed = os.fsencode("".join(f"{commit}:{path}\n" for commit in commits))
    answers = repository.view.run("cat-file", "--batch-check=%(objecttype)", feed=feed)
    return any(not answer.endswith(b" missing") for answer in answers.splitlines())


def _is_in_use(repository: Repository, path: str) -> bool:
    listing = ("ls-files", "--cached", "--others", "--exclude-standard", "--", f":(top,literal){path}")
    return repository.work_tree is not None and bool(repository.run(*listing))
