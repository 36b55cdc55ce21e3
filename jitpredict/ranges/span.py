"""Which change to judge, and whose rules apply."""

from collections.abc import Mapping
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.ranges.ci_events import Proposal, Push, read_event, remedies
from jitpredict.ranges.clone import Clone

_GIVE_RANGE = "give a range, such as `jitpredict gate origin/main..HEAD`"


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
