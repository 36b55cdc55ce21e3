"""A verdict for a program."""

from typing import Any

from jitpredict.scoring.verdict import Verdict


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
        "unscored": [file._asdict() for file in verdict.unscored],
    }
