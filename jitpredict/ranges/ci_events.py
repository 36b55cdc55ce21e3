"""What GitHub Actions and GitLab say about the change that a job runs for."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes


class Proposal(NamedTuple):
    """A pull request, a merge request or an entry of a merge queue."""

    base: str
    """A commit of the target branch. The branch may have moved on since the service noted it."""
    head: str
    merge: str = ""
    """May be the service's trial merge of the head into the target branch."""
    tip: str = ""
    """The target branch's name in this clone."""
    home: str = ""
    """If set, `tip` counts only in a clone of this repository: in a fork's, the change's author set it."""
    queued: str = ""
    """The ref of the pull request that a queue's entry stands for, without `refs/`."""


class Push(NamedTuple):
    before: str
    """Empty for a new branch, and for a job that no push started."""
    head: str
    """Empty if the push deleted the branch."""
    branch: str
    default_branch: str
    first: str = ""
    """The oldest commit pushed, if the service says."""


class Remedies(NamedTuple):
    """What to do about a clone that lacks history, the contents of files, or a commit."""

    shallow: str
    partial: str
    absent: str


_GITHUB = Remedies(
    "add `fetch-depth: 0` under `with:` in the actions/checkout step",
    "remove `filter:` and `sparse-checkout:` from the actions/checkout step",
    "check out with `fetch-depth: 0`, or add the step `- run: git fetch origin {}` before the gate",
)
_GITLAB = Remedies(
    'add `GIT_DEPTH: "0"` under `variables:` in the job',
    "remove `--filter` from the job's GIT_FETCH_EXTRA_FLAGS and GIT_CLONE_EXTRA_FLAGS",
    'set `GIT_DEPTH: "0"`, or add `- git fetch origin {}` to the script before the gate',
)
_ELSEWHERE = Remedies(
    'run `git fetch --unshallow` (GitHub Actions: `fetch-depth: 0`; GitLab: `GIT_DEPTH: "0"`)',
    "clone again without `--filter`",
    "check the name, or run `git fetch origin {}`",
)


def on_github(env: Mapping[str, str]) -> bool:
    return bool(env.get("GITHUB_ACTIONS") or env.get("GITHUB_EVENT_PATH"))


def _on_gitlab(env: Mapping[str, str]) -> bool:
    return bool(env.get("GITLAB_CI") or env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"))


def remedies(env: Mapping[str, str]) -> Remedies:
    if on_github(env):
        return _GITHUB
    return _GITLAB if _on_gitlab(env) else _ELSEWHERE


def read_event(env: Mapping[str, str]) -> Proposal | Push | None:
    """None outside these two services."""
    if on_github(env):
        return _github_event(env)
    return _gitlab_event(env) if _on_gitlab(env) else None


def _unless_zeros(commit: str) -> str:
    return commit if commit.strip("0") else ""


def _github_event(env: Mapping[str, str]) -> Proposal | Push:
    event = load_event(env.get("GITHUB_EVENT_PATH", ""))

    def field(path: str, needed: bool = False) -> str:
        value: Any = event
        for key in path.split("."):
            if isinstance(value, list):
                value = {str(i): item for i, item in enumerate(value)}
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str) and value:
            return value
        if needed:
            raise JitError(f"GitHub's event file has no {path}; give the range: `jitpredict gate BASE..HEAD`")
        return ""

    running = env.get("GITHUB_SHA") or "HEAD"
    if "merge_group" in event:
        entry = re.search(r"/pr-(\d+)-\w+$", field("merge_group.head_ref") or env.get("GITHUB_REF", ""))
        base, head = field("merge_group.base_sha", True), field("merge_group.head_sha", True)
        return Proposal(base, head, queued=f"pull/{entry[1]}/head" if entry else "")
    if "pull_request" in event:
        base, head = field("pull_request.base.sha", True), field("pull_request.head.sha", True)
        target, home = field("pull_request.base.ref"), field("pull_request.base.repo.full_name")
        ref = env.get("GITHUB_REF", "")
        if ref == f"refs/heads/{target}":
            return Proposal(base, head, running, tip=running)
        # `pull_request_target` runs on the default branch, whatever the pull request's target is.
        merge = "" if ref.startswith("refs/heads/") else running
        fork = field("pull_request.head.repo.full_name") != home
        return Proposal(base, head, merge, f"refs/remotes/origin/{target}", home if fork else "")
    return Push(
        _unless_zeros(field("before")),
        _unless_zeros(field("after") or running),
        (field("ref") or env.get("GITHUB_REF", "")).removeprefix("refs/heads/"),
        field("repository.default_branch"),
        field("commits.0.id"),
    )


def load_event(path: str) -> dict[str, Any]:
    try:
        event = json.loads(read_bytes(path) or b"")
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise JitError(
            f"GITHUB_EVENT_PATH ({path or 'not set'}) names no event file;"
            " give the range: `jitpredict gate BASE..HEAD`"
        )
    return event


def _gitlab_event(env: Mapping[str, str]) -> Proposal | Push:
    running = env.get("CI_COMMIT_SHA") or "HEAD"
    base = env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")
    if not base:
        return Push(
            _unless_zeros(env.get("CI_COMMIT_BEFORE_SHA", "")),
            running,
            env.get("CI_COMMIT_BRANCH") or env.get("CI_COMMIT_REF_NAME", ""),
            env.get("CI_DEFAULT_BRANCH", ""),
        )
    tip = env.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "")
    if not tip and env.get("CI_PROJECT_ID") == env.get("CI_MERGE_REQUEST_PROJECT_ID"):
        tip = f"refs/remotes/origin/{env.get('CI_MERGE_REQUEST_TARGET_BRANCH_NAME')}"
    # In a merge train the trial merge's first parent holds other unmerged requests, so it is no base.
    return Proposal(base, env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or running, tip=tip)
