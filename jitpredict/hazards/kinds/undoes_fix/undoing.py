"""How much of a fix a change takes back, from the fix's own patch."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.logic_patterns import logic_test
from jitpredict.change.moves import skeleton
from jitpredict.hazards.hazard import Fact, Proposal, cited, quoted
from jitpredict.hazards.reversal import Net, comes_back, names_in
from jitpredict.labels.fixes import Fixes
from jitpredict.messages.removals import declares_revert, fixes_again
from jitpredict.source.lexer import tokenize
from jitpredict.source.source import Source
from jitpredict.source.words import CONDITIONS, IMPORTING, JOINERS, word_set

_ALL, _MOST, _HALF = 0.9, 0.6, 0.5
_SHORT_FIX = 15
"""In a fix of at most this many lines, any one of them may be what decides."""
_PUNCTUATION = word_set("( ) { } [ ] , ; . :")
_MOST_FIXES, _EVERY_LINE = 100, range(1 << 30)

Place = tuple[FileChange, Edit]


class _Deed(NamedTuple):
    rank: tuple[int, int]
    """For choosing the most telling among several."""
    file: FileChange
    edit: Edit
    words: str
    """They lead up to the fix's name."""
    code: str = ""


def find_undone(
    proposal: Proposal, near: Mapping[int, list[Place]], is_resolution: bool = False
) -> dict[int, Fact]:
    history, parent = proposal.history, proposal.parent
    if not near or parent is None:
        return {}
    known = Fixes(history)
    fixes = [number for number in near if known.is_fix(number, parent)][:_MOST_FIXES]
    undoings = (_Undoing(proposal, n, fix, near[n]) for n, fix in history.changes(fixes).items())
    facts = ((each.number, each.fact(known.is_certain(each.number), is_resolution)) for each in undoings)
    return {number: fact for number, fact in facts if fact}


def _tokens(places: Iterable[Place]) -> Net:
    old: list[bytes] = []
    new: list[bytes] = []
    for file, edit in places:
        for side, code in ((old, edit.old_code), (new, b"\n".join(edit.new_code))):
            texts = tokenize(file.language, _without_imports(code)).texts
            side += [text.replace(b"'", b'"') for text in texts if text not in _PUNCTUATION]
    return Net.between(old, new)


def _without_imports(code: bytes) -> bytes:
    """They come and go with any change."""
    return b"\n".join(line for line in code.split(b"\n") if line.lstrip().partition(b" ")[0] not in IMPORTING)


def _spelt(source: Source, lines: range) -> tuple[bytes, ...]:
    from jitpredict.change.equivalences import spelling  # Few changes come this close to undoing a fix.

    return spelling(source.language, source.tokens_of(lines))


def _length(source: Source) -> int:
    """Of its code, however that is laid out."""
    return len(skeleton(source.outline).replace(b"\0", b""))


