"""From the evidence to each commit's probability."""

import json
import os
from collections.abc import Sequence
from functools import cache

from jitpredict.filesystem import bundled
from jitpredict.labels.ranking import Features, probabilities

Table = Sequence[Features]
"""A row for each candidate."""
_MISLEADING = 0.1
"""How often the clues are taken to say nothing about the cause."""


@cache
def _weights() -> dict[str, dict[str, float]]:
    """For each set of clues. `benchmarks.suspects` fits them, as docs/accuracy.md describes."""
    with open(os.path.join(bundled("models"), "suspects.json"), encoding="utf-8") as file:
        return json.load(file)


def joined(own: Table, symptom: Table | None, place: Table | None) -> tuple[str, list[Features]]:
    """Which weights suit these clues, and the features that they read."""
    known = ["symptom"] if symptom else []
    if place:
        known.append("line" if "owns_line" in place[0] else "file")
    name = " and ".join(known) or "none"
    parts = filter(None, (own, symptom, place))
    return name, [{k: v for part in row for k, v in part.items()} for row in zip(*parts, strict=True)]


def chances(own: Table, symptom: Table | None, place: Table | None) -> list[float]:
    """What they leave of 1 is the chance that the cause is older than the range."""
    name, features = joined(own, symptom, place)
    pairs = zip(
        probabilities(_weights()[name], features), probabilities(_weights()["none"], own), strict=True
    )
    return [(1 - _MISLEADING) * informed + _MISLEADING * blind for informed, blind in pairs]


def mixed(readings: Sequence[tuple[Sequence[float], float]]) -> list[float]:
    """From the chances by each of several places, with how much it counts.

    The odds against an older cause are averaged, so a place where nothing changed counts for little.
    """
    whole = sum(weight for _, weight in readings)
    odds = [0.0] * len(readings[0][0])
    for found, weight in readings:
        scale = weight / whole / max(1e-9, 1 - sum(found))
        odds = [before + chance * scale for before, chance in zip(odds, found, strict=True)]
    total = 1 + sum(odds)
    return [each / total for each in odds]
