"""SZZ's cheap half, done for every commit: the code that it points at, and the commits that own that code."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.lines import context_code
from jitpredict.history.ownership import SHIFT, Owners
from jitpredict.source.kinds import PRODUCTION
from jitpredict.source.traits import Trait

_NEAR_LINES = 2

Clues = tuple[list[int], list[int]]
"""Old lines in two roles: code that is removed; code near an insertion, or indented into another block."""
NO_CLUES: Clues = ([], [])


class Suspect(NamedTuple):
    """A commit, and how many lines it owns in each role."""

    number: int
    deleted: int
    near: int


def find_clues(file: FileChange, changes_code: bool) -> Clues:
    """A fix of code changes build files only in passing, so those count only if it changes no code."""
    if not file.patch.old_blob:
        return NO_CLUES
    if file.kind == PRODUCTION:
        return file_clues(file)
    if changes_code or not file.is_build:
        return NO_CLUES
    lines = file.build_lines
    return lines.deleted, file_clues(file)[1] if lines.added else []


def file_clues(file: FileChange) -> Clues:
    """The clues in a file of any kind."""
    deleted: list[int] = []
    near: list[int] = []
    for edit in file.edits:
        if any(edit.old_keys):
            deleted += [
                edit.old + i for i, key in enumerate(edit.old_keys) if key and i not in edit.survivors
            ]
        elif any(edit.new_keys):
            before, after = context_code(edit, file.language)
            near += [edit.old - len(before) + i for i, key in enumerate(before) if key][-_NEAR_LINES:]
            near += [edit.old + edit.old_count + i for i, key in enumerate(after) if key][:_NEAR_LINES]
    if not (deleted or near) and Trait.INDENTATION_MATTERS in file.language.traits:
        near = [line for edit in file.edits for line in _reindented(edit)]
    return deleted, near


def _reindented(edit: Edit) -> Iterator[int]:
    if edit.old_keys and edit.old_keys == edit.new_keys:
        pairs = zip(edit.deleted.split(b"\n-")[1:], edit.added.split(b"\n+")[1:], strict=True)
        for i, (old, new) in enumerate(pairs):
            if edit.old_keys[i] and len(old) - len(old.lstrip()) != len(new) - len(new.lstrip()):
                yield edit.old + i


def find_suspects(files: Iterable[tuple[Clues, Owners]]) -> list[Suspect]:
    counts: dict[int, list[int]] = {}
    for clues, owners in files:
        for role, lines in enumerate(clues):
            for line in lines:
                number = owners[line] >> SHIFT
                if number not in counts:
                    counts[number] = [0, 0]
                counts[number][role] += 1
    return [Suspect(number, *lines) for number, lines in counts.items() if number >= 0]
