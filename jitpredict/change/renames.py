"""The names that a change only replaces by others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitpredict.change.edits import Edit
from jitpredict.source.words import KEYWORDS, VALUES, WORD_BYTES, code_words

_DECLARED = rb"\b(?:def|func|fn|fun|function|class|struct|type|define|let|var|const) (\w+)|\b(\w++) *:?=(?!=)"
_RESERVED = KEYWORDS | VALUES
_EVERYWHERE = 4
"""A word that is replaced on this many lines is renamed, even if its declaration is not seen."""


class Renames(NamedTuple):
    names: dict[bytes, bytes]
    """The new name for each old one."""
    lines: dict[Edit, set[int]]
    """Those (by offset, on both sides) in which nothing changes but these names."""


def find_renames(edits: Iterable[Edit]) -> Renames:
    swaps: list[tuple[Edit, int, set[tuple[bytes, bytes]]]] = []
    places: dict[tuple[bytes, bytes], list[bytes]] = defaultdict(list)
    for edit in edits:
        for offset, pairs in _swapped_words(edit):
            swaps.append((edit, offset, pairs))
            for pair in pairs:
                places[pair].append(edit.new_code[offset])
    renames = {
        pair for pair, lines in places.items() if _is_rename(*pair, lines) and pair[::-1] not in places
    }
    found: dict[Edit, set[int]] = {}
    for edit, i, pairs in swaps:
        if pairs and pairs <= renames:
            found.setdefault(edit, set()).add(i)
    return Renames(dict(sorted(renames)), found)


def _swapped_words(edit: Edit) -> Iterator[tuple[int, set[tuple[bytes, bytes]]]]:
    """Each line that differs from the one it replaces only in its words, with those words."""
    if edit.old_count != edit.new_count:
        return
    old_lines = edit.old_code.split(b"\n")
    for offset, (old, new) in enumerate(zip(edit.old_keys, edit.new_keys, strict=True)):
        if old != new and old.translate(None, WORD_BYTES) == new.translate(None, WORD_BYTES):
            before, after = code_words(old_lines[offset]), code_words(edit.new_code[offset])
            if len(before) == len(after):
                yield offset, {(a, b) for a, b in zip(before, after, strict=True) if a != b}


def _is_rename(old: bytes, new: bytes, lines: list[bytes]) -> bool:
    if len(lines) < 2 or any(word in _RESERVED or word[:1].isdigit() for word in (old, new)):
        return False
    return len(lines) >= _EVERYWHERE or any(
        new in found for found in re.findall(_DECLARED, b"\n".join(lines))
    )
