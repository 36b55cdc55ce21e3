"""The pre-push hook: every commit that a push would publish."""

import os
import sys
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import Commit, read_log
from jitpredict.git.repository import Repository
from jitpredict.git.view import as_lines
from jitpredict.hazards.text import distinct
from jitpredict.history.opening import with_history
from jitpredict.hook.already_said import key, told
from jitpredict.hook.assess import Assessment, Change, assess
from jitpredict.hook.limits import MAX_CPU_SECONDS, MAX_SECONDS, OutOfTime, time_limit
from jitpredict.hook.printing import (
    MAX_HAZARDS,
    blocking_part,
    print_blocked,
    print_verdict,
    say,
    with_trailers,
)
from jitpredict.hook.rules import RulesInForce
from jitpredict.output.console import notice
from jitpredict.output.safe import plain
from jitpredict.scoring.text import label
from jitpredict.scoring.verdict import Verdict
from jitpredict.wording import counted

MAX_COMMITS = 100
"""Scored at a time. A hook that only advises stops after the first lot."""
MAX_SHOWN = 5


class _Judged(NamedTuple):
    verdict: Verdict
    change: Change
    score_blocks: bool

    @property
    def stopped(self) -> Verdict | None:
        return blocking_part(self.change.rules, self.verdict, self.score_blocks)


def on_push(repository: Repository) -> bool:
    """Whether to block."""
    with time_limit():
        hashes, merges = _unpublished(repository)
        if not hashes and not merges:
            return False
        commits = hashes or merges
        rules = RulesInForce(repository, tip=commits[0], start=f"{commits[-1]}^")
        if not rules.blocks:
            undoing: list[_Judged] = []
            try:
                with time_limit(MAX_SECONDS / 3, MAX_CPU_SECONDS / 3):
                    undoing = _undoing(repository, rules, merges[:MAX_COMMITS])
            except OutOfTime:
                notice("the merges were not checked, as that takes too long; run `jitpredict score`")
            lots = [_changes(repository, rules, hashes[:MAX_COMMITS])] if hashes else []
            return _report(repository, lots, len(hashes), undoing, merges[:MAX_COMMITS])
    # Neither the length of a push nor the time that it takes may get a commit past `block`.
    undoing = _undoing(repository, rules, merges)
    if not hashes:
        return _report(repository, [], 0, undoing, merges)
    newest = _changes(repository, rules, hashes[:MAX_COMMITS])
    starts = range(MAX_COMMITS, len(hashes), MAX_COMMITS)
    if starts:
        with_history(newest[0].rules, lambda history: history.update(hashes, jobs=1))
    older = (_changes(repository, rules, hashes[start : start + MAX_COMMITS]) for start in starts)
    return _report(repository, chain([newest], older), len(hashes), undoing, merges)


def _undoing(repository: Repository, rules: RulesInForce, merges: list[str]) -> list[_Judged]:
    """Those of the merges that undo a fix."""
    changes = [Change(c, [], rules.before(c, [])) for c in read_log(repository.view, merges, walk=False)]
    if not changes:
        return []
    found = assess(changes, merges)
    if found.failure:
        notice(found.failure)
    return [each for each in _judge(changes, found) if each.verdict.has_grave_hazard]


def _judge(changes: list[Change], found: Assessment) -> list[_Judged]:
    return [
        _Judged(verdict, change, found.score_blocks)
        for change, verdict in zip(changes, found.verdicts, strict=True)
        if verdict.band != "low" or verdict.hazards
    ]


def _changes(repository: Repository, rules: RulesInForce, hashes: list[str]) -> list[Change]:
    commits = list(read_log(repository.view, hashes, walk=False))
    pairs = zip(commits, commit_patches(repository.view, hashes), strict=True)
    return [Change(commit, patches, rules.before(commit, patches)) for commit, patches in pairs]


def _report(
    repository: Repository, lots: Iterable[list[Change]], total: int, merges: list[_Judged], merged: list[str]
) -> bool:
    """`merges`: those of `merged` that have a hazard."""
    commits: list[Commit] = list(read_log(repository.view, merged, walk=False))
    judged, scored, caveat, reminder = list(merges), 0, "", None
    failure = ""
    for changes in lots:
        found = assess(changes, [change.commit.hash for change in changes])
        judged += _judge(changes, found)
        commits += [change.commit for change in changes]
        failure = failure or found.failure
        scored, caveat, reminder = scored + len(changes), caveat or found.caveat, reminder or found.reminder
    if not total and not merges:
        return False
    marked = with_trailers([each.verdict for each in judged], commits)
    judged = [each._replace(verdict=verdict) for each, verdict in zip(judged, marked, strict=True)]
    judged.sort(key=lambda each: (bool(each.stopped), *each.verdict.urgency), reverse=True)
    risky = sum(each.verdict.band != "low" for each in judged)
    if failure:
        notice(failure)
    if risky or not failure:
        say(_summary(total + len(merges), scored + len(merges), risky) + plain(caveat))
    _print_verdicts(repository, judged[:MAX_SHOWN])
    if stopped := [each.stopped for each in judged if each.stopped]:
        print_blocked(judged[0].change.rules, "push", stopped)
    if reminder:
        notice(reminder)
    return bool(stopped)


def _print_verdicts(repository: Repository, judged: list[_Judged]) -> None:
    known, room = set(told(repository) if judged else ()), MAX_HAZARDS
    for each in judged:
        verdict, commit = each.verdict, each.change.commit
        hazards = [h for h in distinct(verdict.hazards) if each.stopped or key(h, commit) not in known]
        if verdict.band != "low" or (hazards and room):
            print_verdict(verdict, label(verdict), hazards, room=room)
            room = max(0, room - len(hazards))


def _summary(total: int, scored: int, risky: int) -> str:
    text = f"jitpredict: pushing {counted(total, 'commit')}"
    if total > scored:
        text += f"; only the newest {scored} were scored"
    if not risky:
        return f"{text}: clean"
    return f"{text}: {risky} flagged as buggy" + f"; the first {MAX_SHOWN} follow" * (risky > MAX_SHOWN)


def _unpublished(repository: Repository) -> tuple[list[str], list[str]]:
    """Plain commits, and merges, newest first. What any remote is known to have is not this push's doing."""
    # Zeros stand for a new or a deleted ref. The remote's commit may never have been fetched.
    ends = [end for new, old in _updates() for end in (new, f"^{old}") if end.strip("^0")]
    if all(end.startswith("^") for end in ends):
        return [], []
    args = ["rev-list", "--parents", "--date-order", "--ignore-missing", "--stdin", "--not", "--remotes"]
    listed = repository.run(*args, feed=as_lines(ends)).splitlines()
    known = [names for names in map(str.split, listed) if names[0] not in repository.boundary]
    return [names[0] for names in known if len(names) < 3], [names[0] for names in known if len(names) > 2]


def _updates() -> list[tuple[str, str]]:
    """The new and the old value of each ref."""
    text = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    lines = (line.decode(errors="replace").rsplit(" ", 3) for line in text.splitlines())
    updates = [(fields[1], fields[3]) for fields in lines if len(fields) == 4]
    # The pre-commit framework keeps the input to itself, and passes on one ref.
    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return updates or ([(new, os.environ.get("PRE_COMMIT_FROM_REF", ""))] if new else [])
