"""Which commits are under suspicion."""

from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository
from jitpredict.suspects.bisecting import Bisect, Bounds

_WITHOUT_TAG = 300


class Range(NamedTuple):
    name: str
    end: str
    commits: list[str]
    """The newest first."""


def choose_range(repository: Repository, named: str | None, bisect: Bisect | None) -> Range:
    """By default, the one that the bisect began with, or else from the last tag before HEAD."""
    if named is not None:
        if "..." in named:
            raise JitError(f"{named} has two ends; give a range as GOOD..BAD, with two dots")
        start, _, end = named.partition("..")
        good, bad = repository.resolve([start or "HEAD", end or "HEAD"])
        return _listed(repository, f"{start or 'HEAD'}..{end or 'HEAD'}", Bounds(bad, (good,)))
    if bisect:
        return _listed(repository, "the bisect", bisect.steps[0])
    head = repository.require_head()
    try:
        tag = repository.run("describe", "--tags", "--abbrev=0", f"{head}^")
    except GitError:
        return _listed(repository, "the latest history", Bounds(head, ()), f"-{_WITHOUT_TAG}")
    return _listed(repository, f"{tag}..HEAD", Bounds(head, tuple(repository.resolve([f"refs/tags/{tag}"]))))


def _listed(repository: Repository, name: str, bounds: Bounds, *options: str) -> Range:
    listing = repository.view.run("rev-list", "--topo-order", *options, bounds.bad, "--not", *bounds.good)
    if not listing:
        raise JitError(f"{name} holds no commits; give a range as GOOD..BAD, with the older commit first")
    return Range(name, bounds.bad, listing.decode().split())
