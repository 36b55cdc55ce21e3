"""A verdict for a program."""

from typing import Any

from jitpredict.hazards.hazard import Hazard
from jitpredict.scoring.verdict import Verdict

_HAZARD_KEYS = ("kind", "level", "path", "line", "message", "commit")


def hazard_data(hazard: Hazard) -> dict[str, Any]:
    return {key: getattr(hazard, key) for key in _HAZARD_KEYS}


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
        "unscored": [file._asdict() for file in verdict.unscored],
    }
