"""Asking each kind of hazard about a change.

A kind is a module with `find(change: Change) -> Iterable[Fact]`, and a row in `settings.HAZARD_LEVELS`.
"""

from importlib import import_module

from jitpredict.hazards.hazard import Change, Hazard
from jitpredict.settings import LEVELS


def find_hazards(change: Change) -> list[Hazard]:
    """The gravest first."""
    found = []
    for kind, level in change.settings.hazards.items():
        if level != "off":
            facts = import_module(f"jitpredict.hazards.{kind.replace('-', '_')}").find(change)
            found += [Hazard(kind, "note" if fact.minor else level, *fact[:4]) for fact in facts]
    return sorted(found, key=lambda hazard: -LEVELS.index(hazard.level))
