"""The pre-push hook: every commit that a push would publish."""

import os
import sys

from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import read_log
from jitpredict.git.repository import Repository
from jitpredict.git.view import as_lines
from jitpredict.hooking.assess import assess
from jitpredict.hooking.telling import is_stopped, say, tell, tell_blocked
from jitpredict.output.console import notice
from jitpredict.output.safe import plain
from jitpredict.output.text import label
from jitpredict.project import Project
from jitpredict.scoring.reasons import counted

MAX_COMMITS = 100
MAX_SHOWN = 5


def on_push(repository: Repository) -> bool:
    """Whether to block."""
    unpublished = _unpublished(repository)
    hashes = unpublished[:MAX_COMMITS]
    if not hashes:
        return False
    project, view = Project(repository), repository.view
    commits = list(read_log(view, hashes, walk=False))
    found = assess(project, list(zip(commits, commit_patches(view, hashes), strict=True)), hashes)
    judged = [(is_stopped(project, v, commit), v) for v, commit in zip(found.verdicts, commits, strict=True)]
    judged.sort(key=lambda pair: (pair[0], pair[1].probability), reverse=True)
    risky = [verdict for _, verdict in judged if verdict.band != "low"]
    say(_summary(len(unpublished), len(risky)) + plain(found.caveat))
    for verdict in risky[:MAX_SHOWN]:
        tell(verdict, label(verdict))
    blocked = found.may_block and judged[0][0]
    if blocked:
        tell_blocked(project, "push")
    if found.reminder:
        notice(found.reminder)
    return blocked


def _summary(total: int, risky: int) -> str:
    text = f"jitpredict: pushing {counted(total, 'commit')}"
    if total > MAX_COMMITS:
        text += f"; only the newest {MAX_COMMITS} were scored"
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
    lines = (os.fsdecode(line).rsplit(" ", 3) for line in text.splitlines())
    updates = [(fields[1], fields[3]) for fields in lines if len(fields) == 4]
    # The pre-commit framework keeps the input to itself, and passes on one ref.
    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return updates or ([(new, os.environ.get("PRE_COMMIT_FROM_REF", ""))] if new else [])
