"""`review` from start to end: the gate's reading of a change, with nothing to pass or fail."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.gate.hazards import unshared
from jitpredict.gate.judge import judge
from jitpredict.gate.judgement import Judgement
from jitpredict.gate.ranges import Span, locate_span
from jitpredict.git.diffs import staged_patches
from jitpredict.git.repository import Repository
from jitpredict.git.worktree import all_staged, has_unstaged_work
from jitpredict.hazards.hazard import Hazard
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.review.guide import Stop, make_guide
from jitpredict.review.release import Release, release_notes
from jitpredict.review.release.known_bugs import find_known_bugs
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.request import SHALLOW
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Verdict


class Review(NamedTuple):
    of: str
    """"range", "staged" or "worktree"."""
    base: str | None
    head: str | None
    """None for work that is not committed."""
    commits: list[Verdict]
    """As `score` gives them."""
    change: Verdict | None
    """All of it as one diff. None if there is nothing to review."""
    hazards: Sequence[Hazard] = ()
    """Those of the change as a whole, gravest first."""
    read_first: Sequence[Stop] = ()
    others: int = 0
    """How many more places have changed code."""
    commit_hazards: Sequence[tuple[str, Hazard]] = ()
    """Those that only a commit has, with its hash: it may undo a fix of the range, or have been put right."""
    is_release: bool = False
    release: Release | None = None
    """For a release, and for any other range that ships a bug whose fix exists."""


def as_review(judgement: Judgement) -> Review:
    span, change = judgement.span, judgement.change
    hazards = change.hazards if change else ()
    own = [
        (str(verdict.commit), hazard._replace(path=place.path, line=place.line))
        for verdict in sorted(judgement.commits, key=lambda verdict: verdict.urgency, reverse=True)
        for hazard in unshared(verdict.hazards, hazards)
        for place in [judgement.hazard_places.get(hazard) or hazard]
    ]
    stops, others = judgement.guide
    return Review(
        of="range",
        base=span.base,
        head=span.head,
        commits=judgement.commits,
        change=change,
        hazards=hazards,
        read_first=stops,
        others=others,
        commit_hazards=own,
        is_release=judgement.is_release,
    )


def run_review(
    project: Project, model: Model, revisions: str | None, staged: bool, worktree: bool, progress: Progress
) -> Review:
    """With nothing named: what the branch adds, else what is staged, else the last commit."""
    repository = project.repository
    if (revisions is not None) + staged + worktree > 1:
        raise JitError("a review is of a range, of what is staged, or of the work tree; choose one")
    if worktree:
        with all_staged(repository) as scratch:
            return run_review(Project(scratch), model, None, True, False, progress)._replace(of="worktree")
    span = None if staged else _span(repository, revisions)
    if revisions is None and not staged and has_unstaged_work(repository):
        progress.notice("work that is not staged was left out; `jitpredict review --worktree` reviews it")

    def job(history: History) -> Review:
        if span is None:
            return _staged(history, model)
        found = as_review(judge(history, model, span, "never", as_scored=True))
        if found.change is None:
            return found
        if found.is_release or find_known_bugs(history, span.target, span.head)[0]:
            return found._replace(release=release_notes(history, span.target, span.head, found.commits))
        return found

    review = with_history(project, job, progress)
    if review.change and repository.is_cut_short([c for c in (review.head or review.base,) if c]):
        progress.notice(SHALLOW)
    return review


def _span(repository: Repository, revisions: str | None) -> Span | None:
    if revisions is None:
        with suppress(JitError):
            if (span := locate_span(repository, None, os.environ)).base != span.head:
                return span
        if staged_patches(repository):
            return None
        revisions = "HEAD"
    if ".." not in revisions:
        (commit,) = repository.resolve([revisions])
        if not repository.view.run("rev-parse", f"{commit}^@"):
            raise JitError(f"{commit[:10]} has no parent here to compare it with; `score` can judge it")
        revisions = f"{commit}^..{commit}"
    return locate_span(repository, revisions, os.environ)


def _staged(history: History, model: Model) -> Review:
    repository = history.project.repository
    head, change = repository.head, Scorer(history, model).staged()
    if change is None:
        return Review("staged", head, None, [], None)
    guide = make_guide(history, model, staged_patches(repository), history.node(head) if head else None)
    return Review("staged", head, None, [change], change, change.hazards, *guide)
