"""Hazards in words."""

from collections.abc import Sequence

from jitpredict.hazards.hazard import PART_OF_UNDOING, UNDOES_FIX, Hazard
from jitpredict.output.safe import plain

DEEDS = {
    "undoes-fix": "undoes a fix",
    "guard-removed": "removes a guard",
    "test-weakened": "weakens a test",
    "destructive-migration": "has a dangerous migration",
    "dependency": "downgrades a dependency or changes its major version",
    "sensitive": "changes a sensitive path",
}
"""What a change with each kind of hazard does."""
_SAME_PLACE = 3
"""Lines. Two kinds may point at different ends of one statement."""


def distinct(hazards: Sequence[Hazard]) -> list[Hazard]:
    """Of two hazards with one cause, the first. They come gravest first."""
    kept: list[Hazard] = []
    undoings: list[Hazard] = []
    for hazard in hazards:
        if not any(_one_cause(hazard, other) for other in (kept if hazard.kind == UNDOES_FIX else undoings)):
            kept.append(hazard)
            if hazard.kind == UNDOES_FIX:
                undoings.append(hazard)
    return kept


def _one_cause(one: Hazard, other: Hazard) -> bool:
    undoing, part = (one, other) if one.kind == UNDOES_FIX else (other, one)
    if part.kind not in PART_OF_UNDOING:
        return False
    if part.path == undoing.path and abs(part.line - undoing.line) <= _SAME_PLACE:
        return True
    return part is one and part.kind == "test-weakened" and part.path in undoing.tests


def deeds(hazards: Sequence[Hazard]) -> str:
    """As in "undoes a fix and weakens a test", without notes. It holds no text from git."""
    *most, last = dict.fromkeys(DEEDS[h.kind] for h in distinct(hazards) if h.level != "note")
    return f"{', '.join(most)} and {last}" if most else last


def describe(hazard: Hazard) -> str:
    return plain(f"{'Note: ' * (hazard.level == 'note')}{hazard.path}:{hazard.line} {hazard.message}")
