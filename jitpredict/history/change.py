"""Reading a commit's patches: which lines are code, and which of those are really new."""

from collections.abc import Iterator
from typing import NamedTuple

from jitpredict.git.patches import Patch
from jitpredict.history.carry import carry_by_position, carry_matching_lines
from jitpredict.history.edits import Edit, parse_edits
from jitpredict.history.kinds import GENERATED, PRODUCTION, VENDORED
from jitpredict.history.meaning import unlink_changed_meaning
from jitpredict.history.reflow import carry_reformatted, finish_formatter_run
from jitpredict.history.syntax import strip_comments

_WHITESPACE = b" \t\r\f\v"
_ONE_QUOTE = bytes.maketrans(b"'", b'"')


class FileChange(NamedTuple):
    patch: Patch
    kind: int
    edits: list[Edit]

    def extent(self) -> int:
        """One past the last added line. In a commit's owners, each file takes up this much."""
        return self.edits[-1].new + self.edits[-1].new_count if self.edits else 0

    def fresh_code(self) -> Iterator[tuple[Edit, list[int]]]:
        """Each edit that has any, with the offsets of added lines whose code is seen for the first time."""
        for edit in self.edits:
            sources = edit.sources
            if offsets := [i for i, key in enumerate(edit.new_keys) if key and i not in sources]:
                yield edit, offsets


def read_change(
    patches: list[Patch], kinds: list[int], ignored: bool = False, plain: bool = False
) -> list[FileChange]:
    """`ignored`: it is in .git-blame-ignore-revs. `plain`: see through whitespace only, as `blame -w`."""
    files = [FileChange(p, kind, parse_edits(p.hunks)) for p, kind in zip(patches, kinds, strict=True)]
    readable = []
    for index, file in enumerate(files):
        if file.kind in (GENERATED, VENDORED) and not plain:
            continue
        path = file.patch.path if file.kind == PRODUCTION and not plain else None
        for edit in file.edits:
            _read_code(edit, path, None if plain else _ONE_QUOTE)
            readable.append((index, edit))
    carry_matching_lines(readable, moves=not plain)
    if not plain:
        _carry_layout(files, ignored)
    return files


def _carry_layout(files: list[FileChange], ignored: bool) -> None:
    read = {index: file for index, file in enumerate(files) if file.kind not in (GENERATED, VENDORED)}
    for index, file in read.items():
        carry_reformatted(index, file.patch.path, file.edits, file.kind == PRODUCTION)
    finish_formatter_run({index: file.edits for index, file in read.items() if file.kind == PRODUCTION})
    for index, file in read.items():
        for edit in file.edits:
            if edit.old_count and ignored:
                carry_by_position(index, edit)
            elif edit.sources and file.kind == PRODUCTION:
                unlink_changed_meaning(index, file.patch.path, edit)


def _read_code(edit: Edit, path: str | None, table: bytes | None) -> None:
    if edit.old_count:
        code = edit.old_code = _without_comments(edit, edit.deleted.replace(b"\n-", b"\n "), path)
        edit.old_keys = code.translate(table, _WHITESPACE).split(b"\n")
    if edit.new_count:
        code = _without_comments(edit, edit.added.replace(b"\n+", b"\n "), path)
        edit.new_keys = code.translate(table, _WHITESPACE).split(b"\n")
        edit.new_code = edit.new_keys if path is None else code.split(b"\n")


def _without_comments(edit: Edit, lines: bytes, path: str | None) -> bytes:
    if path is not None:
        text = (edit.before + lines + edit.after).replace(b"\n ", b"\n")[1:]
        code = strip_comments(path, text)
        if code != text:
            start = edit.before.count(b"\n")
            return b"\n".join(code.split(b"\n")[start : start + lines.count(b"\n")])
    return lines.replace(b"\n ", b"\n")[1:]


def context_code(edit: Edit, path: str) -> tuple[list[bytes], list[bytes]]:
    """The unchanged lines before and after an edit, without comments and whitespace."""
    text = (edit.before + edit.deleted.replace(b"\n-", b"\n ") + edit.after).replace(b"\n ", b"\n")[1:]
    keys = strip_comments(path, text).translate(None, _WHITESPACE).split(b"\n") if text else []
    start = edit.before.count(b"\n")
    return keys[:start], keys[start + edit.old_count :]
