"""Hazards in words."""

from collections.abc import Sequence

from jitpredict.hazards.finder import kind_of
from jitpredict.hazards.hazard import Hazard
from jitpredict.output.safe import plain


def distinct(hazards: Sequence[Hazard]) -> list[Hazard]:
    """Without those that are only a part of an earlier one that is not accepted. They come gravest first."""
    kept: list[Hazard] = []
    wholes: list[Hazard] = []
    for hazard in hazards:
        if not any(is_part(hazard, whole) for whole in wholes):
            kept.append(hazard)
            if hazard.covers and not hazard.accepted:
                wholes.append(hazard)
    return kept


def is_part(hazard: Hazard, whole: Hazard) -> bool:
    is_inside = any(
        path == hazard.path and first <= hazard.line <= last for path, first, last in whole.covers
    )
    return is_inside and hazard.kind != whole.kind and kind_of(hazard.kind).comes_with_reverts


def deeds(hazards: Sequence[Hazard]) -> str:
    """As in "undoes a fix and weakens a test", without notes. It holds no text from git."""
    *most, last = dict.fromkeys(hazard.deed for hazard in distinct(hazards) if hazard.level != "note")
    return f"{', '.join(most)} and {last}" if most else last


def describe(hazard: Hazard) -> str:
    """A note stops nothing, so nobody needs its id."""
    text = f"{hazard.path}:{hazard.line} {hazard.message}"
    if hazard.level == "note":
        return plain(f"Note: {text}")
    return plain(f"{text} [{hazard.id}]" + (f" Accepted: {hazard.accepted}" if hazard.accepted else ""))
