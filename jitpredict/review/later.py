"""The commits of the trunk and of release branches that may hold a fix for a range."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.git.log import Commit, read_log
from jitpredict.git.repository import TRUNKS, Repository
from jitpredict.git.view import as_lines
from jitpredict.review.copies import cancelled, marks

MOST_BRANCHES = 200
MOST_COMMITS = 5000
_PLACE = re.compile(r"^refs/(?:heads|remotes/[^/]+)/")
_KEPT = "releases?|stable|maint|maintenance|support|lts"
_VERSION = r"v?\d+(?:[._-](?:\d+|x))*"
_RELEASE_BRANCH = re.compile(
    rf"""(?:{_KEPT})(?:/.+)?                          # stable, release/spring
    | (?:{_KEPT}|rel|branch)[-_]?{_VERSION}(?:_\w+)?  # release-1.2, REL_16_STABLE
    | {_VERSION}[-_](?:{_KEPT})                       # 7-1-stable
    | v\d+ | v?\d+(?:\.\d+)+                          # v2, 1.2
    | [\w.-]*\d\.x                                    # 1.x, flatpak-1.2.x
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Later(NamedTuple):
    commits: list[Commit]
    """Parents first. Each descends from a commit of the range, or from a copy of one."""
    branch: dict[str, str]
    """A branch that holds each."""
    originals: dict[str, str]
    """For each copy of a commit of the range, that commit."""
    limits: list[str]


def later_commits(repository: Repository, head: str, shipped: Sequence[Commit]) -> Later:
    """Reads only the graph and messages, so that nothing is mined for a range with no descendants."""
    tips, limits = _tips(repository, head)
    feed = as_lines([*tips, f"^{head}"])
    options = "--date-order", "--reverse", "--timestamp", "--parents", "--stdin"
    graph = [
        line.split() for line in repository.view.run("rev-list", *options, feed=feed).decode().splitlines()
    ]
    parents = {name: above for _, name, *above in graph}
    # A commit that is older than the whole range is neither a copy nor a fix, unless its clock was wrong.
    start = min(commit.authored for commit in shipped)
    after = _descendants(parents, {head, *(commit.hash for commit in shipped)})
    names = [name for time, name, *_ in graph if name in after or int(time) >= start]
    if len(names) > MOST_COMMITS:
        limits.append(
            f"only the first {MOST_COMMITS:,} of {len(names):,} later commits were searched for fixes"
        )
        names = sorted(names, key=lambda name: name not in after)[:MOST_COMMITS]
    read = {commit.hash: commit for commit in read_log(repository.view, names, walk=False)}
    commits = [read[name] for name in parents if name in read]
    marked = {mark: commit.hash for commit in shipped for mark in marks(commit)}
    originals = {c.hash: marked[mark] for c in commits for mark in marks(c) if mark in marked}
    after |= _descendants(parents, set(originals))
    wanted = after - cancelled(commits) - originals.keys()
    return Later([c for c in commits if c.hash in wanted], _branches(parents, tips), originals, limits)


def _tips(repository: Repository, head: str) -> tuple[dict[str, str], list[str]]:
    """A name for each tip of a trunk, then of a release branch. A fix elsewhere may have been abandoned."""
    form = "--format=%(objectname) %(refname) %(symref)"
    listed = repository.run("for-each-ref", "--sort=-committerdate", form, "refs/heads", "refs/remotes")
    refs = [line.split(" ") for line in listed.split("\n") if line]
    branches = {ref: tip for tip, ref, *_ in refs if not ref.endswith("/HEAD")}
    defaults = {target for _, _, *targets in refs for target in targets}
    trunks = [ref for ref in branches if ref in defaults or _PLACE.sub("", ref) in TRUNKS]
    releases = [ref for ref in branches if _RELEASE_BRANCH.fullmatch(_PLACE.sub("", ref))]
    tips = {} if trunks else {repository.head or head: "HEAD"}
    for ref in [*trunks, *releases]:
        tips.setdefault(branches[ref], ref.split("/", 2)[2])
    tips.pop(head, None)
    if len(tips) <= MOST_BRANCHES:
        return tips, []
    limit = f"only the {MOST_BRANCHES} newest of {len(tips):,} branches were searched for fixes"
    return dict([*tips.items()][:MOST_BRANCHES]), [limit]


def _descendants(parents: dict[str, list[str]], roots: set[str]) -> set[str]:
    found = set(roots)
    for name, above in parents.items():
        if not found.isdisjoint(above):
            found.add(name)
    return found


def _branches(parents: dict[str, list[str]], tips: dict[str, str]) -> dict[str, str]:
    branch: dict[str, str] = {}
    for tip, name in tips.items():
        stack = [tip]
        while stack:
            if (commit := stack.pop()) in parents and commit not in branch:
                branch[commit] = name
                stack += parents[commit]
    return branch
