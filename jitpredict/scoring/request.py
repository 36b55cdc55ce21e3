"""Scoring what a user names: revisions, ranges, the staged change and uncommitted work."""

from collections.abc import Sequence

from jitpredict.errors import JitError
from jitpredict.git.log import read_log
from jitpredict.git.scope import find_scope
from jitpredict.git.worktree import has_unstaged_work
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.scoring.accepted import Trailers
from jitpredict.scoring.ignored_settings import tell_of_ignored_settings
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Verdict

SHALLOW = "this clone is shallow, so scores lack history and may be too high; run `git fetch --unshallow`"
OUT_OF_SCOPE = "there is nothing to judge under the given paths"
UNSTAGED = "work that is not staged was left out; `jitpredict score --worktree` includes it"
_MOST_EXPLAINED = 3


def score_named(
    project: Project,
    model: Model,
    named: Sequence[str] | None,
    staged: bool,
    progress: Progress,
    clean_lines: bool = True,
    worktree: bool = False,
    paths: Sequence[str] = (),
) -> list[Verdict]:
    """With nothing asked for: the staged change if there is one, else HEAD or what it merged."""
    if staged and worktree:
        raise JitError("the work tree includes what is staged; ask for one of the two")
    hashes = project.repository.expand(named or (), merges=True)
    ends = [*hashes, *filter(None, [project.repository.head])]
    scope = find_scope(project.repository, paths, [*ends, *(f"{end}^" for end in ends)], uncommitted=True)
    tell_of_ignored_settings(project.within(scope), progress)
    by_default = named is None and not staged and not worktree
    if by_default and has_unstaged_work(project.repository):
        progress.notice(UNSTAGED)

    def job(history: History) -> list[Verdict]:
        scorer = Scorer(history, model, clean_lines=clean_lines)
        change = None
        if worktree:
            change = scorer.worktree()
        elif staged or by_default:
            change = scorer.staged()
        if by_default and change is None:
            return _commits(scorer, _last_landed(history))
        if (staged or worktree) and change is None and not paths:
            progress.notice("nothing is staged" if staged else "there is no uncommitted work")
        verdicts = _commits(scorer, hashes)
        _explain_merges(history, named or (), set(hashes) - {verdict.commit for verdict in verdicts})
        return [*verdicts, *([change] if change else [])]

    verdicts = with_history(project, job, progress)
    if paths and not verdicts:
        progress.notice(OUT_OF_SCOPE)
    if project.repository.is_cut_short([c for v in verdicts if (c := v.commit or project.repository.head)]):
        progress.notice(SHALLOW)
    return verdicts


def _commits(scorer: Scorer, hashes: list[str]) -> list[Verdict]:
    verdicts = list(scorer.commits(hashes))
    if all(verdict.band == "low" for verdict in verdicts):
        return verdicts
    return list(map(Trailers(read_log(scorer.history.view, hashes, walk=False)).mark, verdicts))


def _last_landed(history: History) -> list[str]:
    """HEAD, with the commits that it brought in if it is a merge."""
    repository = history.project.repository
    head = repository.require_head()
    history.update([head])
    is_merge = len(history.node(head).parents) > 1
    return repository.expand([f"{head}^..{head}"], merges=True) if is_merge else [head]


def _explain_merges(history: History, named: Sequence[str], passed_over: set[str]) -> None:
    """Those that the user named one by one, and so expects a line for."""
    if not passed_over:
        return
    commits = history.project.repository.resolve(spec for spec in named if ".." not in spec)
    merges = [name[:10] for name in commits if name in passed_over and len(history.node(name).parents) > 1]
    if len(merges) > _MOST_EXPLAINED:
        history.progress.notice(f"{len(merges):,} of these commits are merges, so have no score")
        return
    for name in merges:
        history.progress.notice(f"{name} is a merge, so has no score; its commits are {name}^..{name}")
