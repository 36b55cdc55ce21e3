"""Scoring without waiting: from the store as it is, if it cannot be caught up in a moment."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch
from jitpredict.git.view import as_lines
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.history.store.files import is_damage, store_path, stores
from jitpredict.history.store.records import Node
from jitpredict.hook.limits import OutOfTime, time_limit, within_size
from jitpredict.hook.staleness import reminder
from jitpredict.project import Project
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Verdict

CATCH_UP_COMMITS = 300
_CATCH_UP_SECONDS, _CATCH_UP_CPU_SECONDS = 2, 0.35
_NO_STORE = ":memory:"
_SHALLOW = "shallow clone: run `git fetch --unshallow`"


class Change(NamedTuple):
    commit: Commit
    patches: list[Patch]
    rules: Project
    declared: str | None = None
    """The message for hazards to read, if not the commit's."""
    is_resolution: bool = False
    """It resolves a rebase's conflict, so is read as a merge is."""


class Assessment(NamedTuple):
    verdicts: list[Verdict]
    caveat: str
    """To go after a verdict that was given without all of its history; else empty."""
    reminder: str | None
    score_blocks: bool = True
    """False without most of the history: a change then looks like one to a newborn project, and riskier."""
    failure: str = ""
    """Why a check could not run. The other checks can still block, but nothing may be called clean."""


def assess(changes: Sequence[Change], heads: Sequence[str]) -> Assessment:
    """`heads`: the commits that the store should hold; if it cannot now, it gets them in the background."""
    failures: list[JitError] = []
    found = _assess(changes, heads, failures)
    return found._replace(failure="; ".join(dict.fromkeys(map(str, failures))))


def _assess(changes: Sequence[Change], heads: Sequence[str], failures: list[JitError]) -> Assessment:
    project, own = changes[0].rules, store_path(changes[0].rules)
    models = {rules: find_model(rules) for rules in {change.rules for change in changes}}
    shallow, damaged = project.repository.is_cut_short(heads), False
    try:
        with open_history(project, path=own) as history:
            if _catch_up(history, heads):
                verdicts = _score(history, models, changes, failures)
                if shallow:
                    return _advisory(changes, verdicts, _SHALLOW)
                return Assessment(verdicts, "", reminder(history, models[project], heads))
    except sqlite3.DatabaseError as error:
        damaged = is_damage(error)
    try:
        verdicts, known = _score_from_fullest_store(project, models, changes, failures)
    finally:
        from jitpredict.hook.background import last_failure, start_update

        with suppress(OSError, sqlite3.DatabaseError):  # On a full disk the verdict still counts.
            start_update(project, heads, damaged)
    failure = last_failure(project)
    caveat = f"reading the history failed: {failure}" if failure else "still reading the history"
    if shallow:
        return _advisory(changes, verdicts, f"{caveat}; {_SHALLOW}")
    if _would_block(changes, verdicts) and _has_more_commits(project, heads, 2 * known):
        return _advisory(changes, verdicts, caveat)
    return Assessment(verdicts, f" [{caveat}]", None)


def _would_block(changes: Sequence[Change], verdicts: list[Verdict]) -> bool:
    """By a score alone. A hazard is a fact, and blocks however little history there is."""
    levels = zip(verdicts, (change.rules.settings.block for change in changes), strict=True)
    return any(v.reaches(level) and not v.without_score().reaches(level) for v, level in levels)


def _advisory(changes: Sequence[Change], verdicts: list[Verdict], caveat: str) -> Assessment:
    waived = "; too little history to block" if _would_block(changes, verdicts) else ""
    return Assessment(verdicts, f" [{caveat}{waived}]", None, score_blocks=False)


def _has_more_commits(project: Project, heads: Sequence[str], than: int) -> bool:
    args = ["rev-list", "--count", f"--max-count={than + 1}", "--stdin"]
    return bool(heads) and int(project.repository.view.run(*args, feed=as_lines(heads))) > than


def _catch_up(history: History, heads: Sequence[str]) -> bool:
    try:
        with time_limit(_CATCH_UP_SECONDS, _CATCH_UP_CPU_SECONDS):
            return history.update(heads, jobs=1, limit=CATCH_UP_COMMITS)
    except OutOfTime:  # Even one commit can be huge.
        return False


def _score_from_fullest_store(
    project: Project, models: dict[Project, Model], changes: Sequence[Change], failures: list[JitError]
) -> tuple[list[Verdict], int]:
    """With the number of commits in that store."""
    for count, path in sorted(_readable_stores(project), reverse=True):
        with suppress(sqlite3.DatabaseError), open_history(project, path=path) as history:
            return _score(history, models, changes, failures), count
    with open_history(project, path=_NO_STORE) as history:
        return _score(history, models, changes, failures), 0


def _readable_stores(project: Project) -> Iterator[tuple[int, str]]:
    """With their sizes in commits. A store for other settings will do, but not one of another row format."""
    family = os.path.basename(store_path(project)).rpartition("-")[0] + "-"
    for path in stores(project.repository.state_dir):
        if os.path.basename(path).startswith(family):
            with suppress(sqlite3.DatabaseError), open_history(project, path=path) as history:
                yield history.size, path


def _score(
    history: History, models: dict[Project, Model], changes: Sequence[Change], failures: list[JitError]
) -> list[Verdict]:
    scorers = {
        rules: Scorer(history.under(rules), model, clean_lines=False, failures=failures)
        for rules, model in models.items()
    }

    def score(
        commit: Commit, patches: list[Patch], rules: Project, declared: str | None, is_resolution: bool
    ) -> Verdict:
        scorer = scorers[rules]
        if is_resolution or len(commit.parents) > 1:
            return scorer.resolution(commit)
        read = scorer.history.read(within_size(patches, scorer.history.reader.kinds), commit.hash)
        return scorer.change(commit, read, _parent(history, commit), declared)

    return [score(*change) for change in changes]


def _parent(history: History, commit: Commit) -> Node | None:
    """If the store lacks it: a stand-in that descends from everything there."""
    if not commit.parents or not history.size:
        return None
    if parent := history.find(commit.parents[0]):
        return parent
    return history.numbered(history.size - 1)._replace(hash=commit.parents[0], ancestry=(0, history.size))
