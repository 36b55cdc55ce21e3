"""Reading a commit's patches: which lines are code, and which of those are really new."""

from collections.abc import Iterator
from typing import NamedTuple

from jitpredict.diff.code import SourceFile, read_text
from jitpredict.diff.edits import Edit, parse_edits
from jitpredict.diff.kinds import CONFIG, GENERATED, PRODUCTION, VENDORED
from jitpredict.diff.meaning import unlink_changed_meaning
from jitpredict.diff.moves import carry_by_position, carry_matching_lines
from jitpredict.diff.reflow import carry_reformatted, finish_formatter_run
from jitpredict.diff.version import ReadBlob
from jitpredict.git.patches import MISSING, OVERSIZED, Patch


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
            sources = edit.sources
            if offsets := [i for i, key in enumerate(edit.new_keys) if key and i not in sources]:
                yield edit, offsets


def read_change(
    patches: list[Patch], kinds: list[int], read: ReadBlob, ignored: bool = False, plain: bool = False
) -> list[FileChange]:
    """`ignored`: it is in .git-blame-ignore-revs. `plain`: see through whitespace only, as `blame -w`."""
    files = [FileChange(p, kind, parse_edits(p.hunks)) for p, kind in zip(patches, kinds, strict=True)]
    readable = []
    for index, file in enumerate(files):
        if file.kind in (GENERATED, VENDORED) and not plain:
            continue
        if file.kind == PRODUCTION and not plain:
            SourceFile(file.patch, file.edits, read).read_edits()
        else:
            read_text(file.edits, one_quote=not plain)
        readable += [(index, edit) for edit in file.edits]
    carry_matching_lines(readable, moves=not plain)
    if not plain:
        _carry_layout(files, ignored)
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


def _carry_layout(files: list[FileChange], ignored: bool) -> None:
    read = {index: file for index, file in enumerate(files) if file.kind not in (GENERATED, VENDORED)}
    for index, file in read.items():
        carry_reformatted(index, file.patch.path, file.edits, file.kind == PRODUCTION)
    source = {index: file.edits for index, file in read.items() if file.kind == PRODUCTION}
    finish_formatter_run(source, [file.patch.path for file in files])
    for index, file in read.items():
        for edit in file.edits:
            if edit.old_count and ignored:
                carry_by_position(index, edit)
            elif edit.sources and file.kind == PRODUCTION:
                unlink_changed_meaning(index, file.patch.path, edit)
