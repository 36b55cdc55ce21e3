"""Whether a range is a release, or gathers landed pull requests as a release does."""

import re

from jitpredict.history.graph import Ancestry, contains
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.ranges.span import Span
from jitpredict.scoring.yardstick import is_request

_PULLED = r"Merge (remote-tracking branch |branch \S+ of )"
_FEWEST_REQUESTS = 3


def is_tagged(history: History, span: Span) -> bool:
    """It is named from a tag, or ends at one. Only such a range is called a release."""
    tags = ("for-each-ref", "--count=1", "--points-at", span.head, "refs/tags")
    return span.from_tag or bool(history.project.repository.run(*tags))


def is_like_release(history: History, span: Span) -> bool:
    """It is tagged, or gathers several pull requests, so it is not one author's change."""
    base, requests = history.node(span.base).ancestry, 0
    commit: Node | None = history.node(span.head)
    while commit and not contains(base, commit.number) and requests < _FEWEST_REQUESTS:
        if _lands_request(history, commit, base):
            requests += 1
        commit = history.parent(commit)
    return requests >= _FEWEST_REQUESTS or is_tagged(history, span)


def _lands_request(history: History, commit: Node, base: Ancestry) -> bool:
    """A merge from the target, and one that `git pull` made, only catch up."""
    if len(commit.parents) < 2:
        return is_request(history, commit)
    subject = history.row(commit.number).subject
    return not contains(base, commit.parents[-1]) and not re.match(_PULLED, subject)
