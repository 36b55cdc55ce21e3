"""Cutting a change into functions, and the order in which to read them."""

from collections.abc import Iterator, Sequence

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.scoring.outline import logic_lengths
from jitpredict.scoring.verdict import Line
from jitpredict.source.functions import Definition
from jitpredict.source.source import Source

_COST = 0.75
"""At 1, single lines crowd out the functions that are likeliest to hold a bug: benchmarks/review_order.py."""


class Piece:
    """What a change does to one function, or in one edit outside any. Lines count from 0."""

    def __init__(self, file: FileChange, source: Source, function: Definition | None) -> None:
        self.file, self.source, self.function = file, source, function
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
            pieces[key] = Piece(file, source, function)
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
        old = file.old
        before = {i: old.function_at(edit.old + i) for i in deleted}
        now = {each: source.counterpart(each, old) for each in set(before.values()) if each}
        for i, function in before.items():
            if function is None or now[function]:
                piece(function and now[function], edit).deleted.append((edit, i))
    return iter(pieces.values())


def reading_order(pieces: Sequence[Piece]) -> list[Piece]:
    """By the amount of new logic, against the lines to read. What adds no logic is last, largest first."""
    return sorted(
        pieces, key=lambda p: (-p.weight / max(1, len(p.added)) ** _COST, -len(p.added) - len(p.deleted))
    )
