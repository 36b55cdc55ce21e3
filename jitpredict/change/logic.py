"""The logic that a change adds and deletes: not data, constants, markup, type hints or renamed names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jitpredict.change.edits import Edit
from jitpredict.change.logic_patterns import PYTHON_ANNOTATION, logic_test, type_hint
from jitpredict.change.renames import Renames
from jitpredict.source.languages import Language
from jitpredict.source.words import CONDITIONS, code_words

_LONGEST = 400
"""Only this many bytes of a line are read."""
_MOST_ANNOTATED = 60
_STRING = re.compile(rb""""[^"\n]*+"|'[^'\n]*+'""")


class Logic(NamedTuple):
    file: int
    """Its place among the change's files."""
    edit: Edit
    added: list[int]
    """Lines by offset, as are the deleted."""
    deleted: list[int]


def read_logic(file: int, language: Language, edits: list[Edit], renames: Renames) -> Iterator[Logic]:
    is_logic, hint = logic_test(language), type_hint(language)
    for edit in edits:
        carried, survivors = edit.sources.keys() - edit.altered, edit.survivors
        if same := renames.lines.get(edit):
            carried, survivors = carried | same, survivors | same
        new, old = edit.new_code, edit.old_code.split(b"\n")
        added = [i for i, line in enumerate(new) if line and i not in carried and is_logic(line[:_LONGEST])]
        deleted = [
            i for i, line in enumerate(old) if line and i not in survivors and is_logic(line[:_LONGEST])
        ]
        if hint and added and deleted:
            added, deleted = _without_hinted(hint, edit, added, deleted)
        if language.family == "python" and edit.old_count and (added or deleted):
            added, deleted = _without_annotated(edit, added, deleted)
        if added or deleted:
            yield Logic(file, edit, added, deleted)


def _without_hinted(
    hint: re.Pattern[bytes], edit: Edit, added: list[int], deleted: list[int]
) -> tuple[list[int], list[int]]:
    """Leaves out the lines that differ from one on the other side by type hints alone."""
    new, old = (
        {
            i: hint.sub(rb"\1\2", keys[i][:_LONGEST]) + keys[i][_LONGEST:] if b":" in keys[i] else keys[i]
            for i in at
        }
        for keys, at in ((edit.new_keys, added), (edit.old_keys, deleted))
    )
    same = set(new.values()).intersection(old.values())
    return [i for i in added if new[i] not in same], [i for i in deleted if old[i] not in same]


def _without_annotated(edit: Edit, added: list[int], deleted: list[int]) -> tuple[list[int], list[int]]:
    """New annotations make statements wrap anew, so each line is sought in all of the other side."""
    if edit.old_count + edit.new_count > _MOST_ANNOTATED or edit.added.count(b":") < edit.deleted.count(b":"):
        return added, deleted
    (new, gained), (old, had) = _unannotated(edit.new_keys), _unannotated(edit.old_keys)
    if gained <= had:
        return added, deleted
    all_new, all_old = b"".join(new), b"".join(old)
    return [i for i in added if new[i] not in all_old], [i for i in deleted if old[i] not in all_new]


def _unannotated(keys: list[bytes]) -> tuple[list[bytes], int]:
    """Without round brackets and commas too, which wrapping and casts add; and the number of annotations."""
    text = b"\n".join(key[:_LONGEST] for key in keys)
    text, count = re.subn(PYTHON_ANNOTATION, lambda found: b"\n" * found[0].count(10), text)
    return text.translate(None, b"(),").split(b"\n"), count


def count_conditions(lines: list[bytes]) -> int:
    if not lines:
        return 0
    code = _STRING.sub(b"", b"\n".join(lines))
    return sum(map(CONDITIONS.__contains__, code_words(code))) + code.count(b"&&") + code.count(b"||")
