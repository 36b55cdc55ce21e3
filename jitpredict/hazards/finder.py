"""Asking each kind of hazard about a change.

A kind is a module with `find(change: Proposal) -> Iterable[Fact]`, and a row in `settings.HAZARD_LEVELS`.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from jitpredict.errors import JitError, TimeUp, describe_failure
from jitpredict.hazards.hazard import PART_OF_UNDOING, UNDOES_FIX, Fact, Hazard, Proposal
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.settings import LEVELS, Settings


def find_hazards(change: Proposal, failures: list[JitError] | None = None) -> list[Hazard]:
    """The gravest first. A kind that fails is an error, unless the caller gives a list for `failures`."""
    found: list[Hazard] = []
    for kind, level in change.settings.hazards.items():
        if level != "off":
            with _checking(kind, failures):
                facts = import_module(f"jitpredict.hazards.{kind.replace('-', '_')}").find(change)
                found.extend(_hazard(kind, level, fact) for fact in facts)
    if any(hazard.kind in PART_OF_UNDOING for hazard in found) and declares_revert(change.message):
        found = [h._replace(level="note") if h.kind in PART_OF_UNDOING else h for h in found]
    return gravest_first(found)


def find_merge_hazards(
    history: History,
    settings: Settings,
    parents: Sequence[Node],
    commit: str,
    message: str,
    failures: list[JitError] | None = None,
) -> list[Hazard]:
    """The fixes that a merge's resolution undoes. `commit` is empty for the staged resolution."""
    found: list[Hazard] = []
    if (level := settings.hazards.get(UNDOES_FIX, "off")) != "off":
        with _checking(UNDOES_FIX, failures):
            from jitpredict.hazards.undoes_fix.merges import find_in_merge

            facts = find_in_merge(history, settings, parents, commit, message)
            found.extend(_hazard(UNDOES_FIX, level, fact) for fact in facts)
    return gravest_first(found)


def declares_revert(message: str) -> bool:
    if not message:
        return False
    from jitpredict.messages.subjects import is_revert  # Too slow an import for the hook's usual path.

    return is_revert(message)


def gravest_first(hazards: Iterable[Hazard]) -> list[Hazard]:
    return sorted(hazards, key=lambda hazard: -LEVELS.index(hazard.level))


def _hazard(kind: str, level: str, fact: Fact) -> Hazard:
    level = "note" if fact.minor else level
    return Hazard(kind, level, fact.path, fact.line, fact.message, fact.commit, fact.tests)


@contextmanager
def _checking(kind: str, failures: list[JitError] | None) -> Iterator[None]:
    try:
        yield
    except (TimeUp, sqlite3.DatabaseError):  # The caller set the limit, and can rebuild a damaged store.
        raise
    except Exception as error:
        failure = JitError(f"the check `{kind}` could not run: {describe_failure(error)}")
        if failures is None:
            raise failure from error
        failures.append(failure)
