"""A whole bisect, in which a command's exit status marks each commit as for `git bisect run`."""

from collections.abc import Mapping
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.history import graph
from jitpredict.history.history import History
from jitpredict.suspects.bisecting import (
    Bisect,
    Bounds,
    next_commit,
    plain_choice,
    remaining,
    unmarked_merge_bases,
)
from jitpredict.suspects.checkout import Checkout, throwaway_checkout

_GOOD, _SKIP, _LAST_BAD = 0, 125, 127
_CANNOT_RUN = (126, 127)
"""What a shell answers. As for git, they mean "bad" only if the command runs at the good commit."""
_MOST_NAMED = 10


class Outcome(NamedTuple):
    culprit: str
    builds: int
    """With those that check the ends of the range."""
    saved: int
    """Against plain bisect with the same checks. Skipped builds count for neither."""


class _Builds:
    def __init__(self, history: History, checkout: Checkout, command: str) -> None:
        self._history, self._checkout, self._command = history, checkout, command
        self.count = 0

    def status(self, commit: str) -> int:
        self.count += 1
        subject = self._history.row(self._history.node(commit).number).subject
        self._history.progress.notice(f"build {self.count}: {commit[:10]} {subject}")
        status = self._checkout.run(self._command, commit)
        if not _GOOD <= status <= _LAST_BAD:
            how = f"signal {-status}" if status < 0 else f"status {status}"
            raise JitError(f"the command ended with {how} at {commit[:10]}, which stops a bisect")
        return status


def run_bisect(history: History, bisect: Bisect, probabilities: Mapping[int, float], command: str) -> Outcome:
    """From the last step of `bisect`. `probabilities`: by commit number."""
    start = bisect.steps[-1]
    if not start.good:
        raise JitError("--run needs a commit that works; give a range as GOOD..BAD")
    with throwaway_checkout(history.project.repository, start.bad, history.progress) as checkout:
        builds = _Builds(history, checkout, command)
        _check_ends(history, builds, start)
        bisect = Bisect([start], bisect.skipped, bisect.first_parent)
        while left := {node.hash for node in remaining(history, bisect)}:
            if left <= bisect.skipped:
                raise _undecided([bisect.steps[-1].bad, *sorted(left)])
            commit = next_commit(history, bisect, probabilities)
            if (status := builds.status(commit)) == _SKIP:
                bisect = bisect._replace(skipped=bisect.skipped | {commit})
            else:
                bisect.steps.append(bisect.steps[-1].after(commit, is_bad=status != _GOOD))
    culprit, marks = bisect.steps[-1].bad, len(bisect.steps) - 1
    return Outcome(culprit, builds.count, _plain_marks(history, start, culprit, bisect.first_parent) - marks)


def _check_ends(history: History, builds: _Builds, bounds: Bounds) -> None:
    """Without this, a command that always fails or always passes would still lead to a commit."""
    bad = bounds.bad[:10]
    failure = builds.status(bounds.bad)
    if failure in (_GOOD, _SKIP):
        does = "passes" if failure == _GOOD else "skips"
        raise JitError(
            f"the command {does} at {bad}, the bad end; it must fail there, with 1 to 127 but not 125"
        )
    for good in history.view.run("merge-base", "--independent", *bounds.good).decode().split():
        status = builds.status(good)
        if status in _CANNOT_RUN:
            raise JitError(
                f"the command cannot run at {good[:10]}, the good end (status {status}); check its name,"
                " and keep a script that old commits lack untracked or outside the repository"
            )
        if status != _GOOD:
            raise JitError(
                f"the command does not pass at {good[:10]}, the good end (status {status}); start from an"
                " older commit, and check that it tests the folder that it is run in"
            )
    for base in unmarked_merge_bases(history.project.repository, bounds):
        if status := builds.status(base):
            raise JitError(
                f"the command does not pass at the merge base {base[:10]} (status {status}), so the cause"
                " may be older than the range; start from a good commit before that one"
            )


def _undecided(commits: list[str]) -> JitError:
    named = " ".join(commit[:10] for commit in commits[:_MOST_NAMED])
    more = f" and {len(commits) - _MOST_NAMED} more" if len(commits) > _MOST_NAMED else ""
    return JitError(f"only skipped commits are left to test, so the culprit is one of {named}{more}")


def _plain_marks(history: History, bounds: Bounds, culprit: str, first_parent: bool) -> int:
    """How many `git bisect` would need to find the same commit."""
    number, marks = history.node(culprit).number, 0
    while (commit := plain_choice(history.view, bounds, first_parent)) != bounds.bad:
        bounds = bounds.after(commit, graph.contains(history.node(commit).ancestry, number))
        marks += 1
    return marks
