"""The few functions of a change to read first, each with why it is there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.change.logic import count_conditions
from jitpredict.git.patches import Patch
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.review.order import Piece, cut, reading_order
from jitpredict.review.past_fixes import FilePast, PastFix, read_patches
from jitpredict.scoring.model.model import Model
from jitpredict.source.functions import Definition
from jitpredict.wording import counted

_FEWEST, _MOST, _LINES_A_STOP = 5, 10, 200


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


def make_guide(
    history: History, model: Model, patches: list[Patch], base: Node | None, commit: str = ""
) -> Guide:
    """For these patches on top of `base`. `commit`: their hash, if they are one commit."""
    files = history.read(patches, commit)
    pieces = reading_order(cut(files))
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
        source = piece.source.quote(line)
    else:
        edit, offset = piece.deleted[0]
        line = max(0, min(edit.new, len(piece.source.lines) - 2))
        source = past.source.quote(edit.old + offset) if past else ""
    before = _before(piece, past) if past else None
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


def _before(piece: Piece, past: FilePast) -> Definition | None:
    """The function before the change: by its name or, if it was renamed, by the lines that it keeps."""
    if piece.function is None:
        return None
    edits, lines = piece.file.edits, piece.function.lines
    new = {line for edit in edits for line in edit.new_lines()}
    kept = (n for n in lines if n not in new and len(piece.source.quote(n)) > 8)
    line = next((n for n in kept if piece.source.function_at(n) == piece.function), None)
    if (named := past.source.counterpart(piece.function, piece.source)) or line is None:
        return named
    return past.source.function_at(line + sum(e.old_count - e.new_count for e in edits if e.new <= line))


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
