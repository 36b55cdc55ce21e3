"""The words of code, and the identifiers that a change only renames."""

import re
from collections import defaultdict
from collections.abc import Iterable

from jitpredict.change.edits import Edit
from jitpredict.change.logic_patterns import KEYWORDS, VALUES

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_WORDS_ONLY = bytes(byte if byte in _WORD_BYTES or byte > 127 else 32 for byte in range(256))
_DECLARED = rb"\b(?:def|func|fn|fun|function|class|struct|type|define|let|var|const) (\w+)|\b(\w++) *:?=(?!=)"
_RESERVED = KEYWORDS | VALUES
_EVERYWHERE = 4
"""A word that is replaced on this many lines is renamed, even if its declaration is not seen."""


def code_words(code: bytes) -> list[bytes]:
    return code.translate(_WORDS_ONLY).split()


def renamed_lines(edits: Iterable[Edit]) -> dict[Edit, set[int]]:
    """The lines (by offset, on both sides) in which nothing changes but names, each the same way all over."""
    swaps: list[tuple[Edit, int, set[tuple[bytes, bytes]]]] = []
    places: dict[tuple[bytes, bytes], list[bytes]] = defaultdict(list)
    for edit in edits:
        if edit.old_count != edit.new_count:
            continue
        old_lines = edit.old_code.split(b"\n")
        for i, (old, new) in enumerate(zip(edit.old_keys, edit.new_keys, strict=True)):
            if old != new and old.translate(None, _WORD_BYTES) == new.translate(None, _WORD_BYTES):
                before, after = code_words(old_lines[i]), code_words(edit.new_code[i])
                if len(before) == len(after):
                    pairs = {pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]}
                    swaps.append((edit, i, pairs))
                    for pair in pairs:
                        places[pair].append(edit.new_code[i])
    renames = {
        pair for pair, lines in places.items() if _is_rename(*pair, lines) and pair[::-1] not in places
    }
    found: dict[Edit, set[int]] = {}
    for edit, i, pairs in swaps:
        if pairs and pairs <= renames:
            found.setdefault(edit, set()).add(i)
    return found


def _is_rename(old: bytes, new: bytes, lines: list[bytes]) -> bool:
    if len(lines) < 2 or any(word in _RESERVED or word[:1].isdigit() for word in (old, new)):
        return False
    return len(lines) >= _EVERYWHERE or any(
        new in found for found in re.findall(_DECLARED, b"\n".join(lines))
    )
