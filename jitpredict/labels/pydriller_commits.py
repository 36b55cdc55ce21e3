"""The rows of commits that the caller chose with PyDriller, which is never imported here."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from jitpredict.errors import JitError
from jitpredict.git.process import GitError
from jitpredict.git.remote import open_repository
from jitpredict.git.repository import Repository
from jitpredict.git.view import as_lines
from jitpredict.history.history import History
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import Example, load_dataset


class DrilledCommit(Protocol):
    """What is used of a `pydriller.Commit`."""

    @property
    def hash(self) -> str: ...

    @property
    def project_path(self) -> str: ...


def locate(commits: Iterable[DrilledCommit]) -> tuple[Repository | None, list[str]]:
    """The commits' repository, or None if there are no commits, and their hashes."""
    path, origin, hashes = None, None, []
    for commit in commits:
        if not hasattr(commit, "project_path"):
            raise JitError(f"a {type(commit).__name__} is no PyDriller commit; pass those, a path or a URL")
        if path is None:
            path = commit.project_path
            origin = _origin(path)  # PyDriller deletes its clone of a URL when its walk ends.
        elif commit.project_path != path:
            raise JitError("these commits come from several repositories; mine one repository at a time")
        hashes.append(commit.hash)
    if path is None:
        return None, []
    location = path if os.path.isdir(path) else origin
    if location is None:
        raise JitError(
            "the clone that these commits came from is gone; pass `traverse_commits()` itself and not a list,"
            " or give PyDriller `clone_repo_to`"
        )
    return open_repository(location), hashes


def _origin(path: str) -> str | None:
    with suppress(GitError):
        return Repository(path).run("config", "remote.origin.url") if os.path.isdir(path) else None
    return None


def chosen_examples(history: History, hashes: list[str], jobs: int | None) -> list[Example]:
    """In landing order, labelled by the fixes up to the last commit, or the last of each unmerged branch."""
    wanted = set(history.project.repository.resolve(hashes))
    examples: dict[str, Example] = {}
    left = set(wanted)
    while left:
        listing = history.view.run("rev-list", "--topo-order", "-1", "--stdin", feed=as_lines(sorted(left)))
        last = listing.decode().strip()
        for example in load_dataset(history, Selection(last), jobs).examples:
            known = examples.setdefault(example.node.hash, example).label
            if example.label and (known is None or example.label.time < known.time):
                examples[example.node.hash] = example
        left.difference_update(history.view.run("rev-list", last).decode().split())
    return [example for name, example in examples.items() if name in wanted]
