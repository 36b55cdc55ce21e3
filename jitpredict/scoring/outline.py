"""What a verdict tells of the change itself. It needs no history, so workers do it in parallel."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jitpredict.change.change import Change
from jitpredict.git.patches import TEXT, Patch
from jitpredict.scoring.verdict import Line
from jitpredict.source.kinds import TEST
from jitpredict.source.source import OpenSource

_SHOWN = 10
_LONGEST = 200
"""Beyond this many bytes a line is data, and no riskier for its length."""


class Outline(NamedTuple):
    lines: list[Line]
    """Where to look first: the longest new lines of logic."""
    coded: list[tuple[int, Patch]]
    """The production files that get fresh code, with how many lines, the largest first. Without hunks."""
    tested: bool
    unread: list[Patch]


def logic_lengths(change: Change) -> dict[Line, int]:
    """Each added line of logic, in the diff's order, with the length of its code."""
    lengths = {}
    for logic in change.logic:
        path, edit = change.files[logic.file].path, logic.edit
        for offset in logic.added:
            lengths[Line(path, edit.new + offset + 1)] = min(len(edit.new_keys[offset]), _LONGEST)
    return lengths


def outline(change: Change) -> Outline:
    lengths = logic_lengths(change)
    coded = [
        (count, file.patch._replace(hunks=b""))
        for file in change.production
        if (count := sum(len(lines) for _, lines in file.fresh_code()))
    ]
    return Outline(
        lines=sorted(lengths, key=lambda line: -lengths[line])[:_SHOWN],
        coded=sorted(coded, key=lambda pair: -pair[0]),
        tested=any(file.kind == TEST or any(edit.tests for edit in file.edits) for file in change.files),
        unread=[file.patch for file in change.files if file.is_unread_code()],
    )


def first_function(lines: Sequence[Line], patches: Iterable[Patch], open_source: OpenSource) -> str:
    """The innermost one around the first of these lines, as the patches leave its file. Else empty."""
    if not lines:
        return ""
    path, line = lines[0]
    for patch in patches:
        if patch.path == path and patch.blob and patch.form == TEXT:
            function = open_source(path, patch.blob).function_at(line - 1)
            return function.name if function else ""
    return ""
