"""Scoring a range: each commit, and the change as a whole."""

from itertools import islice
from posixpath import normpath

from jitpredict.errors import JitError
from jitpredict.gate.hazards import as_declared, at_head, with_resolutions
from jitpredict.gate.head_lines import added_lines, place
from jitpredict.gate.judgement import Judgement
from jitpredict.gate.landed import is_release
from jitpredict.gate.peers import request_scale
from jitpredict.gate.ranges import Span
from jitpredict.git.diffs import commit_patches
from jitpredict.git.landed import last_landed, unlanded
from jitpredict.git.log import Commit, read_log
from jitpredict.git.patches import MISSING, TEXT, Patch
from jitpredict.git.view import View
from jitpredict.history.history import History
from jitpredict.in_thread import start_in_thread
from jitpredict.messages.acceptance import accepted_reason
from jitpredict.project import Project
from jitpredict.review.guide import make_guide
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.place import first_function
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Line, Verdict
from jitpredict.settings import OWN_FILE, SHARED_FILE
from jitpredict.source.kinds import PRODUCTION


def judge(history: History, model: Model, span: Span, fail_on: str, as_scored: bool = False) -> Judgement:
    """`as_scored`: compare a lone commit with other commits, as `score` does, and not with pull requests."""
    view = history.view
    if span.unknown:
        if fail_on != "never":
            raise JitError(span.unknown)
        history.progress.notice(span.unknown)
    span, commits = _unmerged(view, span)
    hashes = list(commits)
    if not hashes:
        return Judgement(span, fail_on, [], None, {}, {})
    # Git takes the second as the parent.
    read_whole = start_in_thread(lambda: list(commit_patches(view, [f"{span.head} {span.base}"])))
    if view.sizes(history.missing_blobs()):
        history.verify()  # A store from the time when the clone was partial is rebuilt.
    history.update([span.head])
    (whole,) = read_whole()
    patches = whole if span.base == span.target else unlanded(view, whole, span.head, span.target)
    kind = history.reader.kinds.kind
    if lost := [patch.path for patch in patches if patch.form == MISSING and kind(patch.path) == PRODUCTION]:
        raise JitError(f"this clone lacks the content of {lost[0]}; fetch it, or clone again")
    _check_new_settings(history, span.head, patches)
    scorer = Scorer(history, model)
    is_one_commit = commits[span.head].parents == (span.base,) and len(patches) == len(whole)
    scale = None if as_scored and is_one_commit else request_scale(scorer.peers, history.node(span.base))
    verdicts = list(scorer.commits(hashes, scale if is_one_commit else None))

    def score(start: str, part: list[Patch]) -> Verdict:
        base = history.node(start)
        squashed = _squashed(commits, verdicts, span._replace(base=start), base.time)
        return as_declared(scorer.change(squashed, part, base, "", scale), verdicts, commits)

    if is_one_commit:
        change = verdicts[0]._replace(commit=None)
    else:
        head = commits[span.head]._replace(parents=(span.base,), message="")
        change = with_resolutions(scorer, score(span.base, patches), verdicts, head)
    risky = [verdict for verdict in verdicts if verdict.score_band != "low"]
    places: dict[str | None, list[Line]] = {
        verdict.commit: lines
        for verdict, lines in zip(risky, place(view, risky, span.head, patches), strict=True)
    }
    if change.score_band != "low":
        places[None] = change.lines or list(islice(added_lines(patches), 1))
    accepted = {name: reason for name in hashes if (reason := accepted_reason(commits[name].message or ""))}
    functions = {name: first_function(lines, patches, history) for name, lines in places.items()}
    hazard_places = at_head(view, verdicts, change, span.head)
    judgement = Judgement(span, fail_on, verdicts, change, accepted, places, False, hazard_places, functions)
    guide = make_guide(history, model, patches, history.node(span.base), span.head if is_one_commit else "")
    judgement = judgement._replace(guide=guide, is_release=is_release(history, span))
    if judgement.outcome == "accepted" and span.head not in accepted:
        # Either diff of the files that grew may hold more than the new code, so both must reach the level.
        bounds = _since_acceptance(view, span, list(accepted), patches)
        outgrown = all(part and score(start, part).reaches(fail_on) for start, part in bounds)
        judgement = judgement._replace(outgrown=outgrown)
    if span.hint and judgement.outcome == "failed":
        history.progress.notice(span.hint)
    return judgement


def _unmerged(view: View, span: Span) -> tuple[Span, dict[str, Commit]]:
    """The commits whose work the target lacks, oldest first, and the span that starts before them."""
    listing = ("rev-list", "--topo-order", "--reverse", span.head, f"^{span.target}")
    commits = {c.hash: c for c in read_log(view, view.run(*listing).decode().split(), walk=False)}
    if landed := last_landed(view, commits, span.target):
        commits = {name: commits[name] for name in view.run(*listing, f"^{landed}").decode().split()}
        if not view.run("rev-list", "-1", span.base, f"^{landed}"):
            span = span._replace(base=landed)
    return span, commits


def _since_acceptance(
    view: View, span: Span, accepted: list[str], final: list[Patch]
) -> list[tuple[str, list[Patch]]]:
    """The files with lines that no trailer's commit had, as diffs from the last one and from the base."""
    unseen = set(added_lines(final))
    unread = {patch.path for patch in final if patch.form != TEXT}
    later: list[Patch] = []
    for later in commit_patches(view, [f"{span.head} {commit}" for commit in accepted]):
        unseen &= set(added_lines(later))
        unread &= {patch.path for patch in later}
    grown = unread | {line.path for line in unseen}
    sides = ((accepted[-1], later), (span.base, final))
    return [(start, [patch for patch in patches if patch.path in grown]) for start, patches in sides]


def _check_new_settings(history: History, head: str, patches: list[Patch]) -> None:
    """The head's settings are read only to warn: they take no part in the judgement."""
    watched = (OWN_FILE, SHARED_FILE, normpath(history.project.settings.model or "."))
    if any(path in watched for patch in patches for path in (patch.path, patch.old_path)):
        try:
            if (merged := Project(history.project.repository, base=head)).settings.model:
                find_model(merged)
        except JitError as error:
            history.progress.notice(
                f"this change leaves the settings invalid, which would stop every gate once merged: {error}"
            )


def _squashed(commits: dict[str, Commit], verdicts: list[Verdict], span: Span, base_time: int) -> Commit:
    """The change as one commit. The first to add code speaks for it, so no later one can lower its risk."""
    coding = (str(verdict.commit) for verdict in verdicts if verdict.metrics["code_la"])
    commit = commits[next(coding, span.head)]
    return commit._replace(hash="", parents=(span.base,), authored=max(commit.authored, base_time))
