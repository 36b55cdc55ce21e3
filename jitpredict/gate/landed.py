"""Whether a range is a release: work that has landed, which nobody should amend or rebase."""

from itertools import islice, takewhile

from jitpredict.gate.peers import landings
from jitpredict.gate.ranges import Span
from jitpredict.history.graph import contains
from jitpredict.history.history import History

_REQUESTS, _FURTHEST = 3, 200


def is_release(history: History, span: Span) -> bool:
    """It is named from a tag, or ends at one, or it gathers several pull requests."""
    if span.from_tag:
        return True
    base = history.node(span.base).ancestry
    steps = islice(landings(history.database, history.node(span.head)), _FURTHEST)
    own = takewhile(lambda step: not contains(base, step.head.number), steps)
    # A merge from the target brings in nothing new.
    merged = (step for step in own if len(step.head.parents) < 2 or not contains(base, step.head.parents[-1]))
    if sum(step.is_request for step in merged) >= _REQUESTS:
        return True
    tags = ("for-each-ref", "--count=1", "--points-at", span.head, "refs/tags")
    return bool(history.project.repository.run(*tags))
