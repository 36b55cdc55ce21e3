"""Whether a change takes back a fix, or only moves it, rewords it or deletes what it repaired."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.undoes_fix.fixes import PastFix, Place, Undoing
from jitpredict.hazards.kinds.undoes_fix.lines import (
    CONDITIONS,
    DECLARING,
    JOINERS,
    Line,
    Swap,
    find_renames,
    names,
    net_lines,
    net_order,
    net_words,
    read_context,
    read_lines,
    words_in,
    words_of,
)
from jitpredict.hazards.retouch import CHECKING, is_retouched
from jitpredict.source.kinds import PRODUCTION

_MOST = 0.8
"""A fix is undone as a whole if this much of it is."""
_ALIKE = 0.75
_SHORT, _TINY = 15, 6
"""The longer a fix, the less likely that any one check, or any one argument, is what decides."""
_LONGEST_NEIGHBOUR, _FEW_WORDS = 80, 5


def undone(change: Proposal, fixes: list[PastFix], is_resolution: bool = False) -> Iterator[Fact]:
    judge = _Judge(change, is_resolution)
    taken: set[Edit] = set()
    found = [(fix, undoing) for fix in fixes if (undoing := judge.undoing(fix))]
    for fix, undoing in sorted(found, key=lambda each: not each[1].whole):
        edits = {place.edit for place, _ in undoing.edits}
        if undoing.whole or not edits <= taken:
            from jitpredict.hazards.kinds.undoes_fix.wording import describe  # Few commits undo a fix.

            if fact := describe(change, fix, undoing):
                taken |= edits
                yield fact


class _Judge:
    def __init__(self, change: Proposal, is_resolution: bool) -> None:
        self._change, self._is_resolution = change, is_resolution
        self._swaps: dict[Edit, Swap] = {}

    def _swap(self, edit: Edit) -> Swap:
        if edit not in self._swaps:
            self._swaps[edit] = _read_swap(edit.old_code, b"\n".join(edit.new_code), edit.before, edit.after)
        return self._swaps[edit]

    @cached_property
    def _edits(self) -> list[Edit]:
        return [edit for file in self._change.change.files if file.kind == PRODUCTION for edit in file.edits]

    def undoing(self, fix: PastFix) -> Undoing | None:
        parts = [_read_swap(*part[2:]) for part in fix.parts]
        edits = [(place, self._swap(place.edit)) for place in fix.places]
        edits = [(place, swap) for place, swap in edits if _is_near(fix, parts, place, swap)]
        if not edits:
            return None
        later = [line for p, swap in edits for line in swap.old if p.owners[line.offset] > fix.number]
        if renames := find_renames((line for part in parts for line in part.new), later):
            parts = [part.renamed(renames) for part in parts]
        tries = [Undoing(parts, self._with_neighbours(fix, parts, edits), True), Undoing(parts, edits, True)]
        if not fix.row.subject.startswith('Revert "'):  # No one line of a revert was chosen as the cure.
            tries += [Undoing(parts, [each], False) for each in edits]
        for undoing in tries:
            takes_back = self._takes_back(fix, undoing) if undoing.whole else _takes_crux(undoing)
            if takes_back and (undoing.whole or not undoing.is_slight()):
                excuses = (self._lives_on, self._went_with_its_code, self._is_renaming)
                return None if any(excuse(undoing) for excuse in excuses) else undoing
        return None

    def _with_neighbours(
        self, fix: PastFix, parts: list[Swap], edits: list[tuple[Place, Swap]]
    ) -> list[tuple[Place, Swap]]:
        """Also the edits of the same files that delete lines of the fix, or add those that it deleted."""
        old, new = (_keys([line for part in parts for line in part[side]]) for side in (0, 1))
        known, files = {place.edit for place, _ in edits}, {place.path for place, _ in edits}
        found = list(edits)
        for patch, _, others in ((f.patch, f.kind, f.edits) for f in (self._change.change.files)):
            for edit in others if patch.path in files else ():
                if edit not in known and edit.old_count + edit.new_count <= _LONGEST_NEIGHBOUR:
                    swap = self._swap(edit)
                    if (swap.old or swap.new) and _keys(swap.old) <= new and _keys(swap.new) <= old:
                        found.append(
                            (Place(patch.path, patch.blob, edit, [fix.number] * edit.old_count), swap)
                        )
        return found

    def _takes_back(self, fix: PastFix, undoing: Undoing) -> bool:
        parts, swaps = undoing.parts, [swap for _, swap in undoing.edits]
        did, does = net_words(parts), net_words(swaps)
        if not any(did) and not any(net_lines(parts)):
            return _moves_back(parts, swaps)
        extra = does.gained - did.lost
        if min(did.reversal(does), does.reversal(did)) >= _MOST and not (
            names(extra) or CONDITIONS & set(extra)
        ):
            return True
        lines = net_lines(parts)
        if lines.reversal(net_lines(swaps)) < _MOST:
            return False
        # The fix's lines go, among others. What else comes must be no rewording; what goes, not its subject.
        known = _keys([line for part in parts for side in part for line in side])
        written = _keys([line for part in parts for line in part.new])
        for place, swap in undoing.edits:
            other_new = [line for line in swap.new if line.key not in known | _keys(swap.old)]
            other_old = [line for line in swap.old if line.key not in written | _keys(swap.new)]
            if not _keys(swap.new).isdisjoint(lines.lost):
                if other_new and _may_reword(words_of(other_new), parts):
                    return False
                continue
            # A line beside the fix may be edited too, as it is in any conflict.
            gone = [line for line in other_old if not any(_is_edit_of(line, new) for new in other_new)]
            comes = words_of(other_new) - words_of(line for line in other_old if line not in gone)
            if len(gone) > _SHORT or any(place.owners[line.offset] < fix.number for line in gone):
                return False
            if comes and _may_stand_in(comes, parts, self._is_resolution):
                return False
        return self._has_context(undoing) or net_lines(swaps) == lines[::-1]

    def _has_context(self, undoing: Undoing) -> bool:
        """Whether the code that stood around the fix is there after the change."""
        context = set().union(*(part.context() for part in undoing.parts))
        stays = set().union(*(swap.context() | _keys(swap.new) for _, swap in undoing.edits))
        gone = {
            line.key
            for _, swap in undoing.edits
            for line in swap.old
            if line.key not in stays and not any(_is_edit_of(line, new) for new in swap.new)
        }
        return len(context & stays) > 2 * len(context & gone)

    def _lives_on(self, undoing: Undoing) -> bool:
        """Whether what it drops is written elsewhere in the change, or what it puts back came from there."""
        swaps = [swap for _, swap in undoing.edits]
        own = {place.edit for place, _ in undoing.edits}
        did, does = net_words(undoing.parts), net_words(swaps)
        side = 0 if does.lost & did.gained else 1
        crux = set(does.lost & did.gained or does.gained & did.lost)
        lines = [line for swap in swaps for line in swap[side] if not crux.isdisjoint(line.words)]
        if not names(words_of(lines)):
            return False
        is_telling = len(names(crux)) > 2 or (not undoing.whole and len(crux) > 2 and names(crux))
        anywhere = crux if is_telling else set(words_of(lines))
        hunks = {edit.hunk for edit in own}
        for edit in self._edits:
            text = edit.deleted if side else edit.added
            # Close by, the same names are enough: `if not x: return` becomes `if x:`.
            wanted = (names(crux) or anywhere) if edit.hunk in hunks else anywhere
            if edit not in own and _is_alike(
                wanted, {word for word in wanted if word in text or word == b'"'}
            ):
                other = self._swap(edit)
                same = _keys(other[side])
                fresh = [line for line in other[1 - side] if line.key not in same]
                for window in _windows(fresh, 2 * len(lines) + 1, crux):
                    if _is_alike(wanted, window) and _is_alike(crux & wanted, window):
                        return True
        return False

    def _is_renaming(self, undoing: Undoing) -> bool:
        """Whether one name gives way to another, as it does in files that the fix never touched."""
        lost, gained = net_words([swap for _, swap in undoing.edits])
        if not len(lost) == len(names(lost)) == len(gained) == len(names(gained)) == 1:
            return False
        (old,), (new,), own = lost, gained, {place.path for place, _ in undoing.edits}
        others = (e for file in self._change.change.files if file.patch.path not in own for e in file.edits)
        nets = (net_words([self._swap(e)]) for e in others if old in e.deleted and new in e.added)
        return sum(old in net.lost and new in net.gained for net in nets) > 1

    def _went_with_its_code(self, undoing: Undoing) -> bool:
        """Whether the dropped lines speak of something that the change takes out of the file altogether."""
        does = net_words([swap for _, swap in undoing.edits])
        own, blobs = {place.edit for place, _ in undoing.edits}, {place.blob for place, _ in undoing.edits}
        written = _keys([line for part in undoing.parts for line in part.new])
        for patch, _, edits in (
            (f.patch, f.kind, f.edits) for f in (() if names(does.gained) else self._change.change.files)
        ):
            if patch.blob in blobs:
                others = (self._swap(e) for e in edits if e not in own and e.old_count)
                gone = names(does.lost) & set(
                    words_of(x for s in others for x in s.old if x.key not in written)
                )
                if gone and gone - set(words_in(self._change.history.blobs.read_text(patch.blob))):
                    return True
        return False


def _is_near(fix: PastFix, parts: list[Swap], place: Place, swap: Swap) -> bool:
    """Whether the edit is where the fix was: by its lines' owner, or by the code around it."""
    if fix.number in place.owners:
        return True
    for stored, part in zip(fix.parts, parts, strict=True):
        context = part.context()
        shared, is_same_file = len(context & swap.context()), stored.path == place.path
        if not part.new and words_of(part.old).total() < _FEW_WORDS:
            # A line such as `@Deprecated` is written in many places, so most of its context must fit.
            if 2 * shared > len(context):
                return True
        elif shared + is_same_file + (len(part.old) > 2 and _keys(swap.new) == _keys(part.old)) >= 2:
            return True
    return False


