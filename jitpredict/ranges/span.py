"""Which change to judge and whose rules apply, in a clone that may be incomplete."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.landed import merge_base
from jitpredict.git.repository import Repository
from jitpredict.ranges.ci_events import Proposal, Push, Remedies, read_event, remedies

_GIVE_RANGE = "give a range, such as `jitpredict gate origin/main..HEAD`"


class Clone:
    def __init__(self, repository: Repository, remedies: Remedies) -> None:
        self.repository, self._remedies = repository, remedies

    def find(self, *names: str) -> str | None:
        """The commit of the first of these names that has one."""
        for name in filter(None, names):
            try:
                return self.repository.resolve([name])[0]
            except JitError:
                continue
        return None

    def need(self, name: str) -> str:
        commit = self.find(name)
        if commit is None:
            raise self.absence(name)
        return commit

    def absence(self, name: str) -> JitError:
        # The remote knows the branch by another name, and a single-branch clone would not keep it.
        branch = re.match(r"(?:(?:refs/)?remotes/)?origin/([^~^]+)", name)
        wanted = f"{branch[1]}:refs/remotes/origin/{branch[1]}" if branch else name
        return self.refusal(f"this clone has no commit {name!r}", self._remedies.absent.format(wanted))

    def comes_from(self, project: str) -> bool:
        """Whether `origin` is the service's repository of this `owner/name`."""
        url = self.repository.run("config", "--default=", "--get", "remote.origin.url")
        return url.removesuffix(".git").endswith((f"/{project}", f":{project}"))

    def refusal(self, cause: str, remedy: str) -> JitError:
        """In a shallow clone, the depth is the first thing to put right."""
        if self.repository.boundary:
            return JitError(f"the checkout is shallow: {cause}; {self._remedies.shallow}")
        return JitError(f"{cause}; {remedy}")

    def parents(self, commit: str) -> list[str]:
        return self.repository.view.run("rev-parse", f"{commit}^@").decode().split()

    def merge_base(self, one: str, other: str) -> str | None:
        return merge_base(self.repository.view, one, other) or None

    def contains(self, tip: str, commit: str) -> bool:
        return tip == commit or self.merge_base(tip, commit) == commit

    def default_branch(self, name: str = "") -> str | None:
        """Its last commit. A local branch counts only while another is checked out."""
        names = [name] if name else ["HEAD", "main", "master"]
        if remote := self.find(*(f"refs/remotes/origin/{name}" for name in names)):
            return remote
        current = self.repository.run("branch", "--show-current")
        return self.find(*(f"refs/heads/{name}" for name in names if name != current))

    def require_whole(self, *commits: str) -> None:
        """Scores come from all the history behind these commits: with less, they would be wrong unnoticed."""
        view = self.repository.view
        if self.repository.is_cut_short(commits):
            raise self.refusal("it hides the history that the change is scored from", "")
        packs = os.path.join(view.objects, "pack")
        partial = os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))
        # A filter by size leaves out only a few large files, which mining skips as it does oversized ones.
        blobless = partial and self.repository.is_blobless()
        if blobless and view.run("rev-list", "--objects", "--quiet", "--missing=print", *commits):
            raise JitError(f"this partial clone lacks files of the history; {self._remedies.partial}")


class Span(NamedTuple):
    target: str
    """The change's commits are the head's ancestors that are not this commit's."""
    base: str
    """The commit from which the change as a whole is measured."""
    head: str
    rules: str
    """The commit that settings are read from: one that the change's author did not write."""
    unknown: str = ""
    """Why the change could not be found, if the span is empty in its stead."""
    hint: str = ""
    """What the user should know if the change fails."""
    from_tag: bool = False
    """Whether the user named its start by a tag."""


def find_span(repository: Repository, given: str | None, env: Mapping[str, str]) -> Span:
    """As `locate_span`, but the clone must hold all the history behind it."""
    span = locate_span(repository, given, env)
    Clone(repository, remedies(env)).require_whole(span.target, span.head, span.rules)
    return span


def locate_span(repository: Repository, given: str | None, env: Mapping[str, str]) -> Span:
    """The range that is `given`, else the CI service's, else what the checked-out branch adds."""
    clone = Clone(repository, remedies(env))
    if given:
        return _given(clone, given)
    if (event := read_event(env)) is None:
        return _checked_out(clone, in_ci=bool(env.get("CI")))
    return _proposed(clone, event) if isinstance(event, Proposal) else _pushed(clone, event)


