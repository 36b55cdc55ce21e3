"""`review` from start to end: a range or uncommitted work is scored, and gets a guide."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.diffs import staged_patches
from jitpredict.git.repository import Repository
from jitpredict.git.scope import find_scope
from jitpredict.git.worktree import all_staged, has_unstaged_work
from jitpredict.hazards.hazard import Hazard
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.ranges.hazards import unshared
from jitpredict.ranges.releases import is_tagged
from jitpredict.ranges.scorer import ScoredRange, score_range
from jitpredict.ranges.span import Span, locate_span
from jitpredict.review.guide import Guide, Stop, make_guide
from jitpredict.review.known_bugs import find_known_bugs
from jitpredict.review.release import Release, release_notes
from jitpredict.scoring.ignored_settings import tell_of_ignored_settings
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.request import OUT_OF_SCOPE, SHALLOW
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
    """It is tagged, or gathers several pull requests."""
    release: Release | None = None
    """For a release, and for any other range that ships a bug whose fix exists."""
    is_tagged: bool = False
    accepted: Mapping[str, str] = {}
    """The reason of each commit that has a plain `Risk-Accepted` trailer."""


def review_range(span: Span, scored: ScoredRange | None, guided: bool = True) -> Review:
    """Without the notes on a release. `guided`: with the functions to read first."""
    if scored is None:
        return Review("range", span.base, span.head, [], None)
    history, base, hazards = scored.history, scored.span.base, scored.change.hazards
    own = []
    for verdict in sorted(scored.verdicts, key=lambda verdict: verdict.urgency, reverse=True):
        for hazard in unshared(verdict.hazards, hazards):
            place = scored.hazard_places.get(hazard) or hazard
            own.append((str(verdict.commit), hazard._replace(path=place.path, line=place.line)))
    guide = make_guide(history, scored.whole, history.node(base)) if guided else Guide()
    return Review(
        of="range",
        base=base,
        head=span.head,
        commits=scored.verdicts,
        change=scored.change,
        hazards=hazards,
        read_first=guide.stops,
        others=guide.others,
        commit_hazards=own,
        is_release=scored.is_release,
        is_tagged=scored.is_release and is_tagged(history, span),
        accepted=scored.trailers.plain,
    )


def run_review(
    project: Project,
    model: Model,
    revisions: str | None,
    staged: bool,
    worktree: bool,
    progress: Progress,
    paths: Sequence[str] = (),
) -> Review:
    """With nothing named: what the branch adds, else what is staged, else the last commit."""
    repository = project.repository
    if [revisions is not None, staged, worktree].count(True) > 1:
        raise JitError("a review is of a range, of what is staged, or of the work tree; choose one")
    span = None if staged or worktree else _span(repository, revisions)
    ends = [span.base, span.head] if span else []
    scope = find_scope(repository, paths, [*ends, *filter(None, [repository.head])], uncommitted=True)
    tell_of_ignored_settings(project.within(scope), progress)
    if worktree:
        with all_staged(repository) as scratch:
            return _review(Project(scratch).within(scope), model, None, progress)._replace(of="worktree")
    if revisions is None and not staged and has_unstaged_work(repository):
        progress.notice("work that is not staged was left out; `jitpredict review --worktree` reviews it")
    return _review(project, model, span, progress)


def _review(project: Project, model: Model, span: Span | None, progress: Progress) -> Review:
    """Without a span, of what is staged."""

    def job(history: History) -> Review:
        if span is None:
            return _staged(history, model)
        found = review_range(span, score_range(history, model, span))
        if found.change is None:
            return found
        if found.is_release or find_known_bugs(history, span.target, span.head)[0]:
            return found._replace(release=release_notes(history, span.target, span.head, found.commits))
        return found

    review = with_history(project, job, progress)
    if review.change and project.repository.is_cut_short([c for c in (review.head or review.base,) if c]):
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
    head, patches = repository.head, history.project.scope.keep(staged_patches(repository))
    if not patches:
        if history.project.scope.paths:
            history.progress.notice(OUT_OF_SCOPE)
        return Review("staged", head, None, [], None)
    staged = history.read(patches)
    change = Scorer(history, model).as_staged(staged)
    guide = make_guide(history, staged, history.node(head) if head else None)
    return Review("staged", head, None, [change], change, change.hazards, *guide)
