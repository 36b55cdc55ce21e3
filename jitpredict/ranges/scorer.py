"""Scoring a range: each commit, and the change as a whole."""

from posixpath import normpath

from jitpredict.change.change import Change
from jitpredict.errors import JitError
from jitpredict.git.diffs import commit_patches
from jitpredict.git.landed import last_landed, unlanded
from jitpredict.git.log import Commit, read_log
from jitpredict.git.patches import MISSING, Patch
from jitpredict.git.view import View
from jitpredict.history.history import History
from jitpredict.in_thread import start_in_thread
from jitpredict.project import Project
from jitpredict.ranges.hazards import as_declared, at_head, with_resolutions
from jitpredict.ranges.releases import is_like_release
from jitpredict.ranges.span import Span
from jitpredict.scoring.accepted import Trailers
from jitpredict.scoring.ignored_settings import ignored
from jitpredict.scoring.model.file import find_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.request import OUT_OF_SCOPE
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Verdict
from jitpredict.settings import OWN_FILE, SHARED_FILE
from jitpredict.source.kinds import PRODUCTION


class ScoredRange:
    """`whole` is what merging the head would add, read once for every use. `change` is its verdict."""

    def __init__(self, history: History, model: Model, span: Span, commits: dict[str, Commit]) -> None:
        self.history, self.span, self.commits = history, span, commits
        self._scorer = Scorer(history, model)
        self.patches, is_one_commit = _whole_patches(history, span, commits[span.head])
        self.trailers = Trailers(commits.values())
        self.verdicts = list(map(self.trailers.mark, self._scorer.commits(list(commits))))
        """Oldest first. A merge is there only if it has a hazard."""
        if is_one_commit and self.verdicts:
            self.whole = history.read(self.patches, span.head)
            self.change = self.verdicts[0]._replace(commit=None)
        else:
            self.whole = history.read(self.patches)
            head = commits[span.head]._replace(parents=(span.base,), message="")
            self.change = with_resolutions(
                self._scorer, self.score(span.base, self.whole), self.verdicts, head
            )
            self.change = self.trailers.mark(self.change)
        self.hazard_places = at_head(history, self.verdicts, self.change, span.head)
        self.is_release = is_like_release(history, span)

    def score(self, start: str, diff: Change) -> Verdict:
        """A diff from `start` to the head, as one commit.

        The first commit to add code speaks for it, so that no later one can lower its risk.
        """
        base = self.history.node(start)
        coding = (str(verdict.commit) for verdict in self.verdicts if verdict.metrics["code_la"])
        speaker = self.commits[next(coding, self.span.head)]
        squashed = speaker._replace(hash="", parents=(start,))
        messages = tuple(commit.message or "" for commit in self.commits.values())
        verdict = self._scorer.change(squashed, diff, base, "", messages)
        return self.trailers.mark(as_declared(verdict, self.verdicts))


def score_range(history: History, model: Model, span: Span) -> ScoredRange | None:
    """None if the range holds no commits."""
    if span.unknown:
        history.progress.notice(span.unknown)
    span, commits = _unmerged(history.view, span)
    if not commits:
        return None
    scored = ScoredRange(history, model, span, commits)
    if history.project.scope.paths and not scored.patches:
        history.progress.notice(OUT_OF_SCOPE)
    _check_new_settings(history, span.head, scored.whole)
    return scored


def _whole_patches(history: History, span: Span, head: Commit) -> tuple[list[Patch], bool]:
    """Catches up. What merging the head would add, and whether that is just the head's own patch."""
    view = history.view
    # Git takes the second as the parent.
    read = start_in_thread(lambda: list(commit_patches(view, [f"{span.head} {span.base}"])))
    if view.sizes(history.missing_blobs()):
        history.verify()  # A store from the time when the clone was partial is rebuilt.
    history.update([span.head])
    (every,) = read()
    patches = every if span.base == span.target else unlanded(view, every, span.head, span.target)
    is_one_commit = head.parents == (span.base,) and len(patches) == len(every)
    patches, kind = history.project.scope.keep(patches), history.reader.kinds.kind
    if lost := [patch.path for patch in patches if patch.form == MISSING and kind(patch.path) == PRODUCTION]:
        raise JitError(f"this clone lacks the content of {lost[0]}; fetch it, or clone again")
    return patches, is_one_commit


def _unmerged(view: View, span: Span) -> tuple[Span, dict[str, Commit]]:
    """The commits whose work the target lacks, oldest first, and the span that starts before them."""
    listing = ("rev-list", "--topo-order", "--reverse", span.head, f"^{span.target}")
    commits = {c.hash: c for c in read_log(view, view.run(*listing).decode().split(), walk=False)}
    if landed := last_landed(view, commits, span.target):
        commits = {name: commits[name] for name in view.run(*listing, f"^{landed}").decode().split()}
        if not view.run("rev-list", "-1", span.base, f"^{landed}"):
            span = span._replace(base=landed)
    return span, commits


def _check_new_settings(history: History, head: str, whole: Change) -> None:
    """The head's settings are read only to warn: they take no part in the judgement."""
    for file in whole.files:
        if file.path.endswith(f"/{OWN_FILE}") and not file.patch.old_blob:
            history.progress.notice(ignored(file.path))
    watched = (OWN_FILE, SHARED_FILE, normpath(history.project.settings.model or "."))
    if any(path in watched for file in whole.files for path in (file.path, file.patch.old_path)):
        try:
            if (merged := Project(history.project.repository, base=head)).settings.model:
                find_model(merged)
        except JitError as error:
            history.progress.notice(
                f"this change leaves the settings invalid, which would stop every gate once merged: {error}"
            )