def _moves_back(parts: list[Swap], swaps: list[Swap]) -> bool:
    """For a fix that only put lines in another order, or in another block."""
    return net_order(parts).reversal(net_order(swaps)) >= _MOST or all(
        any(
            _keys(swap.new) == _keys(part.old) != _keys(part.new) == _keys(swap.old)
            and part.context() & swap.context()
            for swap in swaps
        )
        for part in parts
    )


def _takes_crux(undoing: Undoing) -> bool:
    """Whether one edit does nothing but take back a check, a term or an argument of one edit of the fix."""
    ((_, swap),) = undoing.edits
    does = net_words([swap])
    size = sum(max(len(part.old), len(part.new)) for part in undoing.parts)
    if not any(does) or does.lost.keys() | does.gained.keys() <= DECLARING:
        return False
    if len(words := does.lost + does.gained) == 1 and min(words).isalpha() and min(words).islower():
        return False  # One plain word, such as a parameter, comes and goes for many reasons.
    for part in undoing.parts:
        did = net_words([part])
        if not (does.lost <= did.gained and does.gained <= did.lost and _keys(swap.old) <= _keys(part.new)):
            continue
        if not swap.old:
            return size <= _TINY and _keys(swap.new) == _keys(part.old)
        if _keys(swap.new) < _keys(swap.old):
            first = next(line for line in swap.old if line.key not in _keys(swap.new))
            return size <= _SHORT and not CONDITIONS.isdisjoint(first.words[:2])
        if does.lost.keys() & JOINERS and names(does.lost) and not CONDITIONS.isdisjoint(words_of(swap.new)):
            return True
        if _keys(swap.new) - _keys(swap.old) <= _keys(part.old):
            return size <= _SHORT
        commas = [sum(line.text.count(b",") for line in side) for side in swap[:2]]
        drops_check = bool(names(does.lost) and CONDITIONS.intersection(does.lost))
        return size <= _TINY and (commas[0] > commas[1] or drops_check)
    return False


