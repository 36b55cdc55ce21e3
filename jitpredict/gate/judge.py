"""Scoring a range: each commit, and the change as a whole."""

from itertools import islice
from posixpath import normpath

from jitpredict.ahead import ahead
from jitpredict.errors import JitError
from jitpredict.gate.acceptance import accepted_reason
from jitpredict.gate.judgement import Judgement
from jitpredict.gate.placing import added_lines, place
from jitpredict.gate.ranges import Span
from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import Commit, read_log
from jitpredict.git.patches import MISSING, Patch
from jitpredict.history.kinds import PRODUCTION
from jitpredict.mining.history import History
from jitpredict.model.file import find_model
from jitpredict.model.model import Model
from jitpredict.project import Project
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Line, Verdict
from jitpredict.settings import OWN_FILE, SHARED_FILE


def judge(history: History, model: Model, span: Span, fail_on: str) -> Judgement:
    view = history.view
    hashes = view.run("rev-list", "--topo-order", "--reverse", span.head, f"^{span.target}").decode().split()
    if not hashes:
        return Judgement(span, fail_on, [], None, {}, {})
    # Git takes the second as the parent.
    read_whole = ahead(lambda: list(commit_patches(view, [f"{span.head} {span.base}"])))
    read_commits = ahead(lambda: {commit.hash: commit for commit in read_log(view, hashes, walk=False)})
    if view.sizes(history.database.missing_blobs()):
        history.verify()  # A store from the time when the clone was partial is rebuilt.
    history.update([span.head])
    (patches,), commits = read_whole(), read_commits()
    kind = history.digester.reader.kinds.kind
    if lost := [patch.path for patch in patches if patch.form == MISSING and kind(patch.path) == PRODUCTION]:
        raise JitError(f"this clone lacks the content of {lost[0]}; fetch it, or clone again")
    _check_new_settings(history, span.head, patches)
    scorer = Scorer(history, model)
    verdicts = list(scorer.commits([name for name in hashes if len(commits[name].parents) < 2]))
    if commits[span.head].parents == (span.base,):
        change = verdicts[0]._replace(commit=None)
    else:
        base = history.node(span.base)
        change = scorer.change(_squashed(commits, verdicts, span, base.time), patches, base)
    risky = [verdict for verdict in verdicts if verdict.band != "low"]
    places: dict[str | None, list[Line]] = {
        verdict.commit: lines
        for verdict, lines in zip(risky, place(view, risky, span.head, patches), strict=True)
    }
    if change.band != "low":
        places[None] = change.lines or list(islice(added_lines(patches), 1))
    accepted = {name: reason for name in hashes if (reason := accepted_reason(commits[name].message or ""))}
    return Judgement(span, fail_on, verdicts, change, accepted, places)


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
