"""Which guards a change takes away, and the sentence that says so."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.guard_removed import dialects as d
from jitpredict.hazards.kinds.guard_removed.excuses import Elsewhere, Site
from jitpredict.hazards.kinds.guard_removed.guards import (
    ASSERTION,
    BRANCH,
    CHECK,
    FILTER,
    LOCK,
    WHERE,
    Guard,
    Term,
)
from jitpredict.hazards.kinds.guard_removed.revision import Revision

_FILE_BYTES = 500_000
_CHANGE_BYTES = 3_000_000
_EDITS_OF_A_FILE = 100
_GUARDS_OF_A_FILE = 300
_LONGEST_LINE = 5000
"""A longer one is minified code, in which each guard would be compared with all the others."""
_AROUND = 15
_ABOVE = 25
"""How many lines above an edit a guard that it touches may begin."""


class _Loss(NamedTuple):
    is_routine: bool
    line: int
    message: str


def find_losses(change: Proposal, doubtful: Sequence[tuple[FileChange, list[Edit]]]) -> Iterator[Fact]:
    """One fact for each file. It names a check of access if there is one."""
    elsewhere, room = Elsewhere(change.change.files), _CHANGE_BYTES
    for file, edits in doubtful:
        edits = [e for e in edits if max(map(len, (e.deleted + e.added).split(b"\n"))) <= _LONGEST_LINE]
        if not (dialect := d.dialect_of(file.patch.path)) or room < 0 or not edits:
            continue
        if (size := max(len(change.history.blobs.read_text(blob)) for blob in file.patch[2:4])) > _FILE_BYTES:
            continue
        room -= size
        revision = Revision(file, edits[:_EDITS_OF_A_FILE], dialect, change.history.blobs.read_text)
        if losses := sorted(_losses(revision, edits[:_EDITS_OF_A_FILE], elsewhere)):
            is_routine, line, message = losses[0]
            more = f" (and {len(losses) - 1} more in this file)" if len(losses) > 1 else ""
            last = revision.new.lines[-1] if revision.new.lines else 0
            minor = is_routine and _is_rewritten(file, line)
            yield Fact(file.patch.path, min(line, last) + 1, message + more, is_exact=not minor)


def _is_rewritten(file: FileChange, line: int) -> bool:
    """Whether new logic stands around the place. It often does the guard's work, or makes it needless."""
    return sum(len(each.added) for each in Change([file]).logic if abs(each.edit.new - line) < _AROUND) > 1


def _losses(revision: Revision, edits: list[Edit], elsewhere: Elsewhere) -> Iterator[_Loss]:
    old = revision.old
    near = {at for e in edits for at in old.on(range(e.old - _ABOVE, e.old + e.old_count + 2))}
    touched = [g for g in old.guards(sorted(near)) if any(map(revision.is_gone, old.lines_of(g.whole)))]
    spent = {at for guard in touched if _is_deleted(revision, guard) for at in guard.whole}
    told: set[int] = set()
    for guard in touched[:_GUARDS_OF_A_FILE]:
        if guard.terms and guard.head.start not in told:
            site = Site(revision, guard, spent, elsewhere)
            if message := _judge(site):
                told.update(guard.whole)
                yield _Loss(not site.is_about_access, revision.place(site.lines.start), message)


def _is_deleted(revision: Revision, guard: Guard) -> bool:
    return guard.kind != BRANCH and revision.is_gone(revision.old.lines[guard.head.start])


def _judge(site: Site) -> str | None:
    guard = site.guard
    is_plain_branch = guard.kind == BRANCH and not site.is_about_access
    if is_plain_branch and not d.VOUCHING.search(guard.quote):
        return None
    noun, within = _family(guard), f" in {site.function}" if site.function else ""
    named = f"the {noun} `{site.quote()}`"
    heirs = [g for g in site.successors() if g.subject == guard.subject and _family(g) == noun]
    same = [heir.kind for heir in heirs if heir.terms.keys() == guard.terms.keys()]
    if not any(map(site.revision.is_gone, site.lines)):
        is_idle = guard.kind == CHECK and same == [BRANCH] and site.only_lost_its_exit()
        return f"{named}{within} no longer leaves early" if is_idle else None
    if same:
        return None
    for heir in heirs:
        fresh, lost = _without(heir, guard), _without(guard, heir)
        if _switch_off(fresh, guard.kind) and (len(heirs) == 1 or not lost):
            what = named if lost else f"a {noun}"
            return f"disables {what}{within}, which now reads `{heir.quote}`"
        if is_plain_branch:
            continue
        if lost and not fresh and (heir.terms or guard.subject):
            if not (lost := [term for term in lost if not site.excuses_term(term, heir)]):
                return None
            if not heir.terms:
                return f"drops `{guard.quote}` from a query{within}, and the query stays"
            return f"drops `{guard.terms[lost[0]]}` from the {noun}{within}, which now reads `{heir.quote}`"
    if is_plain_branch:
        return None
    if guard.kind == FILTER and len(heirs) == 1 and _asks_less(heirs[0], guard):
        return f"replaces {named}{within} with `{heirs[0].quote}`"
    begins_as_before = not site.revision.is_gone(site.lines.start)
    is_reworded = guard.subject or (heirs and (begins_as_before or guard.kind in (WHERE, LOCK, FILTER)))
    if is_reworded or not site.guarded_stays() or site.excuses_guard():
        return None
    if guard.kind in (CHECK, ASSERTION):
        rest = "the code after it" if site.following else "the code before it"
    else:
        rest = "the query" if guard.kind == WHERE else "what it guarded"
    return f"drops {named}{f' from {site.function}' if site.function else ''}, and {rest} stays"


def _switch_off(terms: list[Term], kind: str) -> bool:
    """Asserting what is false marks a place that is never reached."""
    constants = d.CONSTANTS - d.FALSE if kind == ASSERTION else d.CONSTANTS
    return bool(terms) and all(len(term) == 1 and term[0] in constants for term in terms)


def _asks_less(heir: Guard, guard: Guard) -> bool:
    return bool(d.PRIVILEGED.search(guard.quote) and d.SIGNED_IN.fullmatch(heir.quote))


def _family(guard: Guard) -> str:
    return CHECK if guard.kind == BRANCH else guard.kind


def _without(guard: Guard, other: Guard) -> list[Term]:
    return [term for term in guard.terms if term not in other.terms]