class _Undoing:
    """One fix, and the edits of a change that are where it was."""

    def __init__(self, proposal: Proposal, number: int, fix: Change, places: list[Place]) -> None:
        self.number, self._proposal, self._fix = number, proposal, fix
        self._fixed = [(file, edit) for file in fix.production for edit in file.edits]
        self._near = [place for place in places if self._is_at_the_fix(*place)]

    @cached_property
    def _did(self) -> Net:
        return _tokens(self._fixed)

    def fact(self, is_certain: bool, is_resolution: bool) -> Fact | None:
        """`is_certain`: whether the commit is known to be a fix. A guess is told only if all of it goes."""
        if not self._near:
            return None
        does = _tokens(self._near)
        gone, restored = self._did.gone_by(does), self._did.restored_by(does)
        is_whole = any(self._did) and min(gone, restored) >= _ALL
        as_before = self._as_before()
        if not (as_before or is_whole or (is_certain and self._is_partial(does, gone))):
            return None
        again, places = as_before or ("", [place for place in self._near if _function_stays(*place)])
        if not places or (not again and self._is_reworded(does)):
            return None
        lives_on = self._has_moved(does) or self._is_a_sweep(does)
        if lives_on and not again:
            return None
        may_raise = is_certain and not lives_on and not self._is_reworked(does)
        is_exact = (bool(again) and gone >= _HALF) or (is_whole and is_resolution)
        return self._worded(places, again, may_raise and is_exact, may_raise and gone >= _ALL)

    def _is_partial(self, does: Net, gone: float) -> bool:
        is_small = self._proposal.history.row(self.number).is_small
        return is_small and self._loses_logic() and (self._replaces_most(gone) or self._takes_a_part(does))

    def _is_reworked(self, does: Net) -> bool:
        """Whether the rest of the change works with the fix's own names, as no accident would."""
        near, fixed = {edit for _, edit in self._near}, {file.path for file, _ in self._fixed}
        names = names_in(does.lost & self._did.gained)
        written: set[bytes] = set()
        for file in self._proposal.change.production:
            others = [edit for edit in file.edits if edit not in near]
            old, new = (
                names_in(e.old_code for e in others),
                names_in(line for e in others for line in e.new_code),
            )
            written |= new - old if file.path in fixed else old ^ new
        return bool(names) and len(names & written) >= _HALF * len(names)

    def _is_reworded(self, does: Net) -> bool:
        """Whether what it writes there is its own, and has most of the names that the fix brought."""
        around = names_in(own.before + own.deleted + own.after for _, own in self._fixed)
        names = names_in(does.lost & self._did.gained) - around
        edits = (edit for file in {file for file, _ in self._near} for edit in file.edits)
        kept = names & names_in(line for edit in edits for line in edit.new_code)
        return bool(does.gained - self._did.lost) and 2 * len(kept) > len(names)

    def _is_at_the_fix(self, file: FileChange, edit: Edit) -> bool:
        """Whether it deletes a line that the fix wrote, or writes one that it deleted where that stood."""
        for _, own in self._fixed:
            if not set(filter(None, own.new_keys)).isdisjoint(edit.old_keys):
                return True
            if set(filter(None, own.old_keys)).isdisjoint(edit.new_keys):
                continue
            around = names_in([own.before, own.after])
            if 2 * len(around & names_in([edit.before, edit.deleted, edit.after])) > len(around):
                return True
        return False

    def _loses_logic(self) -> bool:
        """Whether a line of logic that the fix wrote goes, and not only its markup, text or types."""
        wrote = {each.edit.new_keys[offset] for each in self._fix.logic for offset in each.added}
        return any(
            key in wrote and key not in edit.new_keys for _, edit in self._near for key in edit.old_keys
        )

    def _is_a_sweep(self, does: Net) -> bool:
        """Whether a name that it takes from the fix also goes from files that the fix never touched."""
        own = {file for file, _ in self._near}
        names = names_in(does.lost & self._did.gained)
        losing: Counter[bytes] = Counter()
        for file in self._proposal.change.production:
            if file not in own and any(name in file.patch.hunks for name in names):
                gone = names_in(edit.deleted for edit in file.edits) - names_in(
                    edit.added for edit in file.edits
                )
                losing.update(names & gone)
        return bool(names) and 2 * sum(count > 1 for count in losing.values()) >= len(names)

    def _replaces_most(self, gone: float) -> bool:
        return bool(names_in(self._did.gained)) and gone >= _MOST

    def _takes_a_part(self, does: Net) -> bool:
        """Whether it does nothing there but take back a condition, or something from a short fix."""
        is_only_that = does.lost <= self._did.gained and does.gained <= self._did.lost
        is_short = sum(max(edit.old_count, edit.new_count) for _, edit in self._fixed) <= _SHORT_FIX
        is_condition = not (CONDITIONS | JOINERS).isdisjoint(does.lost)
        return is_only_that and bool(names_in(does.lost + does.gained)) and (is_short or is_condition)

    def _has_moved(self, does: Net) -> bool:
        """Whether the change writes elsewhere what it takes from the fix."""
        lost = does.lost & self._did.gained
        lines = [
            line
            for _, edit in self._near
            for line in edit.old_code.split(b"\n")
            if names_in([line]) & names_in(lost)
        ]
        own = {edit for _, edit in self._near}
        others = (edit for file in self._proposal.change.production for edit in file.edits if edit not in own)
        names = names_in(lost) if len(names_in(lost)) > 2 else names_in(lines)
        return comes_back(names, len(lines), others)

    def _as_before(self) -> tuple[str, list[Place]] | None:
        """The function that is again, token for token, as before the fix, or "this file", and its edits."""
        for file, fixed in self._reversed_files():
            places = [(own, edit) for own, edit in self._near if own is file]
            before = {pair.old.title: pair.old for pair in fixed.functions if pair.old and pair.new}
            for old, new in file.functions:
                if old and new and (earlier := before.get(new.title)):
                    now = _spelt(file.new, new.lines)
                    if _spelt(fixed.old, earlier.lines) == now != _spelt(file.old, old.lines):
                        return new.name, [each for each in places if each[1].old in old.lines] or places
            is_as_long = _length(file.new) == _length(fixed.old)
            if is_as_long and _spelt(fixed.old, _EVERY_LINE) == _spelt(file.new, _EVERY_LINE):
                return "this file", places
        return None

    def _reversed_files(self) -> Iterator[tuple[FileChange, FileChange]]:
        """Each file of the change with a file of the fix, if it may reverse an edit there."""
        pairs: dict[tuple[FileChange, FileChange], None] = {}
        fixes = [(fixed, names_in([own.old_code]), names_in(own.new_code)) for fixed, own in self._fixed]
        for file, edit in self._near:
            was, now = names_in([edit.old_code]), names_in(edit.new_code)
            for fixed, old, new in fixes:
                if (new - old).isdisjoint(now - was) and new - old <= was - now and old - new <= now:
                    pairs[file, fixed] = None
        return iter(pairs)

    def _worded(self, places: Sequence[Place], again: str, is_exact: bool, all_goes: bool) -> Fact:
        """`all_goes`: so that it is exact if the fix's test goes too."""
        from jitpredict.hazards.kinds.undoes_fix.its_test import fate_of_test  # Few changes undo a fix.

        history = self._proposal.history
        commit, subject = history.numbered(self.number).hash, history.row(self.number).subject
        deed = max((self._deed(*place) for place in places), key=lambda each: each.rank)
        test = fate_of_test(self._proposal, self._fix, commit)
        message = f"{deed.words} {cited(history, self.number)}"
        message += f", so {again} is again as it was before that fix" if again else ""
        function = deed.file.old.function_at(deed.edit.old)
        is_reland = declares_revert(subject)
        return Fact(
            deed.file.path,
            deed.file.place_after(deed.edit.old) + 1,
            f"{message}. {test.sentence}" if test.sentence else message,
            what=subject,
            is_exact=(is_exact or (all_goes and bool(test.weakened))) and not is_reland,
            is_announced=fixes_again(self._proposal.message, subject),
            names=[subject, deed.code, function.name if function else "", "workaround check"],
            commits=[commit],
            covers=[(file.path, edit.new - 1, edit.new_lines().stop + 3) for file, edit in places]
            + [*test.weakened],
        )

    def _deed(self, file: FileChange, edit: Edit) -> _Deed:
        """What one edit does to the fix, by its most telling line."""
        wrote = {key for _, own in self._fixed for key in own.new_keys} - {b"", *edit.new_keys}
        deleted = {key for _, own in self._fixed for key in own.old_keys} - {b"", *edit.old_keys}
        gone = [
            line for line, key in zip(edit.old_code.split(b"\n"), edit.old_keys, strict=False) if key in wrote
        ]
        back = [line for line, key in zip(edit.new_code, edit.new_keys, strict=True) if key in deleted]
        brought = names_in(self._did.gained)

        is_logic = logic_test(file.language)

        def rank(line: bytes) -> tuple[int, int]:
            is_condition = not CONDITIONS.isdisjoint(tokenize(file.language, line).texts[:2])
            names = len(names_in([line]) & brought)
            return 2 if is_condition and names else int(bool(is_logic(line))), names

        if gone and (brought or not back):
            line = max(gone, key=rank)
            verb = "replaces" if any(edit.new_keys) else "deletes"
            return _Deed(rank(line), file, edit, f"{verb} {quoted(line)}, from the fix", quoted(line))
        if back:
            code = quoted(max(back, key=len))
            return _Deed((0, 0), file, edit, f"puts back {code}, which was taken out by the fix", code)
        return _Deed((0, -1), file, edit, "rearranges the lines of the fix")


def _function_stays(file: FileChange, edit: Edit) -> bool:
    """A fix that goes with its whole function goes with what it repaired."""
    functions = {file.old.function_at(line) for line, key in enumerate(edit.old_keys, edit.old) if key}
    return not functions or any(function is None or file.successor(function) for function in functions)
