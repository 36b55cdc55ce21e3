"""The three hooks of `git commit`."""

import os
from typing import TYPE_CHECKING

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes
from jitpredict.git.diffs import commit_patches, staged_patches
from jitpredict.git.log import Commit, read_log, staged_commit
from jitpredict.git.patches import Patch
from jitpredict.git.repository import Repository
from jitpredict.hook.already_said import AlreadySaid, key, remember, told
from jitpredict.in_thread import start_in_thread
from jitpredict.output.console import notice
from jitpredict.scoring.pending import is_resolving, pending_merge, pending_revert

if TYPE_CHECKING:
    from jitpredict.scoring.verdict import Verdict

_SCISSORS = b" ------------------------ >8 ------------------------\n"
_MAX_MESSAGE_BYTES = 1 << 20


def is_rebasing(repository: Repository) -> bool:
    return any(os.path.isdir(os.path.join(repository.git_dir, n)) for n in ("rebase-merge", "rebase-apply"))


def on_commit(repository: Repository, stage: str, args: list[str]) -> bool:
    """Whether to block. Of a merge, and during a rebase, only an undone fix is told."""
    earlier, rebasing = AlreadySaid(repository.git_dir, stage), is_rebasing(repository)
    try:
        return _judge(repository, stage, args, earlier, rebasing)
    except JitError as error:
        if earlier.is_news(str(error)) and not rebasing:
            raise
        return False


def _judge(repository: Repository, stage: str, args: list[str], earlier: AlreadySaid, rebasing: bool) -> bool:
    made = stage == "post-commit"
    read_change = start_in_thread(lambda: _made(repository) if made else _staged(repository, stage, args))
    from jitpredict.hook.rules import RulesInForce  # Git works while Python imports.

    read_rules = start_in_thread(lambda: RulesInForce(repository).read_ahead().before(*read_change()))
    from jitpredict.hazards.finder import only_losses
    from jitpredict.hook.assess import Change, assess
    from jitpredict.hook.printing import blocking_part, print_blocked, with_trailers

    commit, patches = read_change()
    merging = len(commit.parents) > 1
    if not (patches or made or merging):  # Only the message changes, or nothing does.
        earlier.is_news("")
        return False
    project = read_rules()
    if rebasing:
        project.settings = only_losses(project.settings)
    declared = None if made else pending_revert(repository)
    resolves = rebasing and is_resolving(repository) and not _is_revert(declared or commit.message or "")
    change = Change(commit, patches, project, declared, resolves)
    found = assess([change], [commit.hash] if made else commit.parents)
    (verdict,) = with_trailers(found.verdicts, [commit])
    verdict = verdict.without_score() if rebasing else verdict
    if found.failure and verdict.band == "low":
        if earlier.is_news(found.failure):
            notice(found.failure)
        return False
    if (merging or rebasing) and not verdict.has_grave_hazard:
        if earlier.is_news("merge") and not rebasing:
            notice("a merge is not scored as one change")
        return False
    stopped = None if made else blocking_part(project, verdict, found.score_blocks)
    caveat = f"{found.caveat} [{found.failure}]" if found.failure else found.caveat
    _tell(repository, verdict, commit, earlier, bool(stopped), rebasing, caveat)
    if stopped:
        print_blocked(project, "commit", [stopped], reads_message=stage == "commit-msg")
    if found.reminder and not (merging or rebasing):
        notice(found.reminder)
    return bool(stopped)


def _is_revert(message: str) -> bool:
    from jitpredict.messages.subjects import is_revert  # Only a rebase asks.

    return is_revert(message)


def _tell(
    repository: Repository,
    verdict: "Verdict",
    commit: Commit,
    earlier: AlreadySaid,
    blocked: bool,
    rebasing: bool,
    caveat: str,
) -> None:
    """What is news since the earlier hooks; for a commit that is stopped, everything."""
    from jitpredict.hazards.text import distinct
    from jitpredict.hook.printing import print_verdict

    keys = [key(hazard, commit) for hazard in verdict.hazards]
    band, *said = (earlier.said or "").split(" ")
    accepted = ["accepted"] if verdict.accepted else []
    earlier.is_news(" ".join([verdict.band, *accepted, *keys]), last=blocked)
    has_new_verdict = band != verdict.band or not set(accepted) <= set(said)
    known = set() if blocked else {*said, *(told(repository) if rebasing else ())}
    hazards = [hazard for hazard in distinct(verdict.hazards) if key(hazard, commit) not in known]
    if hazards or blocked or (has_new_verdict and not rebasing):
        if rebasing and commit.hash:
            prefix = f"jitpredict: {commit.hash[:10]} is"
        else:
            prefix = "jitpredict: now" if band and band != verdict.band else "jitpredict:"
        print_verdict(verdict, prefix, hazards, caveat)
    if keys:
        remember(repository, keys)


def _made(repository: Repository) -> tuple[Commit, list[Patch]]:
    """A merge has no patches."""
    (commit,) = read_log(repository.view, [repository.require_head()], walk=False)
    if len(commit.parents) > 1:
        return commit, []
    (patches,) = commit_patches(repository.view, [commit.hash])
    return commit, patches


def _staged(repository: Repository, stage: str, args: list[str]) -> tuple[Commit, list[Patch]]:
    """A merge has no patches: its staged change is the whole branch."""
    commit = staged_commit(repository, _message(repository, args) if stage == "commit-msg" else None)
    if merged := pending_merge(repository):
        return commit._replace(parents=(*commit.parents, *merged)), []
    return commit, staged_patches(repository)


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
