"""The gate from start to end: find the change, read the base's settings and model, and judge."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice

from jitpredict.errors import JitError
from jitpredict.gate.judgement import Judgement
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import TEXT, Patch
from jitpredict.git.remote import open_repository
from jitpredict.git.scope import current_folder, find_scope
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.ranges.head_lines import added_lines, place
from jitpredict.ranges.scorer import ScoredRange, score_range
from jitpredict.ranges.span import Span, find_span
from jitpredict.review.run import review_range
from jitpredict.scoring.ignored_settings import tell_of_ignored_settings
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.outline import first_function
from jitpredict.scoring.verdict import Line


def run_gate(
    location: str,
    revisions: str | None,
    fail_on: str | None,
    model: str | None,
    progress: Progress,
    paths: Sequence[str] = (),
    guided: bool = True,
) -> Judgement:
    """`guided`: with the functions to read first, which only Markdown shows."""
    repository = open_repository(location)
    span = find_span(repository, revisions, os.environ)
    scope = find_scope(repository, paths, [span.base, span.head, span.target])
    with _from_base(span):
        project = Project(repository, base=span.rules).within(scope)
    tell_of_ignored_settings(project, progress)
    with _from_base(span) if model is None and project.settings.model else nullcontext():
        chosen = find_model(project, model)
    level = fail_on or project.settings.fail_on
    return with_history(project, lambda history: judge(history, chosen, span, level, guided), progress)


def judge(history: History, model: Model, span: Span, fail_on: str, guided: bool = True) -> Judgement:
    if span.unknown and fail_on != "never":
        raise JitError(span.unknown)
    scored = score_range(history, model, span)
    review = review_range(span, scored, guided)
    if scored is None:
        return Judgement(span, fail_on, [], None, {}, {}, review)
    places = _places(scored)
    read = [file.patch for file in scored.whole.files]
    judgement = Judgement(
        span=scored.span,
        fail_on=fail_on,
        commits=scored.verdicts,
        change=scored.change,
        accepted=scored.trailers.plain,
        places=places,
        folder=current_folder(history.project.repository),
        review=review,
        hazard_places=scored.hazard_places,
        functions={
            name: first_function(lines, read, history.reader.source) for name, lines in places.items()
        },
    )
    if (
        judgement.outcome == "accepted"
        and judgement.needs_plain_trailer
        and span.head not in judgement.accepted
    ):
        judgement = judgement._replace(outgrown=_is_outgrown(scored, list(judgement.accepted), fail_on))
    if span.hint and judgement.outcome == "failed":
        history.progress.notice(span.hint)
    return judgement


def _places(scored: ScoredRange) -> dict[str | None, list[Line]]:
    risky = [verdict for verdict in scored.verdicts if verdict.score_band != "low"]
    lines = place(scored.history, risky, scored.span.head, scored.whole)
    places = dict(zip((verdict.commit for verdict in risky), lines, strict=True))
    if scored.change.score_band != "low":
        places[None] = scored.change.lines or list(islice(added_lines(scored.whole), 1))
    return places


def _is_outgrown(scored: ScoredRange, accepted: list[str], fail_on: str) -> bool:
    """Whether the files with lines that no trailer's commit had reach the level by themselves."""
    history, span = scored.history, scored.span
    unseen = set(added_lines(scored.whole))
    unread = {file.path for file in scored.whole.files if file.patch.form != TEXT}
    later: list[Patch] = []
    for later in commit_patches(history.view, [f"{span.head} {commit}" for commit in accepted]):
        unseen &= set(added_lines(history.read(later)))
        unread &= {patch.path for patch in later}
    grown = unread | {line.path for line in unseen}

    def reaches(start: str, patches: list[Patch]) -> bool:
        part = [patch for patch in patches if patch.path in grown]
        return bool(part) and scored.score(start, history.read(part)).without_accepted().reaches(fail_on)

    # Either diff of those files may hold more than the new code, so both must reach the level.
    return reaches(accepted[-1], later) and reaches(span.base, scored.patches)


@contextmanager
def _from_base(span: Span) -> Iterator[None]:
    try:
        yield
    except JitError as error:
        raise JitError(
            f"in the base ({span.rules[:10]}), {error} (the gate never uses a change's own settings:"
            " push the repair to the target branch, or merge it without this check)"
        ) from None
