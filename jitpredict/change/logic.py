"""The logic that a change adds and deletes: not data, constants, markup, type hints or renamed names."""

import re
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.logic_patterns import (
    CONDITIONS,
    MANAGES_MEMORY,
    MEMORY,
    PYTHON_ANNOTATION,
    logic_test,
    type_hint,
)
from jitpredict.change.renames import code_words, renamed_lines
from jitpredict.source.kinds import PRODUCTION
from jitpredict.source.languages import PYTHON, extension

_LONGEST = 400
"""Only this many bytes of a line are read."""
_MOST_ANNOTATED = 60
_STRING = re.compile(rb""""[^"\n]*+"|'[^'\n]*+'""")
_UNDERSCORE_AS_SPACE = bytes.maketrans(b"_", b" ")


class Logic(NamedTuple):
    file: int
    language: str
    edit: Edit
    added: list[int]
    """Lines by offset, as are the deleted."""
    deleted: list[int]


def read_logic(files: Sequence[FileChange]) -> list[Logic]:
    """The edits of production code that add or delete logic."""
    coded = [(index, file) for index, file in enumerate(files) if file.kind == PRODUCTION]
    renamed = renamed_lines(edit for _, file in coded for edit in file.edits)
    found = []
    for index, file in coded:
        language = extension(file.patch.path)
        is_logic, hint = logic_test(language), type_hint(language)
        for edit in file.edits:
            carried, survivors = edit.sources.keys() - edit.altered, edit.survivors
            if same := renamed.get(edit):
                carried, survivors = carried | same, survivors | same
            added = [
                i
                for i, line in enumerate(edit.new_code)
                if line and i not in carried and is_logic(line[:_LONGEST])
            ]
            old = edit.old_code.split(b"\n") if edit.old_count else ()
            deleted = [
                i for i, line in enumerate(old) if line and i not in survivors and is_logic(line[:_LONGEST])
            ]
            if hint and added and deleted:
                added, deleted = _without_hinted(hint, edit, added, deleted)
            if language in PYTHON and edit.old_count and (added or deleted):
                added, deleted = _without_annotated(edit, added, deleted)
            if added or deleted:
                found.append(Logic(index, language, edit, added, deleted))
    return found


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


def logic_features(files: Sequence[FileChange]) -> tuple[dict[str, float], list[int]]:
    """The features, and the lines of logic that each file gains."""
    by_file = [0] * len(files)
    gained: list[bytes] = []
    lost: list[bytes] = []
    new_words: set[bytes] = set()
    spread, memory = 0.0, 0
    for file, language, edit, added, deleted in read_logic(files):
        new = [*map(edit.new_code.__getitem__, added)]
        old = [*map(edit.old_code.split(b"\n").__getitem__, deleted)] if deleted else []
        gained += new
        lost += old
        if new:
            new_words |= set(code_words(b" ".join(new))).difference(code_words(edit.deleted))
            spread += sqrt(len(new))
            by_file[file] += len(new)
        if language in MANAGES_MEMORY:
            memory += _memory_lines(new + old)
    conditions = count_conditions(gained) - count_conditions(lost)
    return {
        "logic_la": len(gained),
        "logic_ld": len(lost),
        "logic_files": len(by_file) - by_file.count(0),
        "logic_words": len(new_words),
        "logic_spread": spread,
        "conditions_added": max(0, conditions),
        "conditions_removed": max(0, -conditions),
        "memory_lines": memory,
    }, by_file


def count_conditions(lines: list[bytes]) -> int:
    if not lines:
        return 0
    code = _STRING.sub(b"", b"\n".join(lines))
    return sum(map(CONDITIONS.__contains__, code_words(code))) + code.count(b"&&") + code.count(b"||")


def _memory_lines(lines: list[bytes]) -> int:
    """Names are cut at underscores, to find a project's own wrappers, such as `pool_free`."""
    if MEMORY.isdisjoint(code_words(b" ".join(lines).translate(_UNDERSCORE_AS_SPACE))):
        return 0
    return sum(not MEMORY.isdisjoint(code_words(line.translate(_UNDERSCORE_AS_SPACE))) for line in lines)
