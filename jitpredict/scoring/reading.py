"""Reading stored commits again, for their outlines and hazards. With many commits, workers do it."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from jitpredict.git.log import read_log
from jitpredict.git.view import View
from jitpredict.hazards.finder import find_hazards
from jitpredict.hazards.hazard import Change, Hazard
from jitpredict.history.digest import CommitReader
from jitpredict.history.history import History
from jitpredict.mining.open_history import open_history
from jitpredict.project import Project
from jitpredict.scoring.outline import Outline, outline


class Reading(NamedTuple):
    outline: Outline | None
    hazards: list[Hazard]


def read_commits(
    history: History, wanted: Sequence[tuple[str, bool]], line_weights: Sequence[float] = ()
) -> Generator[Reading, None, None]:
    """`wanted`: saved commits that are not merges, each with whether to outline it."""
    return history.in_batches(_read, wanted, _Shared(history), line_weights)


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


def _read(
    digester: CommitReader,
    view: View,
    wanted: Sequence[tuple[str, bool]],
    shared: _Shared,
    line_weights: Sequence[float],
) -> Iterator[Reading]:
    history, hashes = shared.history, [name for name, _ in wanted]
    commits = {commit.hash: commit for commit in read_log(view, hashes, walk=False)}
    for (name, outlined), files in zip(wanted, digester.files(view, hashes), strict=True):
        commit = commits[name]
        parent = history.node(commit.parents[0]) if commit.parents else None
        change = Change(files, commit.message or "", history.blobs, history.project.settings, history, parent)
        yield Reading(outline(files, line_weights) if outlined else None, find_hazards(change))
