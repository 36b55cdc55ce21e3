"""The earlier changes that a change is compared with: recent ones, by people, that change code.

They are counted back from an anchor, which is one of the change's first-parent ancestors. So neighbours share
them, and they depend on nothing but the change's own history.
"""

import re
from array import array
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import islice

from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.risk_cache import RiskCache, Risks
from jitpredict.scoring.scale import Scale, code_lines, compared_risk

FEWEST = 30
_COMMITS, _FURTHEST = 250, 3000
_GENERATIONS = 20
"""Between two anchors."""
_BOT = (
    r"\[bot\]|(?<![a-z])(?:ro)?bot(?![a-z])[^@]*@|dependabot|renovate|greenkeeper|github-actions"
    r"|^actions?@github|weblate|crowdin|transifex|translatewiki"
)
_TRANSLATION = r"(?i)\btranslations?\b|\btranslated using\b|\b(?:l10n|crowdin|weblate|transifex)\b"


def is_routine(author: str, subject: str) -> bool:
    """Whether it is a bot's work or a translation."""
    return bool(re.search(_BOT, author) or re.search(_TRANSLATION, subject))


def newest_first(history: History, head: Node) -> Iterator[Node]:
    """A commit and its ancestors, in an order that does not depend on that of mining."""
    waiting, seen = [(0, "", head)], {head.number}
    while waiting:
        yield (node := heappop(waiting)[2])
        for number in node.parents:
            if number not in seen:
                seen.add(number)
                parent = history.numbered(number)
                heappush(waiting, (-parent.committed, parent.hash, parent))


class Peers:
    def __init__(self, history: History, model: Model, budget: float) -> None:
        self.history, self.model, self._budget = history, model, budget
        self._cache = RiskCache(history, model)
        self._scales: dict[tuple[str, int], Scale] = {}
        self._risks: dict[int, float | None] = {}

    def commits(self, parent: Node | None) -> Scale:
        """For a commit on top of `parent`."""
        return self.scale("commits", parent, self._recent_commits)

    def scale(self, kind: str, parent: Node | None, gather: Callable[[Node, Risks], Risks]) -> Scale:
        """`gather` gives the risks up to an anchor, the newest first. It is told those that are known."""
        anchor = self._anchor(parent.number) if parent else None
        if anchor is None:
            return Scale.of_model(self.model, self._budget)
        if (key := (kind, anchor.number)) not in self._scales:
            risks = self._cache.get(kind, anchor.hash, lambda known: gather(anchor, known))
            self._scales[key] = (
                Scale.of_recent(list(risks.values()), self._budget)
                if len(risks) >= FEWEST
                else Scale.of_model(self.model, self._budget)
            )
        return self._scales[key]

    def _anchor(self, number: int) -> Node | None:
        node = self.history.numbered(number)
        while node.parents:
            parent = self.history.numbered(node.parents[0])
            if parent.generation // _GENERATIONS < node.generation // _GENERATIONS:
                return node
            node = parent
        return None

    def _recent_commits(self, anchor: Node, known: Risks) -> Risks:
        nodes = islice(newest_first(self.history, anchor), _FURTHEST)
        risks = ((n.hash, known[n.hash] if n.hash in known else self.risk(n)) for n in nodes)
        return dict(islice(((name, risk) for name, risk in risks if risk is not None), _COMMITS))

    def risk(self, node: Node) -> float | None:
        """None for a commit that is no peer."""
        if node.number not in self._risks:
            row = self.history.row(node.number)
            features = array("d", row.features)
            counts = features and code_lines(features) and not is_routine(node.author, row.subject)
            self._risks[node.number] = compared_risk(self.model, features) if counts else None
        return self._risks[node.number]
