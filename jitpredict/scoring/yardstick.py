"""What every change is compared with: the recent changes of code that people landed before it.

They are counted back from an anchor, which is one of the change's first-parent ancestors. So neighbours share
them, and they depend on nothing but the stored history of the change's base.
"""

import re
import zlib
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from jitpredict.history.feature_names import NAMES
from jitpredict.history.graph import difference
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import FEWEST, Scale, compared_risk

_LANDINGS, _FURTHEST = 250, 1500
_GENERATIONS = 20
"""Between two anchors."""
_MOST_SAVES = 4
"""In one run. Scoring a whole history passes thousands of anchors."""
_REBASE_SECONDS = 2
_LONGEST_BRANCH = 250
"""Commits. A merge of more brings in a release or another project."""
_SQUASHED = r"\([#!]\d+\)$|^Merged PR \d+|^Pull request #\d+"
_BOT = (
    r"\[bot\]|(?<![a-z])(?:ro)?bot(?![a-z])[^@]*@|dependabot|renovate|greenkeeper|github-actions"
    r"|^actions?@github|weblate|crowdin|transifex|translatewiki"
)
_TRANSLATION = r"(?i)\btranslations?\b|\btranslated using\b|\b(?:l10n|crowdin|weblate|transifex)\b"
_NOT_COUNTS = {
    *("lt", "ndev", "age", "entropy", "nesting", "logic_nesting"),
    *("file_fixes", "file_heat", "file_lines", "fix_density", "fix_concentration"),
    *("logic_file_authors", "logic_file_fixes", "logic_fix_density", "logic_fix_share"),
}
"""The features that do not add up over the commits of a pull request."""


Step = tuple[str, float | None, bool]
"""A landing's base, its risk if anything is compared with it, and whether it is a pull request."""


class Landing(NamedTuple):
    """A step of the first-parent line: a merge, one commit, or several that were rebased together."""

    head: Node
    base: Node
    is_request: bool
    is_routine: bool

    @property
    def commits(self) -> list[range]:
        return list(difference(self.head.ancestry, self.base.ancestry))

    @property
    def is_ordinary(self) -> bool:
        return not self.is_routine and sum(map(len, self.commits)) <= _LONGEST_BRANCH


def is_routine(author: str, subject: str) -> bool:
    """Whether it is a bot's work or a translation."""
    return bool(re.search(_BOT, author) or re.search(_TRANSLATION, subject))


def is_request(history: History, commit: Node) -> bool:
    """It is a merge, or its subject says that it was squashed."""
    return len(commit.parents) > 1 or bool(re.search(_SQUASHED, history.row(commit.number).subject))


def landing_at(history: History, head: Node) -> Landing:
    """The one that ends with this commit, which has a parent."""

    def was_rebased_with_head(node: Node) -> bool:
        together = node.author == head.author and abs(head.committed - node.committed) <= _REBASE_SECONDS
        return (
            together and node.time != node.committed and bool(node.parents) and not is_request(history, node)
        )

    base, request = history.numbered(head.parents[0]), is_request(history, head)
    while not request and was_rebased_with_head(base):
        base = history.numbered(base.parents[0])
    author = history.numbered(head.parents[-1]).author if len(head.parents) > 1 else head.author
    return Landing(head, base, request, is_routine(author, history.row(head.number).subject))


def as_one_change(commits: Sequence[Sequence[float]]) -> list[float]:
    """An estimate of the features that these commits would have if they were squashed."""
    columns = zip(NAMES, zip(*commits, strict=True), strict=True)
    return [max(values) if name in _NOT_COUNTS else sum(sorted(values)) for name, values in columns]


class Yardstick:
    def __init__(self, history: History, model: Model, budget: float) -> None:
        self._history, self._model, self._budget = history, model, budget
        self._scales: dict[int, Scale] = {}

    def scale(self, base: Node | None) -> Scale:
        """For any change on top of `base`."""
        anchor = self._anchor(base) if base else None
        if anchor is None:
            return Scale.of_model(self._model, self._budget)
        if anchor.number not in self._scales:
            # By number, since a hook's stand-in for a parent has a hash that the store lacks.
            self._scales[anchor.number] = self._scale_at(self._history.numbered(anchor.number))
        return self._scales[anchor.number]

    def _anchor(self, node: Node) -> Node | None:
        while parent := self._history.parent(node):
            if parent.generation // _GENERATIONS < node.generation // _GENERATIONS:
                return node
            node = parent
        return None

    @cached_property
    def _formula(self) -> str:
        """The same for two models only if they give the same risks."""
        text = repr(
            [self._model.data.get(key) for key in ("features", "intercept", "parts", "idle")]
        ).encode()
        return f"{zlib.crc32(text)} {zlib.adler32(text)}"

    def _scale_at(self, anchor: Node) -> Scale:
        known, walked, landed = len(self._steps), {}, []
        for head, (base, risk, is_request) in islice(self._steps_from(anchor.hash), _FURTHEST):
            walked[head] = base, risk, is_request
            landed += [] if risk is None else [(risk, is_request)]
            if len(landed) == _LANDINGS:
                break
        if len(self._steps) > known and len(self._scales) < _MOST_SAVES:
            self._history.save_risks(self._formula, dict(islice((walked | self._steps).items(), _FURTHEST)))
        if len(landed) < FEWEST:
            return Scale.of_model(self._model, self._budget)
        requests = [risk for risk, of_request in landed if of_request]
        return Scale.of_recent([risk for risk, _ in landed], self._budget, requests)

    @cached_property
    def _steps(self) -> dict[str, Step]:
        """By the landing's last commit. The store keeps the latest that were used."""
        return self._history.saved_risks(self._formula) or {}

    def _steps_from(self, head: str) -> Iterator[tuple[str, Step]]:
        """The newest first."""
        while step := self._steps.get(head) or self._read_step(self._history.node(head)):
            self._steps[head] = step
            yield head, step
            head = step[0]

    def _read_step(self, head: Node) -> Step | None:
        """None for a first commit."""
        if not head.parents:
            return None
        landing = landing_at(self._history, head)
        return landing.base.hash, self._risk(landing) if landing.is_ordinary else None, landing.is_request

    def _risk(self, landing: Landing) -> float | None:
        rows = (self._history.row(number) for span in landing.commits for number in span)
        commits = [array("d", row.features) for row in rows if row.features]
        if not any(map(self._model.scored_lines, commits)):
            return None
        return compared_risk(self._model, as_one_change(commits) if commits[1:] else commits[0])
