"""A project's mined history: opening its store, and bringing that up to date."""

import gc
import marshal
import os
import sqlite3
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from typing import TypeVar

from jitpredict.errors import JitError
from jitpredict.git.blobs import Blobs
from jitpredict.git.log import Commit, read_log
from jitpredict.history.graph import landing_order
from jitpredict.mining.digest import Digest, Digester
from jitpredict.mining.miner import Miner
from jitpredict.progress import SILENT, Progress
from jitpredict.project import Project
from jitpredict.store.database import Database, remove_store
from jitpredict.store.lock import writer_lock
from jitpredict.store.records import Node

ROW_VERSION = 2
"""Raise it with any change to what is stored for a commit, file kinds and fix rules included."""
_SAVE_EVERY = 4000
_PARALLEL_FROM = 600
_STORES_KEPT = 3

Result = TypeVar("Result")


def store_path(project: Project) -> str:
    name = f"store-{ROW_VERSION}.{marshal.version}-{project.lens.key()}.sqlite"
    return os.path.join(project.repository.state_dir, name)


def stores(state_dir: str) -> list[str]:
    """The store files there, the last written first. Each set of settings has its own."""
    found = [e for e in os.scandir(state_dir) if e.name.startswith("store-") and e.name.endswith(".sqlite")]
    return [entry.path for entry in sorted(found, key=lambda entry: -entry.stat().st_mtime)]


class History:
    def __init__(self, project: Project, progress: Progress = SILENT, path: str | None = None) -> None:
        self.project, self.progress = project, progress
        self.view = project.repository.view
        self.path = path or store_path(project)
        self.database = Database(self.path)
        self.blobs = Blobs(self.view)
        self.digester = Digester(project.lens)
        self.miner = Miner(self.database, self.blobs, project.lens.mailmap)

    def close(self) -> None:
        self.blobs.close()
        self.database.close()

    def node(self, commit: str) -> Node:
        number = self.database.number(commit)
        if number is None:
            raise sqlite3.DatabaseError(f"commit {commit} was mined but is not in the store")
        return self.database.node(number)

    def update(self, heads: Sequence[str], jobs: int | None = None, limit: int | None = None) -> bool:
        """Mine what is new up to these commits, and return whether they are now known.

        With a `limit`, never wait: give up if there are more new commits than that, and keep them in memory
        if another process is writing.
        """
        if all(self.database.number(head) is not None for head in heads):
            return True
        waiting = (
            None if limit else lambda: self.progress.notice("waiting for another jitpredict to finish mining")
        )
        with writer_lock(self.path + ".lock", waiting) as writing:
            self.database.refresh()
            self.miner = Miner(self.database, self.blobs, self.project.lens.mailmap)
            commits = self._new_commits(heads, limit)
            if commits is None:
                return False
            if writing and not self.database.count:
                self._drop_old_stores()
            collecting = gc.isenabled()
            gc.disable()  # Mining makes millions of objects and no cycles: collecting would only cost time.
            try:
                self._mine(commits, jobs, writing)
            finally:
                if collecting:
                    gc.enable()
        return True

    def _new_commits(self, heads: Iterable[str], limit: int | None) -> list[Commit] | None:
        """The store holds every ancestor of what it holds, so the walk ends when no unknown parent is left."""
        unknown = [head for head in heads if self.database.number(head) is None]
        wanted = set(unknown)
        new: dict[str, Commit] = {}
        with closing(read_log(self.view, unknown)) as log:
            for commit in log:
                if commit.hash in wanted:
                    new[commit.hash] = commit
                    wanted.remove(commit.hash)
                    wanted.update(
                        p for p in commit.parents if p not in new and self.database.number(p) is None
                    )
                if limit and len(new) > limit:
                    return None
                if not wanted:
                    break
        return [
            new[name]
            for name in landing_order(unknown, lambda name: new[name].parents if name in new else None)
        ]

    def _digests(self, commits: list[Commit], jobs: int | None) -> Generator[Digest, None, None]:
        if len(commits) < _PARALLEL_FROM:
            yield from self.digester.commits(self.view, commits)
        else:
            from jitpredict.mining.workers import digest_in_parallel  # Too slow an import for the hook.

            yield from digest_in_parallel(self.view, self.project.lens, commits, jobs)

    def _mine(self, commits: list[Commit], jobs: int | None, writing: bool) -> None:
        boundary = self.project.repository.boundary
        with closing(
            self._digests([commit for commit in commits if commit.hash not in boundary], jobs)
        ) as digests:
            for done, commit in enumerate(commits, 1):
                self.miner.add(commit, None if commit.hash in boundary else next(digests))
                if done % 200 == 0 or done == len(commits):
                    self.progress.step("Mining commits", done, len(commits))
                if writing and (done % _SAVE_EVERY == 0 or done == len(commits)):
                    self.database.save()

    def _drop_old_stores(self) -> None:
        for path in stores(self.project.repository.state_dir)[_STORES_KEPT:]:
            with suppress(OSError), writer_lock(path + ".lock", None) as idle:
                if idle and path != self.path:
                    remove_store(path)
                    os.unlink(path + ".lock")

    def verify(self) -> None:
        """Raise if the store is damaged, or lacks files that the clone has fetched since."""
        self.database.verify()
        if self.view.sizes(self.database.missing_blobs()):
            raise sqlite3.DatabaseError("files that were missing are now present")


def with_history(project: Project, job: Callable[[History], Result], progress: Progress = SILENT) -> Result:
    """Do a job on the project's history. The store is a cache: if it is damaged, rebuild it and start again."""
    for last_try in (False, True):
        try:
            with closing(History(project, progress)) as history:
                return job(history)
        except sqlite3.DatabaseError as error:
            if last_try or not is_damage(error):
                raise JitError(
                    f"cannot use the store in {project.repository.state_dir} ({error});"
                    " check the free space and the permissions there"
                ) from None
            progress.notice(f"rebuilding the store: {error}")
            remove_store(store_path(project))
    raise AssertionError


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether rebuilding the store would help."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF not in _ENVIRONMENT_ERRORS


_ENVIRONMENT_ERRORS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)
