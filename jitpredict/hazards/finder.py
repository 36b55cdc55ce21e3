"""Asking each kind of hazard about a change.

A kind is a module with `find(change: Change) -> Iterable[Fact]`, and a row in `settings.HAZARD_LEVELS`.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from jitpredict.errors import TimeUp
from jitpredict.hazards.hazard import PART_OF_UNDOING, UNDOES_FIX, Change, Fact, Hazard
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.settings import LEVELS, Settings


def find_hazards(change: Change) -> list[Hazard]:
    """The gravest first."""
    found: list[Hazard] = []
    for kind, level in change.settings.hazards.items():
        if level != "off":
            with _costing_only_hazards():
                facts = import_module(f"jitpredict.hazards.{kind.replace('-', '_')}").find(change)
                found.extend(_hazard(kind, level, fact) for fact in facts)
    if any(hazard.kind in PART_OF_UNDOING for hazard in found) and declares_revert(change.message):
        found = [h._replace(level="note") if h.kind in PART_OF_UNDOING else h for h in found]
    return gravest_first(found)


def find_merge_hazards(
    history: History, settings: Settings, parents: Sequence[Node], commit: str, message: str
) -> list[Hazard]:
    """The fixes that a merge's resolution undoes. `commit` is empty for the staged resolution."""
    found: list[Hazard] = []
    if (level := settings.hazards.get(UNDOES_FIX, "off")) != "off":
        with _costing_only_hazards():
            from jitpredict.hazards.undoes_fix.merges import find_in_merge

            facts = find_in_merge(history, settings, parents, commit, message)
            found.extend(_hazard(UNDOES_FIX, level, fact) for fact in facts)
    return gravest_first(found)


def declares_revert(message: str) -> bool:
    if not message:
        return False
    from jitpredict.labels.subjects import is_revert  # Too slow an import for the hook's usual path.

    return is_revert(message)


def gravest_first(hazards: Iterable[Hazard]) -> list[Hazard]:
    return sorted(hazards, key=lambda hazard: -LEVELS.index(hazard.level))


def _hazard(kind: str, level: str, fact: Fact) -> Hazard:
    level = "note" if fact.minor else level
    return Hazard(kind, level, fact.path, fact.line, fact.message, fact.commit, fact.tests)


@contextmanager
def _costing_only_hazards() -> Iterator[None]:
    """A kind that fails must not take the verdict with it. A damaged store is the caller's to rebuild."""
    try:
        yield
    except (TimeUp, sqlite3.DatabaseError):
        raise
    except Exception:
        if os.environ.get("JITPREDICT_DEBUG"):
            raise
