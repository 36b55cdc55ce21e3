"""What is known of one version of a file, from the changes that led to it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from jitpredict.history.experience import YEAR
from jitpredict.history.ownership import Owners, Spans, edited

HALF_LIFE = YEAR // 2
_MAX_RECENT_FIXES, _LATEST = 200, 24


def decay(seconds: int) -> float:
    """How much an event this long ago still counts."""
    return 0.5 ** (seconds / HALF_LIFE) if seconds > 0 else 1.0


class Step(NamedTuple):
    """One commit's change to one file."""

    number: int
    author: int
    time: int
    fix: bool
    code_added: int
    first: int
    spans: Spans | None
    """None if the change could not be read as text."""
    inherited: Sequence[tuple[int, int]]


class Lineage(NamedTuple):
    owners: Owners | None
    """None if the lines are not known: the file is binary, or was when it last changed."""
    authors: int = 0
    """A bit for each author."""
    last: int = -1
    """The number of the last commit that changed the file."""
    time: int = 0
    born: int = 0
    changes: int = 0
    fixes: int = 0
    code_added: int = 0
    heat: float = 0.0
    """Changes up to `time`, decayed."""
    fix_heat: float = 0.0
    recent_fixes: tuple[tuple[int, int], ...] = ()
    """The time and number of each fix in the year before the latest."""
    latest: tuple[int, ...] = ()
    """The numbers of the last few commits that changed the file, the newest first."""

    def after(self, step: Step) -> "Lineage":
        number, author, time, fix, code_added, first, spans, inherited = step
        owners = (
            None if spans is None or self.owners is None else edited(self.owners, spans, first, inherited)
        )
        fade = decay(time - self.time)
        return Lineage(
            owners,
            self.authors | 1 << author,
            number,
            time,
            self.born if self.changes else time,
            self.changes + 1,
            self.fixes + fix,
            self.code_added + code_added,
            self.heat * fade + 1,
            self.fix_heat * fade + fix,
            _last_year((*self.recent_fixes, (time, number))) if fix else self.recent_fixes,
            (number, *self.latest[: _LATEST - 1]),
        )


def joined(parents: Sequence[Lineage], owners: Owners | None) -> Lineage:
    """A merged file. The sides share most of their past, so a count is the larger one and not the sum."""
    if not parents:
        return Lineage(owners)
    latest = max(parents, key=lambda parent: parent.time)
    authors = 0
    for parent in parents:
        authors |= parent.authors
    own, *others = (parent.latest for parent in parents)
    brought = [number for other in others for number in takewhile(lambda n: n not in own, other)]
    return latest._replace(
        latest=tuple(dict.fromkeys([*brought, *own]))[:_LATEST],
        owners=owners,
        authors=authors,
        born=min((parent.born for parent in parents if parent.changes), default=0),
        changes=max(parent.changes for parent in parents),
        fixes=max(parent.fixes for parent in parents),
        code_added=max(parent.code_added for parent in parents),
        heat=max(parent.heat * decay(latest.time - parent.time) for parent in parents),
        fix_heat=max(parent.fix_heat * decay(latest.time - parent.time) for parent in parents),
        recent_fixes=_last_year(tuple({fix for parent in parents for fix in parent.recent_fixes})),
    )


def _last_year(fixes: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
    ordered = sorted(fixes)[-_MAX_RECENT_FIXES:]
    return tuple(ordered[bisect_left(ordered, (ordered[-1][0] - YEAR,)) :]) if ordered else ()
