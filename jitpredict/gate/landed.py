"""Whether a range is a release: work that has landed, which nobody should amend or rebase."""

import re
from itertools import islice, takewhile

from jitpredict.gate.peers import landings
from jitpredict.gate.ranges import Span
from jitpredict.history.graph import Ancestry, contains
from jitpredict.history.history import History
from jitpredict.history.store.records import Node

_REQUESTS, _FURTHEST = 3, 200
_PULLED = r"Merge (remote-tracking branch |branch \S+ of )"


def is_release(history: History, span: Span) -> bool:
    """It is named from a tag, or ends at one, or it gathers several pull requests."""
    if span.from_tag:
        return True
    base = history.node(span.base).ancestry
    steps = islice(landings(history.database, history.node(span.head)), _FURTHEST)
    own = takewhile(lambda step: not contains(base, step.head.number), steps)
    if sum(step.is_request and not _catches_up(history, step.head, base) for step in own) >= _REQUESTS:
        return True
    tags = ("for-each-ref", "--count=1", "--points-at", span.head, "refs/tags")
    return bool(history.project.repository.run(*tags))


def _catches_up(history: History, commit: Node, base: Ancestry) -> bool:
    """Whether it is a merge from the target, or one that `git pull` made."""
    from_target = len(commit.parents) > 1 and contains(base, commit.parents[-1])
    return from_target or bool(re.match(_PULLED, history.row(commit.number).subject))
