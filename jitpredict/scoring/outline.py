"""What a verdict tells of the change itself. It needs no history, so workers do it in parallel."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.change.change import Change
from jitpredict.git.patches import Patch
from jitpredict.scoring.lines import riskiest_lines
from jitpredict.scoring.verdict import Line
from jitpredict.source.kinds import PRODUCTION, TEST


class Outline(NamedTuple):
    lines: list[Line]
    coded: list[tuple[int, Patch]]
    """The production files that get fresh code, with how many lines, the largest first. Without hunks."""
    tested: bool
    unread: list[Patch]


def outline(change: Change, line_weights: Sequence[float]) -> Outline:
    files = change.files
    coded = [
        (count, file.patch._replace(hunks=b""))
        for file in files
        if file.kind == PRODUCTION and (count := sum(len(lines) for _, lines in file.fresh_code()))
    ]
    coded.sort(key=lambda pair: -pair[0])
    tested = any(file.kind == TEST or any(edit.tests for edit in file.edits) for file in files)
    return Outline(
        riskiest_lines(change, line_weights), coded, tested, [f.patch for f in files if f.is_unread_code()]
    )