def _may_reword(words: Counter[bytes], parts: list[Swap]) -> bool:
    gained = net_words(parts).gained
    if not CONDITIONS.isdisjoint(gained) and not CONDITIONS.isdisjoint(words):
        gained = words_of(line for part in parts for line in part.new)
    return not names(gained) or not names(gained).isdisjoint(words)


def _may_stand_in(words: Counter[bytes], parts: list[Swap], is_resolution: bool) -> bool:
    """Whether words that come where the fix's lines were may do their work. A merge's come from elsewhere."""
    written = words_of(line for part in parts for line in part.new)
    if is_resolution:
        return _is_alike(names(written), set(words))
    return (
        CONDITIONS.isdisjoint(written)
        or not (names(written) | CONDITIONS).isdisjoint(words)
        or bool(re.search(CHECKING, b" ".join(words).lower()))
    )


def _is_edit_of(old: Line, new: Line) -> bool:
    is_mostly_kept = 2 * len(set(old.words) & set(new.words)) > len(set(old.words))
    return (old.words[0] == new.words[0] and is_mostly_kept) or is_retouched(old.text, new.text)


def _read_swap(old: bytes, new: bytes, before: bytes, after: bytes) -> Swap:
    return Swap(read_lines(old), read_lines(new), read_context(before), read_context(after))


def _keys(lines: list[Line]) -> set[bytes]:
    return {line.key for line in lines}


def _is_alike(wanted: set[bytes], found: set[bytes]) -> bool:
    return len(wanted & found) >= _ALIKE * len(wanted)


def _windows(lines: list[Line], size: int, crux: set[bytes]) -> Iterator[set[bytes]]:
    """The words of each run of lines that begins with a word of the crux."""
    for at, line in enumerate(lines):
        if not crux.isdisjoint(line.words):
            yield {word for each in lines[at : at + size] for word in each.words}
