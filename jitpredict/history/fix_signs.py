"""What one commit shows of being a fix, apart from `Row.fix`. It is stored; `labels.fixes` weighs it."""

from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.history.changelog import Entry, added_entries
from jitpredict.messages.subjects import CHORE
from jitpredict.source.kinds import TEST


class FixSigns(NamedTuple):
    verdict: int = CHORE
    """What the subject says, as `FixRules.verdict` reads it."""
    code_added: int = 0
    """Fresh lines of production code."""
    tested: bool = False
    """It adds lines to a test."""
    entries: tuple[Entry, ...] = ()


def read_signs(verdict: int, files: Sequence[FileChange], code_added: int) -> tuple[object, ...]:
    """`FixSigns`, as a plain tuple for the store."""
    tested = any(
        edit.new_count > edit.old_count for file in files if file.kind == TEST for edit in file.edits
    )
    return verdict, code_added, tested, tuple(entry for file in files for entry in added_entries(file))
