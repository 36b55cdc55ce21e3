"""SZZ: the lines that a change points at, the commits that own them, and which of those to blame."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jitpredict.history.change import FileChange, context_code
from jitpredict.history.kinds import GENERATED, PRODUCTION, VENDORED
from jitpredict.history.ownership import SHIFT, Owners
from jitpredict.store.records import Node

DELETED, NEAR, OTHER = ROLES = range(3)
"""Production code that the change removes; production code around a pure insertion; any other removed line."""
_NEAR_LINES = 2

Clues = tuple[list[int], list[int], list[int]]
"""For each role, lines of a file before the change."""
NO_CLUES: Clues = ([], [], [])


class Suspect(NamedTuple):
    """A commit, and how many lines it owns in each role."""

    number: int
    deleted: int
    near: int
    other: int

    def wrote_code(self) -> bool:
        """Whether it wrote production code that the change removes or inserts into."""
        return bool(self.deleted or self.near)


def find_clues(file: FileChange) -> Clues:
    clues: Clues = ([], [], [])
    if not file.patch.old_blob or file.kind in (GENERATED, VENDORED):
        return clues
    for edit in file.edits:
        for offset, key in enumerate(edit.old_keys):
            if key:
                role = DELETED if file.kind == PRODUCTION and offset not in edit.survivors else OTHER
                clues[role].append(edit.old + offset)
        if file.kind == PRODUCTION and not any(edit.old_keys) and any(edit.new_keys):
            before, after = context_code(edit, file.patch.path)
            above = [edit.old - len(before) + i for i, key in enumerate(before) if key]
            below = [edit.old + edit.old_count + i for i, key in enumerate(after) if key]
            clues[NEAR].extend(above[-_NEAR_LINES:] + below[:_NEAR_LINES])
    return clues


def find_suspects(files: Iterable[tuple[Clues, Owners]]) -> list[Suspect]:
    counts: dict[int, list[int]] = {}
    for clues, owners in files:
        for role, lines in enumerate(clues):
            for line in lines:
                number = owners[line] >> SHIFT
                if number not in counts:
                    counts[number] = [0, 0, 0]
                counts[number][role] += 1
    return [Suspect(number, *lines) for number, lines in counts.items() if number >= 0]


def choose(suspects: Sequence[Suspect], node: Callable[[int], Node], classic: bool) -> list[int]:
    """The commits that a fix with these suspects blames."""
    if classic:
        return [suspect.number for suspect in suspects if suspect.deleted]
    pool = [node(suspect.number) for suspect in suspects if suspect.deleted or suspect.near]
    return (
        [max(pool, key=lambda commit: (commit.time, commit.generation, commit.hash)).number] if pool else []
    )
