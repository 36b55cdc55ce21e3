"""Scoring what a user names: revisions, ranges, the staged change and uncommitted work."""

from collections.abc import Sequence

from jitpredict.errors import JitError
from jitpredict.git.worktree import has_unstaged_work
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Verdict

SHALLOW = "this clone is shallow, so scores lack history and may be too high; run `git fetch --unshallow`"
UNSTAGED = "work that is not staged was left out; `jitpredict score --worktree` includes it"


def score_named(
    project: Project,
    model: Model,
    named: Sequence[str] | None,
    staged: bool,
    progress: Progress,
    clean_lines: bool = True,
    worktree: bool = False,
) -> list[Verdict]:
    """With nothing asked for: the staged change if there is one, else HEAD or what it merged."""
    if staged and worktree:
        raise JitError("the work tree includes what is staged; ask for one of the two")
    hashes = project.repository.expand(named or (), merges=True)
    by_default = named is None and not staged and not worktree
    if by_default and has_unstaged_work(project.repository):
        progress.notice(UNSTAGED)

    def job(history: History) -> list[Verdict]:
        scorer = Scorer(history, model, clean_lines=clean_lines)
        change = scorer.worktree() if worktree else scorer.staged() if staged or by_default else None
        if by_default and change is None:
            head = project.repository.require_head()
            history.update([head])
            is_merge = len(history.node(head).parents) > 1
            return list(
                scorer.commits(
                    project.repository.expand([f"{head}^..{head}"], merges=True) if is_merge else [head]
                )
            )
        if staged and change is None:
            progress.notice("nothing is staged")
        if worktree and change is None:
            progress.notice("there is no uncommitted work")
        verdicts = list(scorer.commits(hashes))
        if passed_over := set(hashes) - {verdict.commit for verdict in verdicts}:
            for commit in project.repository.resolve(spec for spec in named or () if ".." not in spec):
                if commit in passed_over:
                    name = commit[:10]
                    progress.notice(f"{name} is a merge, so has no score; its commits are {name}^..{name}")
        return [*verdicts, *([change] if change else [])]

    verdicts = with_history(project, job, progress)
    if project.repository.is_cut_short([c for v in verdicts if (c := v.commit or project.repository.head)]):
        progress.notice(SHALLOW)
    return verdicts