def _between(clone: Clone, target: str, head: str) -> Span:
    base = clone.merge_base(target, head)
    if base is None:
        raise clone.refusal(f"{target[:10]} and {head[:10]} have no commit in common", _GIVE_RANGE)
    return Span(target, base, head, target)


def _given(clone: Clone, text: str) -> Span:
    target, dots, head = text.partition("..." if "..." in text else "..")
    if not dots:
        raise JitError(f"{text!r} is not a range; write BASE..HEAD, such as {text}..HEAD")
    is_name = target and "~" not in target and "^" not in target
    tag = clone.find(f"refs/tags/{target.removeprefix('refs/').removeprefix('tags/')}") if is_name else None
    span = _between(clone, tag or clone.need(target or "HEAD"), clone.need(head or "HEAD"))
    return span._replace(from_tag=bool(tag))


def _proposed(clone: Clone, event: Proposal) -> Span:
    """Against a stale base, commits that the branch has merged from its target would count as its own."""
    head = clone.need(event.head)
    if event.queued and clone.parents(head) == [event.base]:
        return _queued(clone, event, head)
    merge = clone.find(event.merge)
    parents = clone.parents(merge) if merge else []
    if parents[1:] == [head]:
        return _between(clone, parents[0], head)
    trusted = not event.home or clone.comes_from(event.home)
    base, tip = clone.need(event.base), clone.find(event.tip) if trusted else None
    # A tip that holds the head is a job run again after the merge.
    newer = tip if tip and clone.contains(tip, base) and not clone.contains(tip, head) else base
    return _between(clone, newer, head)


def _queued(clone: Clone, event: Proposal, head: str) -> Span:
    """A queue's squashed commit may have lost the messages, so the pull request's own commits are judged."""
    if own := clone.find(f"refs/{event.queued}", f"refs/remotes/{event.queued}"):
        return _between(clone, event.base, own)
    return _between(clone, event.base, head)._replace(
        hint="a merge queue may drop the trailers of a pull request; to have them read,"
        f" add the step `- run: git fetch origin +refs/{event.queued}:refs/{event.queued}` before the gate"
    )


def _pushed_to_default(clone: Clone, event: Push, head: str) -> Span:
    """After a force push, no branch leads to the old tip, and so a fresh clone lacks it."""
    for start in (clone.find(event.before), clone.find(event.first and f"{event.first}^")):
        if start and clone.merge_base(start, head):
            return _between(clone, start, head)
    if clone.find(event.before):
        why = f"this push replaced the whole history, so it is not judged; {_GIVE_RANGE}"
    else:
        why = f"this push is not judged: {clone.absence(event.before)}"
    return _between(clone, head, head)._replace(unknown=why)


def _pushed(clone: Clone, event: Push) -> Span:
    if not event.head:
        running = clone.need("HEAD")
        return _between(clone, running, running)
    head = clone.need(event.head)
    default = None if event.branch == event.default_branch else clone.default_branch(event.default_branch)
    if default is None and event.branch and event.default_branch not in ("", event.branch):
        default = clone.need(f"origin/{event.default_branch}")  # Or the branch would set its own rules.
    # An event that does not name the default branch may still be a push to it.
    if default is None or (default == head and not event.default_branch):
        if not event.before:
            raise clone.refusal(
                "this job has no pull request, and no earlier commit to start from", _GIVE_RANGE
            )
        return _pushed_to_default(clone, event, head)
    branch, before = _between(clone, default, head), clone.find(event.before)
    if before and clone.contains(head, before) and clone.contains(before, branch.base):
        return Span(before, before, head, default)
    return branch  # It is new, was rewritten, or has taken in commits of the default branch.


def _checked_out(clone: Clone, in_ci: bool) -> Span:
    """In CI the upstream is the branch itself, and an empty range is a wrong guess, which must not pass."""
    head = clone.repository.require_head()
    targets = (None if in_ci else clone.find("@{upstream}"), clone.default_branch())
    spans = [_between(clone, target, head) for target in targets if target]
    found = [span for span in spans if span.base != head] or ([] if in_ci else spans)
    if not found:
        raise clone.refusal("found no upstream or default branch to compare this branch with", _GIVE_RANGE)
    return found[0]
