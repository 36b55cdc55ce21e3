"""Reading a commit's patches: which lines are code, and which of those are really new."""

from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import NamedTuple

from jitpredict.change.edits import Edit, parse_edits
from jitpredict.change.lines import SourceFile, read_text
from jitpredict.change.moves import carry_by_position, carry_matching_lines, carry_rewrapped
from jitpredict.git.patches import MISSING, OVERSIZED, Patch
from jitpredict.source.kinds import CONFIG, GENERATED, PRODUCTION, VENDORED
from jitpredict.source.source import ReadBlob

_RUN_EDITS = 20
"""If this many edits, and half of all, look like layout, any other may be layout too."""


class FileChange(NamedTuple):
    patch: Patch
    kind: int
    edits: list[Edit]

    def extent(self) -> int:
        """One past the last added line. In a commit's owners, each file takes up this much."""
        return self.edits[-1].new + self.edits[-1].new_count if self.edits else 0

    def is_unread_code(self) -> bool:
        """Source that the change leaves behind, and that is too large to read or not in this clone."""
        return self.kind == PRODUCTION and self.patch.form in (OVERSIZED, MISSING) and self.patch.blob != ""

    def fresh_code(self) -> Iterator[tuple[Edit, list[int]]]:
        """Each edit that has any, with the offsets of added lines whose code is seen for the first time."""
        for edit in self.edits:
            carried = edit.sources.keys() - edit.altered if edit.altered else edit.sources
            if offsets := [i for i, key in enumerate(edit.new_keys) if key and i not in carried]:
                yield edit, offsets


def read_change(
    patches: list[Patch],
    kinds: list[int],
    read: ReadBlob,
    ignored: bool = False,
    plain: bool = False,
    old_kinds: Sequence[int] = (),
) -> list[FileChange]:
    """`ignored`: it is in .git-blame-ignore-revs. `plain`: see through whitespace only, as `blame -w`."""
    files = [FileChange(p, kind, parse_edits(p.hunks)) for p, kind in zip(patches, kinds, strict=True)]
    sources: dict[int, SourceFile] = {}
    texts = []
    for index, (file, old_kind) in enumerate(zip(files, old_kinds or kinds, strict=True)):
        if PRODUCTION in (file.kind, old_kind) and not plain:
            sources[index] = SourceFile(file.patch, file.edits, read)
            sources[index].read_edits()
            files[index] = file._replace(kind=PRODUCTION)
            for edit in file.edits if old_kind != PRODUCTION else ():
                edit.old_keys, edit.old_code = [b""] * edit.old_count, b"\n" * (edit.old_count - 1)
            for edit in file.edits if file.kind != PRODUCTION else ():
                edit.new_keys, edit.new_code = [b""] * edit.new_count, [b""] * edit.new_count
        elif plain or file.kind not in (GENERATED, VENDORED):
            read_text(file.edits, one_quote=not plain)
            texts += [(index, edit) for edit in file.edits]
    # Apart, so that what comes into production code from elsewhere is new there.
    code = [(index, edit) for index, source in sources.items() for edit in source.edits]
    carry_matching_lines(code, moves=True)
    carry_matching_lines(texts, moves=not plain)
    if not plain:
        for index, edit in texts:
            carry_rewrapped(index, edit)
        _prove({index: source for index, source in sources.items() if source.edits})
        for index, edit in code + texts if ignored else ():
            carry_by_position(index, edit)
    return files


def read_merged(sides: list[Patch], plain: bool) -> list[FileChange]:
    """A merged file against each parent. Only a line that is new to all of them needs a source.

    It is read as plain text, whatever its kind.
    """
    files = [FileChange(patch, CONFIG, parse_edits(patch.hunks)) for patch in sides]
    new = set.intersection(*({at for edit in file.edits for at in edit.new_lines()} for file in files))
    for file in files if new else ():
        edits = [edit for edit in file.edits if not new.isdisjoint(edit.new_lines())]
        read_text(edits, one_quote=not plain)
        carry_matching_lines([(0, edit) for edit in edits], moves=not plain)
        for edit in edits:
            edit.sources = {at: source for at, source in edit.sources.items() if edit.new + at in new}
    return files


def _prove(sources: dict[int, SourceFile]) -> None:
    """Lines say where text came from. Only the tokens of whole files say that its meaning is the same."""
    moved = {index: file for index, file in sources.items() if any(edit.moved for edit in file.edits)}
    doubts = {index: file.may_be_layout() for index, file in sources.items()}
    edits = sum(len(file.edits) for file in sources.values())
    is_formatter_run = sum(map(len, doubts.values())) >= max(_RUN_EDITS, edits / 2)
    for index, file in sources.items():
        checked = file.edits if is_formatter_run and file.old.blob and file.new.blob else doubts[index]
        if checked:
            _proof().prove_edits(index, file, checked, is_formatter_run)
        if checked is not file.edits and index not in moved and not file.changes_code():
            _proof().prove_edits(index, file, file.edits, is_formatter_run)
    if moved and not any(file.changes_code() for file in sources.values()):
        _proof().prove_moves(moved, is_formatter_run)


def _proof() -> ModuleType:
    from jitpredict.change import proof  # Most commits need none, and the hook starts sooner without it.

    return proof
