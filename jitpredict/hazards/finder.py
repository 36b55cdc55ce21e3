"""Asking each kind of hazard about a change, and giving what they find its level."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from importlib import import_module

from jitpredict.errors import JitError, TimeUp, describe_failure
from jitpredict.hazards.hazard import Fact, Hazard, Kind, Proposal
from jitpredict.settings import LEVELS, Settings, hazard_kinds


def kind_of(name: str) -> Kind:
    return import_module(f"jitpredict.hazards.kinds.{name.replace('-', '_')}").KIND


def switched_on(settings: Settings) -> list[str]:
    return [name for name in hazard_kinds() if settings.hazards.get(name) != "off"]


def only_losses(settings: Settings) -> Settings:
    """For a rebase, whose commits were judged before: with only the kinds that look at resolutions."""
    off = {name: "off" for name in hazard_kinds() if not kind_of(name).find_in_merge}
    return settings._replace(hazards={**settings.hazards, **off})


def find_hazards(proposal: Proposal, failures: list[JitError] | None = None) -> list[Hazard]:
    """The gravest first. A kind that fails is an error, unless the caller gives a list for `failures`."""
    proposal = _without_ids(proposal)
    finders = {name: partial(kind_of(name).find, proposal) for name in switched_on(proposal.settings)}
    return _ask(finders, proposal, failures)


def find_merge_hazards(sides: Sequence[Proposal], failures: list[JitError] | None = None) -> list[Hazard]:
    """What a resolution loses. `sides`: it as each parent sees it."""
    sides = list(map(_without_ids, sides))
    kinds = {name: kind_of(name) for name in switched_on(sides[0].settings)}
    finders = {name: partial(kind.find_in_merge, sides) for name, kind in kinds.items() if kind.find_in_merge}
    return _ask(finders, sides[0], failures)


def _without_ids(proposal: Proposal) -> Proposal:
    """The reason for accepting one hazard must not be read as announcing another."""
    if "[" not in proposal.message:
        return proposal
    from jitpredict.messages.acceptance import without_ids  # Few messages need it.

    return proposal._replace(message=without_ids(proposal.message))


def gravest_first(hazards: Iterable[Hazard]) -> list[Hazard]:
    """Within a level, those that cover more come first."""
    return sorted(hazards, key=lambda hazard: (-LEVELS.index(hazard.level), -len(hazard.commits)))


def _ask(
    finders: Mapping[str, Callable[[], Iterable[Fact]]], proposal: Proposal, failures: list[JitError] | None
) -> list[Hazard]:
    found: list[Hazard] = []
    for name, find in finders.items():
        try:
            found += [_hazard(name, fact, proposal) for fact in _told_apart(find())]
        except (TimeUp, sqlite3.DatabaseError):  # The caller set the limit, and can rebuild a damaged store.
            raise
        except Exception as error:
            failure = JitError(f"the check `{name}` could not run: {describe_failure(error)}")
            if failures is None:
                raise failure from error
            failures.append(failure)
    return gravest_first(found)


def _told_apart(facts: Iterable[Fact]) -> Iterator[Fact]:
    """The same thing may go twice from one file, and each needs an id of its own."""
    seen: Counter[tuple[str, str]] = Counter()
    for fact in facts:
        what = fact.what or fact.message
        seen[fact.path, what] += 1
        yield fact._replace(what=f"{what} {seen[fact.path, what]}")


def _hazard(name: str, fact: Fact, proposal: Proposal) -> Hazard:
    kind = kind_of(name)
    announced = kind.comes_with_reverts and _is_announced(fact, proposal)
    level = proposal.settings.hazards.get(name) or fact.level or kind.level
    identity = ascii((name, fact.path, fact.what)).encode()
    return Hazard(
        kind=name,
        level=level if fact.is_exact and not announced else "note",
        path=fact.path,
        line=fact.line,
        message=fact.message,
        commit=next(iter(fact.commits), None),
        id=f"{zlib.crc32(identity) >> 4:07x}",
        commits=tuple(fact.commits),
        deed=fact.deed or kind.deed,
        covers=tuple(fact.covers),
        announced=announced,
    )


def _is_announced(fact: Fact, proposal: Proposal) -> bool:
    """The revert of a merge from the trunk is no announcement: its author means to drop only the merge."""
    if not proposal.message.strip():
        return False
    from jitpredict.hazards.landed import reverts_a_sync  # Most commits have no hazard, and need neither.
    from jitpredict.messages.removals import declares_revert, names_removal

    message = proposal.message
    is_said = fact.is_announced or declares_revert(message) or names_removal(message, fact.names)
    return is_said and not reverts_a_sync(proposal)
