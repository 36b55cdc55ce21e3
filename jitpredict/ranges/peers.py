"""The pull requests that landed before a change, each as one diff."""

import re
from array import array
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import Commit
from jitpredict.history.graph import difference
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.scoring.peers import FEWEST, Peers, is_routine
from jitpredict.scoring.risk_cache import Risks
from jitpredict.scoring.scale import Scale, code_lines, compared_risk

_REQUESTS, _FURTHEST = 100, 600
_SQUASHED = r"\([#!]\d+\)$|^Merged PR \d+|^Pull request #\d+"
_REBASE_SECONDS = 2
_LONGEST_BRANCH = 250
"""Commits. A merge of more brings in a release or another project, and is slow to read."""


class Landing(NamedTuple):
    """A step of the first-parent line: a merge, one commit, or several that were rebased together."""

    head: Node
    base: Node
    is_request: bool
    """It is a merge, or its subject says that it was squashed."""


def request_scale(peers: Peers, base: Node) -> Scale:
    return peers.scale("requests", base, lambda anchor, known: _recent_requests(peers, anchor, known))


def _recent_requests(peers: Peers, anchor: Node, known: Risks) -> Risks:
    """Commits that were pushed directly count only where there are too few pull requests."""
    landed = list(islice(landings(peers.history, anchor), _FURTHEST))
    requests = [landing for landing in landed if landing.is_request]
    risks = dict(_risks(peers, requests, known))
    return risks if len(risks) >= FEWEST else dict(_risks(peers, landed, known | risks))


def landings(history: History, head: Node) -> Iterator[Landing]:
    """The newest first, without the routine ones."""

    def is_request(node: Node) -> bool:
        return len(node.parents) > 1 or bool(re.search(_SQUASHED, history.row(node.number).subject))

    def rebased_with(node: Node, last: Node) -> bool:
        together = node.author == last.author and abs(last.committed - node.committed) <= _REBASE_SECONDS
        return together and node.time != node.committed and bool(node.parents) and not is_request(node)

    while head.parents:
        base, request = history.numbered(head.parents[0]), is_request(head)
        while not request and rebased_with(base, head):
            base = history.numbered(base.parents[0])
        author = history.numbered(head.parents[-1]).author if len(head.parents) > 1 else head.author
        routine = is_routine(author, history.row(head.number).subject)
        if not routine and _size(head) - _size(base) <= _LONGEST_BRANCH:
            yield Landing(head, base, request)
        head = base


def _size(node: Node) -> int:
    """Its number of ancestors."""
    return sum(node.ancestry[1::2]) - sum(node.ancestry[::2])


def _risks(peers: Peers, landed: list[Landing], known: Risks) -> Iterator[tuple[str, float]]:
    """Of the newest that change code. Only a landing of several commits has to be read from git."""
    history = peers.history

    def commits(landing: Landing) -> list[Node]:
        spans = difference(landing.head.ancestry, landing.base.ancestry)
        return [history.numbered(number) for span in spans for number in span]

    def is_single(landing: Landing) -> bool:
        return landing.head.parents == (landing.base.number,)

    coding = (each for each in landed if any(peers.risk(node) is not None for node in commits(each)))
    chosen = list(islice(coding, _REQUESTS))
    unread = [each for each in chosen if each.head.hash not in known and not is_single(each)]
    diffs = commit_patches(history.view, [f"{each.head.hash} {each.base.hash}" for each in unread])
    for landing in chosen:
        head, base, _ = landing
        risk = known.get(head.hash)
        if risk is None and is_single(landing):
            risk = peers.risk(head)
        elif risk is None:
            first = min(commits(landing), key=lambda node: (node.generation, node.hash))
            now = max(first.time, base.time)
            whole = Commit("", (base.hash,), "", first.author, now, now, None)
            features = array("d", history.measure(whole, history.read(next(diffs)), base).features)
            risk = compared_risk(peers.model, features) if code_lines(features) else None
        if risk is not None:
            yield head.hash, risk
