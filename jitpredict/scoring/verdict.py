"""The result of scoring one change, and its form for a program."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jitpredict.change.change import Unscored
from jitpredict.hazards.hazard import Hazard
from jitpredict.history.feature_names import BUILD

_BANDS = ("low", "elevated", "high")
_HAZARD_KEYS = ("kind", "level", "path", "line", "message", "commit", "commits", "id")


class Line(NamedTuple):
    """An added line, counted from 1 in the file as the change leaves it."""

    path: str
    line: int


class Verdict(NamedTuple):
    commit: str | None
    """None for a change that is not a commit."""
    subject: str
    band: str
    """The score's band, or the level of the gravest hazard if that is higher."""
    probability: float
    percentile: float
    metrics: dict[str, float | None]
    reasons: list[str]
    lines: list[Line]
    """Riskiest first."""
    origin: str
    """The model's: "local" or "shipped"."""
    fitted_here: bool
    """Whether the model's probabilities were fitted to the fixes of this repository."""
    function: str = ""
    """The one that holds the first of `lines`, if the score flags the change."""
    unscored: Sequence[Unscored] = ()
    """The changed files that are not production code, or could not be read."""
    hazards: Sequence[Hazard] = ()
    """Gravest first."""
    raised_from: str | None = None
    """The score's band, if a hazard has raised it."""
    scored: bool = True
    """False for a merge, which has a verdict only if it has a hazard. Its probability is 0."""
    unread: bool = False
    """Whether it leaves source that could not be read, which makes it high whatever its risk."""
    accepted: str = ""
    """The reason of the commit's plain `Risk-Accepted` trailer."""

    def with_hazards(self, hazards: Sequence[Hazard]) -> "Verdict":
        levels = (hazard.level for hazard in hazards if hazard.level != "note")
        own = self.score_band
        band = max((own, *levels), key=_BANDS.index)
        return self._replace(hazards=hazards, band=band, raised_from=own if band != own else None)

    def without_score(self) -> "Verdict":
        """As its hazards alone judge it."""
        return self._replace(band="low", raised_from=None).with_hazards(self.hazards)

    def without_accepted(self) -> "Verdict":
        """Without the hazards that a trailer accepts by their ids."""
        return self.with_hazards([hazard for hazard in self.hazards if not hazard.accepted])

    def is_stopped_at(self, level: str) -> bool:
        """Whether it reaches the level with something that no trailer accepts."""
        return not self.accepted and self.without_accepted().reaches(level)

    @property
    def score_band(self) -> str:
        """The band of the probability alone."""
        return self.raised_from or self.band

    @property
    def has_grave_hazard(self) -> bool:
        """Whether a hazard is more than a note."""
        return any(hazard.level != "note" for hazard in self.hazards)

    @property
    def urgency(self) -> tuple[bool, int, float]:
        """For sorting. A hazard is a fact, so it comes before any estimate."""
        return self.has_grave_hazard, _BANDS.index(self.band), self.probability

    @property
    def changes_code(self) -> bool:
        """Whether the production code that was read changes its meaning."""
        return bool(self.metrics.get("code_la") or self.metrics.get("code_ld"))

    @property
    def changes_build(self) -> bool:
        """Whether a build or configuration file changes its meaning, if only in a version."""
        return any(self.metrics.get(name) for name in BUILD)

    @property
    def verdict(self) -> str:
        return "clean" if self.band == "low" else "buggy"

    def reaches(self, level: str) -> bool:
        """Whether a hook or gate set to "high", "buggy" or "never" stops it."""
        return level in (self.band, self.verdict)


def hazard_data(hazard: Hazard) -> dict[str, Any]:
    data = {key: getattr(hazard, key) for key in _HAZARD_KEYS}
    return data | {"commits": list(hazard.commits), "accepted": hazard.accepted or None}


def as_data(verdict: Verdict) -> dict[str, Any]:
    return {
        "commit": verdict.commit,
        "subject": verdict.subject,
        "verdict": verdict.verdict,
        "band": verdict.band,
        "probability": verdict.probability,
        "percentile": round(verdict.percentile, 1),
        "model": verdict.origin,
        "metrics": verdict.metrics,
        "reasons": verdict.reasons,
        "lines": [{"path": path, "line": line} for path, line in verdict.lines],
        "hazards": [hazard_data(hazard) for hazard in verdict.hazards],
        "accepted": verdict.accepted or None,
        "unscored": [file._asdict() for file in verdict.unscored],
    }
