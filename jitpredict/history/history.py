"""A project's mined history: opening its store, and bringing that up to date."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from time import monotonic
from typing import Any, TypeVar

from jitpredict.change.change import Change
from jitpredict.change.reader import MiningRules
from jitpredict.errors import JitError
from jitpredict.garbage import no_collection
from jitpredict.git.blobs import Blobs
from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import Commit, read_log
from jitpredict.git.patches import MISSING, Patch
from jitpredict.git.version import fetch_all
from jitpredict.git.view import View
from jitpredict.history.digester import Digest, Digester
from jitpredict.history.graph import Ancestry, contains, landing_order
from jitpredict.history.lineage import Lineage
from jitpredict.history.marks import line_mark, merge_mark, request_mark
from jitpredict.history.miner import Miner
from jitpredict.history.ownership import SHIFT, commit_numbers, unknown_owners
from jitpredict.history.store.database import Database
from jitpredict.history.store.files import (
    drop_store,
    holds_purged,
    store_path,
    stores,
    writer_lock,
)
from jitpredict.history.store.records import Node, Row
from jitpredict.history.store.revisions import DELETED
from jitpredict.progress import Progress
from jitpredict.project import Project

_SAVE_EVERY, _SAVE_SECONDS = 4000, 10
"""What an interrupted run can lose: this many commits, or this much time."""
_PARALLEL_FROM = 600
"""So many commits to mine repay the start of workers."""
_SMALLEST_BATCH, _LARGEST_BATCH = 100, 1000
_MOST_WORKERS = 6
"""More would only wait for the one process that keeps the history."""
_STORES_KEPT = 3
_LARGEST_READ = 50_000
"""Lines of one commit."""
_CHANGES_KEPT = 200
"""Neighbouring commits come near the same fixes."""
_FEW_DELETERS = 2
"""A line that more commits deleted is a common one."""

Result = TypeVar("Result")


class History:
    def __init__(self, project: Project, progress: Progress, path: str | None) -> None:
        self.project, self.progress = project, progress
        self.view = project.repository.view
        self.path = path or store_path(project)
        self.database = Database(self.path)
        self.blobs = Blobs(self.view)
        self.digester = Digester(project.mining_rules, self.blobs)
        self.reader = self.digester.reader
        self.miner = Miner(self.database, self.blobs, project.mining_rules.mailmap)
        self._changes: dict[str, Change] = {}

    def close(self) -> None:
        self.blobs.close()
        self.database.close()

    def node(self, commit: str) -> Node:
        number = self.database.number(commit)
        if number is None:
            raise sqlite3.DatabaseError(f"commit {commit} was mined but is not in the store")
        return self.database.node(number)

    def find(self, commit: str) -> Node | None:
        """None if it has not been mined."""
        number = self.database.number(commit)
        return None if number is None else self.database.node(number)

    def numbered(self, number: int) -> Node:
        return self.database.node(number)

    def starting_with(self, prefix: str) -> list[int]:
        """The numbers of the saved commits whose hash begins so."""
        return self.database.numbers_by_prefix(prefix)

    def parent(self, commit: Node) -> Node | None:
        """The first."""
        return self.database.node(commit.parents[0]) if commit.parents else None

    def merges_of(self, number: int) -> list[int]:
        """The merges that bring this commit in as part of a short branch."""
        return [merge for _, merge in self.database.marked([merge_mark(number)])]

    def landings_of(self, request: int) -> list[int]:
        """The merges and squashed commits whose message says that they land this pull request."""
        return [number for _, number in self.database.marked([request_mark(request)])]

    def row(self, number: int) -> Row:
        return self.database.row(number)

    def rows(self, commits: Ancestry) -> dict[int, Row]:
        return self.database.load(commits)

    @property
    def size(self) -> int:
        """How many commits have been mined."""
        return self.database.count

    def missing_blobs(self) -> list[str]:
        """Those that the clone lacked when they were mined."""
        return self.database.missing_blobs()

    def past(self, path: str, blob: str, at: Node | None) -> Lineage:
        """How often, when and by whom a file was changed, up to the commit `at` that has it as `blob`."""
        return self.miner.revision(path, blob, at.ancestry if at else (), text=False).lineage

    def writers(self, path: str, blob: str, at: Node) -> list[int]:
        """The number of the commit that wrote each line of that file, or -1 if it is not known."""
        return commit_numbers(
            self.miner.revision(path, blob, at.ancestry).lineage.owners or unknown_owners(0)
        )

    def line_ids(self, path: str, blob: str, at: Node) -> set[int]:
        """A number for each line of that file, which the line keeps for as long as it lives."""
        return set(self.miner.revision(path, blob, at.ancestry).lineage.owners or ())

    def written_up_to(self, at: Node, line_ids: Iterable[int]) -> set[int]:
        """Those of the lines that this commit or an ancestor wrote."""
        return {line for line in line_ids if contains(at.ancestry, line >> SHIFT)}

    def latest_changes(self, patch: Patch, at: Node) -> tuple[int, ...]:
        """The last few commits before this patch that changed or deleted its file, the newest first."""
        return self.past(patch.old_path, patch.old_blob or DELETED, at).latest

    def held_until(self, path: str, blob: str, at: Node) -> Node | None:
        """If the file has had this content before, the last commit that gave it that."""
        last = self.past(path, blob, at).last
        return self.numbered(last) if last >= 0 else None

    def givers(self, path: str, blob: str, at: Node) -> list[int]:
        """The numbers of the commits, up to this one, that gave the file this content."""
        return self.miner.revisions.givers(path, blob, at.ancestry)

    def deleters(self, keys: Collection[bytes], path: str, at: Node) -> set[int]:
        """The commits that deleted one of these lines, if it is the longest of its edit.

        A line that many commits deleted counts only where it went from a file of this name.
        """
        here = {line_mark(key, path) for key in keys if key}
        found = defaultdict(list)
        for mark, number in self.database.marked(here.union(map(line_mark, filter(None, keys)))):
            if contains(at.ancestry, number):
                found[mark].append(number)
        return {n for mark, each in found.items() if mark in here or len(each) <= _FEW_DELETERS for n in each}

    def changes(self, numbers: Iterable[int]) -> dict[int, Change]:
        """What these commits did. Merges, and commits too large to be worth reading, are left out."""
        rows = {number: self.row(number) for number in numbers}
        small = (
            n
            for n, row in rows.items()
            if row.features and row.feature("la") + row.feature("ld") < _LARGEST_READ
        )
        wanted = {number: self.numbered(number).hash for number in small}
        if len(self._changes) > _CHANGES_KEPT:
            self._changes = {}
        unread = {number: name for number, name in wanted.items() if name not in self._changes}
        patches = commit_patches(self.view, list(unread.values()))
        for (number, name), own in zip(unread.items(), patches, strict=True):
            self._changes[name] = self.reader.read(own, name, rows[number].subject)
        return {number: self._changes[name] for number, name in wanted.items()}

    def saved_risks(self, model: str) -> Any:
        """What `save_risks` was last given for this model, if the store still has it."""
        return self.database.risks(model)

    def save_risks(self, model: str, risks: Mapping[str, object]) -> None:
        """Keep a model's risks of what has landed."""
        self._save_if_idle(lambda: self.database.save_risks(model, risks))

    def saved_readings(self, basis: str, hashes: Iterable[str]) -> dict[str, Any]:
        """What `save_readings` was last given for these commits, if that was on the same basis."""
        found = ((name, self.database.reading(name)) for name in hashes)
        return {name: saved[1] for name, saved in found if saved and saved[0] == basis}

    def save_readings(self, basis: str, readings: Mapping[str, Any]) -> None:
        self._save_if_idle(lambda: self.database.save_readings({n: (basis, r) for n, r in readings.items()}))

    def _save_if_idle(self, save: Callable[[], None]) -> None:
        """For what can be worked out again, and so is not worth waiting for another process."""
        with writer_lock(self.path + ".lock", None) as writing, suppress(sqlite3.OperationalError):
            if writing:
                save()

    def author(self, commit: Commit) -> str:
        """As `Node.author` has it."""
        return self.miner.mailmap.author(commit.name, commit.email)

    def read(self, patches: list[Patch], commit: str = "") -> Change:
        """`commit`: their hash, if they are one commit."""
        return self.reader.read(patches, commit)

    def measure(self, commit: Commit, change: Change, parent: Node | None) -> Row:
        """The row of any change on top of `parent`. Nothing is stored."""
        return self.miner.measure(commit, self.digester.change(commit, change), parent)

    def under(self, project: Project) -> "History":
        """The same past, for reading a new change by another commit's settings. It needs no closing."""
        if project is self.project:
            return self
        other = object.__new__(History)
        digester = Digester(project.mining_rules, self.blobs)
        vars(other).update(
            vars(self), project=project, digester=digester, reader=digester.reader, _changes={}
        )
        return other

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
            self.miner = Miner(self.database, self.blobs, self.project.mining_rules.mailmap)
            commits = self._new_commits(heads, limit)
            if commits is None:
                return False
            if writing and not self.database.count:
                self._drop_old_stores()
            with no_collection():
                self._mine(commits, jobs, writing)
        return True

    def _new_commits(self, heads: Iterable[str], limit: int | None) -> list[Commit] | None:
        """The store holds every ancestor of what it holds, so the walk ends once all parents are known."""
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

    def in_batches(
        self,
        job: Callable[..., Iterable[Result]],
        commits: Sequence[object],
        *args: object,
        jobs: int | None = None,
        cost: int = 1,
    ) -> Generator[Result, None, None]:
        """The results of `job(digester, some commits, *args)` in order; for many, from every core.

        `cost`: how many times as long as mining the job takes.
        """
        if cost * len(commits) < _PARALLEL_FROM or jobs == 1:
            for batch in _batches(commits, _LARGEST_BATCH):
                yield from job(self.digester, batch, *args)
            return
        from jitpredict.parallel.workers import Workers, cores  # Too slow an import for the hook.

        count = min(jobs or cores(), _MOST_WORKERS)
        size = max(_SMALLEST_BATCH // cost, min(_LARGEST_BATCH, len(commits) // (5 * count) + 1))
        calls = (
            (job, self.project.mining_rules, self.view, batch, *args) for batch in _batches(commits, size)
        )
        with closing(Workers(count)) as workers:
            for results in workers.map(_run_batch, calls):
                yield from results

    def _mine(self, commits: list[Commit], jobs: int | None, writing: bool) -> None:
        boundary = self.project.repository.boundary
        readable = [commit for commit in commits if commit.hash not in boundary]
        incomplete, saved = 0, monotonic()
        with closing(self.in_batches(_digests, readable, jobs=jobs)) as digests:
            for done, commit in enumerate(commits, 1):
                digest = None if commit.hash in boundary else next(digests)
                self.miner.add(commit, digest)
                if digest and self.database.new_missing:
                    incomplete += any(file.form == MISSING for file in digest.files)
                if done % 200 == 0 or done == len(commits):
                    self._refuse_if_blobless(incomplete)
                    self.progress.step("Mining commits", done, len(commits))
                is_due = (
                    done % _SAVE_EVERY == 0 or done == len(commits) or monotonic() > saved + _SAVE_SECONDS
                )
                if writing and is_due:
                    self._refuse_if_blobless(incomplete)
                    self.database.save()
                    saved = monotonic()

    def _refuse_if_blobless(self, incomplete: int) -> None:
        """A few missing files are skipped and counted, but rows of zeros would pass for harmless commits."""
        if 4 * incomplete > self.database.count and self.project.repository.is_blobless():
            raise JitError(
                f"this partial clone lacks the content of its old files; run {fetch_all()} to get it,"
                " or clone without --filter"
            )

    def _drop_old_stores(self) -> None:
        for path in stores(self.project.repository.state_dir)[_STORES_KEPT:]:
            if path != self.path:
                with suppress(OSError):
                    drop_store(path, None)

    def verify(self) -> None:
        """Raise if the store is damaged, or lacks files that the clone has fetched since."""
        self.database.verify()
        if self.view.sizes(self.database.missing_blobs()):
            raise sqlite3.DatabaseError("files that were missing are now present")

    def forget_purged(self) -> None:
        """Delete the other stores that hold commits which git has deleted, and raise if this one does."""
        purged = [p for p in stores(self.project.repository.state_dir) if holds_purged(p, self.view)]
        for path in purged:
            if path != self.path:
                drop_store(path, lambda: None)
        if self.path in purged:
            raise sqlite3.DatabaseError("it holds commits that git has deleted")


def _batches(commits: Sequence[object], size: int) -> Iterator[Sequence[object]]:
    return (commits[start : start + size] for start in range(0, len(commits), size))


def _digests(digester: Digester, commits: Sequence[Commit]) -> Iterator[Digest]:
    return digester.commits(commits)


_digesters: dict[str, Digester] = {}


def _run_batch(
    job: Callable[..., Iterable[Result]], rules: MiningRules, view: View, *args: object
) -> list[Result]:
    """A worker's task. The digester, with its caches, serves the next batch too."""
    if (key := rules.key()) not in _digesters:
        _digesters[key] = Digester(rules, Blobs(view))
    return list(job(_digesters[key], *args))
