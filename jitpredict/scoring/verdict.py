"""The result of scoring one change."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.diff.unscored import Unscored
from jitpredict.scoring.model.model import Record


class Line(NamedTuple):
    """An added line, counted from 1 in the file as the change leaves it."""

    path: str
    line: int


class Verdict(NamedTuple):
    commit: str | None
    """None for a change that is not a commit."""
    subject: str
    band: str
    probability: float
    percentile: float
    metrics: dict[str, float | None]
    reasons: list[str]
    lines: list[Line]
    """Riskiest first."""
    origin: str
    """The model's: "local" or "shipped"."""
    ranked_here: bool
    """Whether the percentile is among this repository's commits, and not the shipped model's."""
    record: Record | None
    """How this repository's earlier commits of the same band turned out."""
    unscored: Sequence[Unscored] = ()
    """The changed files that are not production code, or could not be read."""

    @property
    def changes_code(self) -> bool:
        """Whether the production code that was read changes its meaning."""
        return bool(self.metrics.get("code_la") or self.metrics.get("code_ld"))

    @property
    def verdict(self) -> str:
        return "clean" if self.band == "low" else "buggy"

    def reaches(self, level: str) -> bool:
        """Whether a hook or gate set to "high", "buggy" or "never" stops it."""
        return level in (self.band, self.verdict)
