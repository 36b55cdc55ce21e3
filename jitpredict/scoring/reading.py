"""Reading stored commits again, for their outlines and hazards. With many commits, workers do it."""

import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from jitpredict.git.log import read_log
from jitpredict.git.patches import Patch
from jitpredict.hazards.finder import find_hazards, find_merge_hazards
from jitpredict.hazards.hazard import Hazard, Proposal
from jitpredict.hazards.kinds.destructive_migration import is_migration
from jitpredict.hazards.resolutions import read_merges
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.project import MAX_EXPORT_BYTES, Project
from jitpredict.scoring.outline import Outline, outline
from jitpredict.scoring.verdict import Line

FEWEST_SAVED = 100
"""Fewer commits than this are simply read."""
_COST = 5
"""Looking for hazards takes about this many times as long as mining."""


class Reading(NamedTuple):
    outline: Outline | None
    """None for a merge."""
    hazards: list[Hazard]
    lasting: bool = True
    """False for a change to a migration, whose hazards depend on where the main branches now stand."""


def read_commits(
    history: History, hashes: Sequence[str], jobs: int | None = None
) -> Generator[Reading, None, None]:
    """The store keeps the readings of a long range, so that it is read once."""
    basis = _basis(history) if len(hashes) >= FEWEST_SAVED else None
    known = history.saved_readings(basis, hashes) if basis else {}
    new = {}
    unread = [name for name in hashes if name not in known]
    try:
        with closing(history.in_batches(_read, unread, _Shared(history), jobs=jobs, cost=_COST)) as readings:
            for name in hashes:
                reading = _restored(*known[name]) if name in known else next(readings)
                if basis and reading.lasting and name not in known:
                    new[name] = _plain(reading)
                yield reading
    finally:
        if basis and new:
            history.save_readings(basis, new)


def _basis(history: History) -> str | None:
    """What readings depend on besides the store. None if a later fetch could change them."""
    project = history.project
    if history.missing_blobs() or project.repository.is_blobless():
        return None
    listed = project.settings.fix_commits and project.read(project.settings.fix_commits, MAX_EXPORT_BYTES)
    text = ascii((project.settings, listed)).encode()
    return f"{zlib.crc32(text)} {zlib.adler32(text)}"


def _plain(value: Any) -> Any:
    """With plain tuples for named ones, as the store needs."""
    if isinstance(value, list):
        return list(map(_plain, value))
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _restored(found: Any, hazards: list[Any], lasting: bool) -> Reading:
    if found:
        lines, coded, tested, unread = found
        coded = [(count, Patch(*patch)) for count, patch in coded]
        found = Outline(list(map(Line._make, lines)), coded, tested, list(map(Patch._make, unread)))
    return Reading(found, list(map(Hazard._make, hazards)), lasting)


class _Shared:
    """A history that a worker opens for itself."""

    def __init__(self, history: History) -> None:
        self.history = history

    def __reduce__(self) -> tuple[object, ...]:
        return _reopen, (self.history.project, self.history.path)


_opened: dict[str, _Shared] = {}


def _reopen(project: Project, path: str) -> _Shared:
    """It stays open for the next batch, and ends with the worker."""
    if path not in _opened:
        _opened[path] = _Shared(open_history(project, path=path).__enter__())
    return _opened[path]


def _read(_: object, hashes: Sequence[str], shared: _Shared) -> Iterator[Reading]:
    history = shared.history
    commits = {commit.hash: commit for commit in read_log(history.view, hashes, walk=False)}
    plain = [name for name in hashes if len(commits[name].parents) < 2]
    changes = history.reader.commits(plain, {name: commits[name].message for name in plain})
    merges = read_merges(history, [commits[name] for name in hashes if len(commits[name].parents) > 1])
    for name in hashes:
        commit = commits[name]
        if len(commit.parents) > 1:
            yield Reading(None, find_merge_hazards(next(merges)))
            continue
        change, parent = next(changes), history.parent(history.node(name))
        proposal = Proposal(
            change, history, parent, commit.message or "", history.author(commit), commit=name
        )
        is_lasting = not any(is_migration(file.path) for file in change.files)
        yield Reading(outline(change), find_hazards(proposal), is_lasting)
