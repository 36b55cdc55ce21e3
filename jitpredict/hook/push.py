"""The pre-push hook: every commit that a push would publish."""

import os
import sys
from collections.abc import Iterable
from itertools import chain

from jitpredict.errors import JitError
from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import read_log
from jitpredict.git.repository import Repository
from jitpredict.git.view import as_lines
from jitpredict.hook.assess import Change, assess
from jitpredict.hook.limits import time_limit
from jitpredict.hook.printing import is_stopped, print_blocked, print_verdict, say
from jitpredict.hook.rules import SETTINGS_FILES, RulesInForce
from jitpredict.mining.open_history import with_history
from jitpredict.output.console import notice
from jitpredict.output.safe import plain
from jitpredict.output.text import label
from jitpredict.project import EarlierFiles, Project
from jitpredict.scoring.reasons import counted
from jitpredict.scoring.verdict import Verdict

MAX_COMMITS = 100
"""Scored at a time. A hook that only advises stops after the first lot."""
MAX_SHOWN = 5


def on_push(repository: Repository) -> bool:
    """Whether to block."""
    with time_limit():
        hashes = _unpublished(repository)
        if not hashes:
            return False
        rules = RulesInForce(repository)
        if not rules.blocks and not _blocked_before(repository, hashes[-1]):
            return _report([_changes(repository, rules, hashes[:MAX_COMMITS])], len(hashes))
    # Neither the length of a push nor the time that it takes may get a commit past `block`.
    newest = _changes(repository, rules, hashes[:MAX_COMMITS])
    starts = range(MAX_COMMITS, len(hashes), MAX_COMMITS)
    if starts:
        with_history(newest[0].rules, lambda history: history.update(hashes, jobs=1))
    older = (_changes(repository, rules, hashes[start : start + MAX_COMMITS]) for start in starts)
    return _report(chain([newest], older), len(hashes))


def _changes(repository: Repository, rules: RulesInForce, hashes: list[str]) -> list[Change]:
    commits = list(read_log(repository.view, hashes, walk=False))
    pairs = zip(commits, commit_patches(repository.view, hashes), strict=True)
    return [Change(commit, patches, rules.before(commit, patches)) for commit, patches in pairs]


def _blocked_before(repository: Repository, oldest: str) -> bool:
    """Whether the push starts from settings that block, which any of its commits may have changed."""
    try:
        return Project(repository, undone=EarlierFiles(SETTINGS_FILES, f"{oldest}^")).blocks
    except JitError:
        return False


def _report(lots: Iterable[list[Change]], total: int) -> bool:
    risky: list[tuple[bool, Verdict, Project]] = []
    scored, blocked, caveat, reminder = 0, False, "", None
    for changes in lots:
        found = assess(changes, [change.commit.hash for change in changes])
        for (commit, _, rules), verdict in zip(changes, found.verdicts, strict=True):
            if verdict.band != "low":
                stopped = found.may_block and is_stopped(rules, verdict, commit)
                risky.append((stopped, verdict, rules))
                blocked |= stopped
        scored, caveat, reminder = scored + len(changes), caveat or found.caveat, reminder or found.reminder
    risky.sort(key=lambda judged: (judged[0], judged[1].probability), reverse=True)
    say(_summary(total, scored, len(risky)) + plain(caveat))
    for _, verdict, _ in risky[:MAX_SHOWN]:
        print_verdict(verdict, label(verdict))
    if blocked:
        print_blocked(risky[0][2], "push")
    if reminder:
        notice(reminder)
    return blocked


def _summary(total: int, scored: int, risky: int) -> str:
    text = f"jitpredict: pushing {counted(total, 'commit')}"
    if total > scored:
        text += f"; only the newest {scored} were scored"
    if not risky:
        return f"{text}: clean"
    return f"{text}: {risky} BUGGY" + (f"; the first {MAX_SHOWN} by risk follow" if risky > MAX_SHOWN else "")


def _unpublished(repository: Repository) -> list[str]:
    """Newest first. A commit that any remote is known to have is not this push's doing."""
    # Zeros stand for a new or a deleted ref. The remote's commit may never have been fetched.
    ends = [end for new, old in _updates() for end in (new, f"^{old}") if end.strip("^0")]
    if all(end.startswith("^") for end in ends):
        return []
    args = ["rev-list", "--no-merges", "--date-order", "--ignore-missing", "--stdin", "--not", "--remotes"]
    listed = repository.run(*args, feed=as_lines(ends)).split()
    return [commit for commit in listed if commit not in repository.boundary]


def _updates() -> list[tuple[str, str]]:
    """The new and the old value of each ref."""
    text = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    lines = (line.decode(errors="replace").rsplit(" ", 3) for line in text.splitlines())
    updates = [(fields[1], fields[3]) for fields in lines if len(fields) == 4]
    # The pre-commit framework keeps the input to itself, and passes on one ref.
    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return updates or ([(new, os.environ.get("PRE_COMMIT_FROM_REF", ""))] if new else [])
