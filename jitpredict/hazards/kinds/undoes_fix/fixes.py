"""The small past fixes that a change comes near, as the store knows them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Proposal
from jitpredict.hazards.kinds.undoes_fix.lines import Swap, are_slight
from jitpredict.history.graph import Ancestry, contains
from jitpredict.history.ownership import SHIFT
from jitpredict.history.small_changes import Part, line_mark
from jitpredict.history.store.records import Row
from jitpredict.labels.fixes import Fixes
from jitpredict.source.kinds import PRODUCTION

_LONGEST_EDIT, _MOST_LINES, _MOST_COMMITS, _MOST_PLACES = 400, 20_000, 400, 60
_SHORT_BYTES = 1000
_JOINERS = (b"&&", b"||", b" and ", b" or ")
_IMPORTS = (b"import ", b"#include")
_PUNCTUATION = b"!\"#%&'()*+,-./:;<=>?@[\\]^`{|}~"
_WORDS_ONLY = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class Place(NamedTuple):
    """An edit of the change."""

    path: str
    blob: str
    edit: Edit
    owners: list[int]
    """The commit that owns each deleted line."""


class Undoing(NamedTuple):
    parts: list[Swap]
    """The fix's edits, in today's names."""
    edits: list[tuple[Place, Swap]]
    whole: bool

    def is_slight(self) -> bool:
        return are_slight([swap for _, swap in self.edits])


class PastFix(NamedTuple):
    number: int
    row: Row
    parts: list[Part]
    places: list[Place]
    """Where the change may touch it."""


def fixes_at_stake(change: Proposal) -> list[PastFix]:
    """The newest first."""
    if change.parent is None:
        return []
    database, ancestry = change.history.database, change.parent.ancestry
    near: dict[int, list[Place]] = {}
    marked: dict[int, list[Place]] = {}
    for place in _places(change, ancestry):
        for number in {owner for owner, key in zip(place.owners, place.edit.old_keys, strict=True) if key}:
            near.setdefault(number, []).append(place)
        for key in set(place.edit.new_keys):
            marked.setdefault(line_mark(key), []).append(place)
    near.pop(-1, None)
    for number in sorted(near)[-_MOST_COMMITS:]:
        # A commit that renamed something owns the line now, and knows whose it was.
        for earlier, deleted, _ in database.row(number).suspects[:_MOST_COMMITS]:
            if deleted:
                near.setdefault(earlier, []).extend(near[number])
        if len(near) > _MOST_COMMITS:
            break
    for mark, number in database.marked(marked) if marked else ():
        if contains(ancestry, number):
            near.setdefault(number, []).extend(marked[mark])
    known, fixes = Fixes(change.history), []
    for number in sorted(near, reverse=True)[: 2 * _MOST_COMMITS]:
        if (stored := database.small_change(number)) and known.is_fix(number, change.parent):
            places = list({place.edit: place for place in near[number]}.values())[:_MOST_PLACES]
            parts = list(map(Part._make, stored))
            if _may_undo(number, parts, places):
                fixes.append(PastFix(number, database.row(number), parts, places))
    return fixes


def _may_undo(number: int, parts: list[Part], places: list[Place]) -> bool:
    """A quick look, which spares most commits the close one."""
    parts = [part for part in parts if not _only_imports(part)]
    touched = [part for part in parts if _may_undo_part(number, part, places)]
    size, whole = (sum(len(part.old) + len(part.new) for part in some) for some in (touched, parts))
    return 2 * size > whole or any(
        whole <= _SHORT_BYTES or any(joiner in part.new for joiner in _JOINERS) for part in touched
    )


def _may_undo_part(number: int, part: Part, places: list[Place]) -> bool:
    """Whether its old words come back, or its new ones go."""
    old, new, around = _words(part.old), _words(part.new), _context(part.before + part.after)
    for path, _, edit, owners in places:
        is_owned = number in owners
        is_around = is_owned or not around.isdisjoint(_context(edit.before + edit.after))
        if not is_around and (path != part.path or len(old) < 6):
            continue
        deleted, added = _words(edit.old_code), _words(b" ".join(edit.new_code))
        if is_owned and deleted <= new | added and added - deleted <= old:
            return True
        renamed = 0 if is_owned else min(2, len(new) // 3)
        stays = (new - old) - (deleted - added)
        is_dropped = (
            len(new - deleted) <= renamed + len(new) // 3 and len(stays) <= renamed + len(new - old) // 3
        )
        if is_dropped and (old or new) and len(old - added) <= renamed + len(old) // 3:
            return True
    return False


def _only_imports(part: Part) -> bool:
    return all(line.startswith(_IMPORTS) for line in (*part.old.split(b"\n"), *part.new.split(b"\n")) if line)


@lru_cache(2 * _MOST_PLACES + 8)
def _words(code: bytes) -> frozenset[bytes]:
    return frozenset(code.translate(_WORDS_ONLY).split())


@lru_cache(2 * _MOST_PLACES)
def _context(lines: bytes) -> frozenset[bytes]:
    return frozenset(line for line in lines.translate(None, b" \t\r").split(b"\n") if len(line) > 6)


def _places(change: Proposal, ancestry: Ancestry) -> Iterator[Place]:
    room = _MOST_LINES
    for patch, kind, edits in ((f.patch, f.kind, f.edits) for f in (change.change.files)):
        if kind != PRODUCTION or not (patch.blob and patch.old_blob):
            continue
        owners = None
        for edit in edits:
            size = edit.old_count + edit.new_count
            if size > min(room, _LONGEST_EDIT) or not (edit.moved or edit.changes_code()):
                continue
            room -= size
            if edit.old_count and owners is None:
                revision = change.history.miner.revision(patch.old_path, patch.old_blob, ancestry)
                owners = revision.lineage.owners
            own = [owner >> SHIFT for owner in (owners or ())[edit.old : edit.old + edit.old_count]]
            if len(own) == len(edit.old_keys):
                yield Place(patch.path, patch.blob, edit, own)
