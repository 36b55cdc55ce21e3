"""The few functions of a change to read first, each with why it is there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.logic import count_conditions
from jitpredict.git.patches import Patch
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.review.past_fixes import FilePast, PastFix, read_patches
from jitpredict.scoring.outline import logic_lengths
from jitpredict.scoring.verdict import Line
from jitpredict.source.functions import Definition
from jitpredict.wording import counted

_FEWEST, _MOST, _LINES_A_STOP = 5, 10, 200
_COST = 0.75
"""At 1, single lines crowd out the functions that are likeliest to hold a bug: benchmarks/review_order.py."""


class Piece:
    """What a change does to one function, or in one edit outside any. Lines count from 0."""

    def __init__(self, file: FileChange, function: Definition | None) -> None:
        self.file, self.function = file, function
        self.added: dict[int, int] = {}
        """Each new line of code, with its length if it is logic, and otherwise 0."""
        self.deleted: list[tuple[Edit, int]] = []
        """Each line of code that goes, by its offset in an edit."""

    @property
    def weight(self) -> int:
        return sum(self.added.values())


def cut(change: Change) -> list[Piece]:
    """The changed production code, in the order of the diff. A function that is deleted whole is left out."""
    lengths = logic_lengths(change)
    changed = (file for file in change.production if file.patch.blob and file.changes_code())
    return [piece for file in changed for piece in _pieces(file, lengths)]


def _pieces(file: FileChange, lengths: dict[Line, int]) -> Iterator[Piece]:
    source = file.new
    pieces: dict[Definition | Edit, Piece] = {}

    def piece(function: Definition | None, edit: Edit) -> Piece:
        if (key := function or edit) not in pieces:
            pieces[key] = Piece(file, function)
        return pieces[key]

    for edit in file.edits:
        for line in (edit.new + i for i in range(len(edit.new_keys)) if edit.adds(i)):
            piece(source.function_at(line), edit).added[line] = lengths.get(Line(file.path, line + 1), 0)
        if not (deleted := list(filter(edit.deletes, range(len(edit.old_keys))))):
            continue
        around = source.function_at(edit.new - 1)
        if around and around == source.function_at(edit.new + edit.new_count):  # No need to parse twice.
            piece(around, edit).deleted += [(edit, i) for i in deleted]
            continue
        before = {i: file.old.function_at(edit.old + i) for i in deleted}
        now = {each: file.successor(each) for each in set(before.values()) if each}
        for i, function in before.items():
            if function is None or now[function]:
                piece(function and now[function], edit).deleted.append((edit, i))
    return iter(pieces.values())


def reading_order(pieces: Sequence[Piece]) -> list[Piece]:
    """By the amount of new logic, against the lines to read. What adds no logic is last, largest first."""
    return sorted(
        pieces, key=lambda p: (-p.weight / max(1, len(p.added)) ** _COST, -len(p.added) - len(p.deleted))
    )


class Stop(NamedTuple):
    """A function to read."""

    path: str
    line: int
    """Its riskiest new line, from 1; if it only loses lines, the one that now stands there."""
    function: str
    """Empty for code outside any."""
    source: str
    """The text of that line, or of the deleted one."""
    reasons: list[str]
    fixes: list[PastFix]
    """From before the change, the newest first."""
    added: int
    deleted: int


class Guide(NamedTuple):
    stops: Sequence[Stop] = ()
    others: int = 0
    """How many more places the change has with changed code."""


def make_guide(history: History, change: Change, base: Node | None) -> Guide:
    """For a change on top of `base`."""
    pieces = reading_order(cut(change))
    size = sum(len(piece.added) for piece in pieces)
    chosen = pieces[: max(_FEWEST, min(_MOST, size // _LINES_A_STOP))]
    chosen = [piece for piece in chosen if piece.function or piece.weight] or chosen
    pasts = _pasts(history, base, [piece.file.patch for piece in chosen]) if base else {}
    stops = [_stop(piece, pasts.get(piece.file.patch.path)) for piece in chosen]
    return Guide(stops, len(pieces) - len(stops))


def _pasts(history: History, base: Node, patches: list[Patch]) -> dict[str, FilePast]:
    edited = {patch.path: patch for patch in patches if patch.old_blob}
    pasts = {path: FilePast(history, base, p.old_path, p.old_blob) for path, p in edited.items()}
    unseen = [(past, number) for past in pasts.values() for number in past.recent_unseen()]
    read = read_patches(history, (number for _, number in unseen))
    for past, number in unseen:
        past.place(number, read[number])
    return pasts


def _stop(piece: Piece, past: FilePast | None) -> Stop:
    if piece.added:
        line = max(piece.added, key=piece.added.__getitem__)
        source = piece.file.new.quote(line)
    else:
        edit, offset = piece.deleted[0]
        line = piece.file.place_after(edit.old + offset)
        source = piece.file.old.quote(edit.old + offset)
    before = next((old for old, new in piece.file.functions if new and new == piece.function), None)
    replaced = past.fixes_that_wrote(edit.old + i for edit, i in piece.deleted) if past else []
    return Stop(
        path=piece.file.patch.path,
        line=line + 1,
        function=piece.function.title if piece.function else "",
        source=source,
        reasons=list(_reasons(piece, before is None, replaced)),
        fixes=past.fixes(before) if past and before else replaced,
        added=len(piece.added),
        deleted=len(piece.deleted),
    )


def _reasons(piece: Piece, is_new: bool, replaced: list[PastFix]) -> Iterator[str]:
    added, deleted = len(piece.added), len(piece.deleted)
    edits = piece.file.edits
    new = [text for e in edits for line, text in enumerate(e.new_code, e.new) if line in piece.added]
    old = [edit.old_code.split(b"\n", at + 1)[at] for edit, at in piece.deleted]
    conditions = count_conditions(new) - count_conditions(old)
    if not added:
        size = f"{counted(deleted, 'line')} deleted"
    elif piece.function and is_new:
        size = f"a new function with {counted(added, 'line')} of new code"
    else:
        size = counted(added, "new line") + (f" in place of {deleted:,}" if deleted else "")
    yield size + (f", with {counted(conditions, 'new condition')}" if conditions > 0 else "")
    if replaced:
        more = f" and {counted(len(replaced) - 1, 'other fix')}" if replaced[1:] else ""
        yield f"it changes lines that the fix {replaced[0].commit[:7]}{more} wrote"
