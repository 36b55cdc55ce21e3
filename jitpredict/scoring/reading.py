"""Reading stored commits again, for their outlines and hazards. With many commits, workers do it."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from jitpredict.git.log import read_log
from jitpredict.hazards.finder import find_hazards
from jitpredict.hazards.hazard import Hazard, Proposal
from jitpredict.hazards.kinds.destructive_migration import is_migration
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.project import Project
from jitpredict.scoring.kept_results import kept_results, plain_rows
from jitpredict.scoring.outline import Outline, outline


class Reading(NamedTuple):
    outline: Outline | None
    hazards: list[Hazard]
    lasting: bool = True
    """False for a change to a migration, whose hazards depend on where the main branches now stand."""


def read_commits(history: History, wanted: Sequence[tuple[str, bool]]) -> Generator[Reading, None, None]:
    """`wanted`: saved commits that are not merges, each with whether to outline it."""
    with kept_results(history, "hazards", [name for name, _ in wanted]) as (known, new):
        unread = [
            (name, outlined, name not in known) for name, outlined in wanted if outlined or name not in known
        ]
        with closing(history.in_batches(_read, unread, _Shared(history))) as readings:
            for name, outlined in wanted:
                reading = next(readings) if outlined or name not in known else Reading(None, [])
                if name in known:
                    reading = reading._replace(hazards=list(map(Hazard._make, known[name])))
                elif reading.lasting:
                    new[name] = plain_rows(reading.hazards)
                yield reading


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


def _read(_: object, wanted: Sequence[tuple[str, bool, bool]], shared: _Shared) -> Iterator[Reading]:
    """`wanted`: each commit, with whether to outline it and whether to find its hazards."""
    history, hashes = shared.history, [name for name, _, _ in wanted]
    commits = {commit.hash: commit for commit in read_log(history.view, hashes, walk=False)}
    for (name, outlined, searched), files in zip(wanted, history.reader.commits(hashes), strict=True):
        commit = commits[name]
        parent = history.node(commit.parents[0]) if commit.parents else None
        change = Proposal(files, history, parent, commit.message or "", history.author(commit), commit=name)
        yield Reading(
            outline(files) if outlined else None,
            find_hazards(change) if searched else [],
            not any(is_migration(file.patch.path) for file in files.files),
        )
