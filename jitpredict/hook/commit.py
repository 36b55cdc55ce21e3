"""The three hooks of `git commit`."""

import os

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes
from jitpredict.git.diffs import commit_patches, staged_patches
from jitpredict.git.log import Commit, read_log, staged_commit
from jitpredict.git.patches import Patch
from jitpredict.git.repository import Repository
from jitpredict.hook.already_said import AlreadySaid
from jitpredict.hook.rules import RulesInForce
from jitpredict.in_thread import start_in_thread
from jitpredict.output.console import notice

_SCISSORS = b" ------------------------ >8 ------------------------\n"
_MAX_MESSAGE_BYTES = 1 << 20


def on_commit(repository: Repository, stage: str, args: list[str]) -> bool:
    """Whether to block."""
    earlier = AlreadySaid(repository.git_dir, stage)
    try:
        return _judge(repository, stage, args, earlier)
    except JitError as error:
        if earlier.is_news(str(error)):
            raise
        return False


def _judge(repository: Repository, stage: str, args: list[str], earlier: AlreadySaid) -> bool:
    made = stage == "post-commit"
    read_change = start_in_thread(lambda: _made(repository) if made else _staged(repository, stage, args))
    read_rules = start_in_thread(lambda: RulesInForce(repository))
    from jitpredict.hook.assess import Change, assess
    from jitpredict.hook.printing import is_stopped, print_blocked, print_verdict

    change = read_change()
    if change is None:
        if earlier.is_news("merge"):
            notice("a merge is not scored as one change")
        return False
    commit, patches = change
    if not patches and not made:  # Only the message changes, or nothing does.
        earlier.is_news("")
        return False
    project = read_rules().before(commit, patches)
    found = assess([Change(commit, patches, project)], [repository.head] if repository.head else [])
    (verdict,) = found.verdicts
    blocked = not made and found.may_block and is_stopped(project, verdict, commit)
    if earlier.is_news(verdict.band, last=blocked) or blocked:
        print_verdict(verdict, "jitpredict: now" if earlier.said else "jitpredict:", found.caveat)
    if blocked:
        print_blocked(project, "commit")
    if found.reminder:
        notice(found.reminder)
    return blocked


def _made(repository: Repository) -> tuple[Commit, list[Patch]] | None:
    """None for a merge."""
    (commit,) = read_log(repository.view, [repository.require_head()], walk=False)
    if len(commit.parents) > 1:
        return None
    (patches,) = commit_patches(repository.view, [commit.hash])
    return commit, patches


def _staged(repository: Repository, stage: str, args: list[str]) -> tuple[Commit, list[Patch]] | None:
    """None for a merge, whose staged change is the whole branch."""
    if os.path.exists(os.path.join(repository.git_dir, "MERGE_HEAD")):
        return None
    message = _message(repository, args) if stage == "commit-msg" else None
    return staged_commit(repository, message), staged_patches(repository)


def _message(repository: Repository, args: list[str]) -> str:
    """The message as git will store it."""
    text = read_bytes(os.path.join(repository.cwd, args[0]), _MAX_MESSAGE_BYTES) if args else None
    if text is None:
        raise JitError('commit-msg needs the message file; pass it as in `jitpredict hook commit-msg "$1"`')
    if _SCISSORS in text:
        text = text.partition(_SCISSORS)[0].rpartition(b"\n")[0]
    # Git says so when no editor was used, and then a line such as "#12 fix" is no comment.
    edited = os.environ.get("GIT_EDITOR") != ":"
    cleaned = repository.run("stripspace", *["--strip-comments"] * edited, feed=text)
    return os.fsencode(cleaned).decode(errors="replace") + "\n"
