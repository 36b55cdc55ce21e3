"""What a change does to a build or configuration file, with plain version bumps set apart."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.change.edits import Edit

_SUFFIX = rb"(?:[-.+]?(?:alpha|beta|rc|dev|pre|preview|post|snapshot|final|release|[abm](?=\d))[-.]?\d*)*"
_VERSION = (
    rb"(?i)\b[0-9a-f]{12,}+\b|\b\d{4}-\d\d-\d\d\b"  # A digest, or the day of a release.
    rb"|(?:(?<![\d.])\d++(?:\.\d++){2}(?!\.\d)"  # Three parts are a version; four may be an address.
    rb"|(?:(?<=\bv)|(?<=[\^~@])|(?<=[<>=~]=)|(?<=[<>=~][=>] ))\d++(?:\.[\dx*]++)*"
    rb"""|(?:(?<=["'>])|(?<=\w[-:])|(?<=^go ))\d++\.[\dx*]++(?!\.\d|[a-z%%]{1,3}\b))%b"""
) % _SUFFIX
_NAMES_A_VERSION = rb"(?i)version|(?<![a-z])(?:major|minor|patch|rev|from)(?![a-z])"
_NUMBER = rb"(?i)\d++(?:\.\d++)*%b" % _SUFFIX


class BuildLines(NamedTuple):
    """Lines that mean something, counted from 0. Those of a bump are in neither list."""

    added: list[int]
    deleted: list[int]
    bumps: int
    """How many lines differ only in a version."""


def read_build_lines(edits: Sequence[Edit]) -> BuildLines:
    added: list[int] = []
    deleted: list[int] = []
    bumps = 0
    for edit in edits:
        old = [at for at in range(len(edit.old_keys)) if edit.deletes(at)]
        new = [at for at in range(len(edit.new_keys)) if edit.adds(at)]
        if old and new:
            before = len(new)
            old, new = _without_bumps(edit, old, new)
            bumps += before - len(new)
        deleted += [edit.old + at for at in old]
        added += [edit.new + at for at in new]
    return BuildLines(added, deleted, bumps)


def _without_bumps(edit: Edit, old: list[int], new: list[int]) -> tuple[list[int], list[int]]:
    """Of these offsets, those that have no partner on the other side with only another version."""
    old_code, kept = edit.old_code.split(b"\n"), set(edit.old_keys) & set(edit.new_keys)
    was = {at: _without_versions(old_code[at]) for at in old if edit.old_keys[at] not in kept}
    now = {at: _without_versions(edit.new_code[at]) for at in new if edit.new_keys[at] not in kept}
    pairs = Counter(was.values()) & Counter(now.values())
    return _unpaired(old, was, pairs.copy()), _unpaired(new, now, pairs)


def _unpaired(offsets: list[int], texts: dict[int, bytes], pairs: Counter[bytes]) -> list[int]:
    left = []
    for at in offsets:
        if at in texts and pairs[texts[at]]:
            pairs[texts[at]] -= 1
        else:
            left.append(at)
    return left


def _without_versions(line: bytes) -> bytes:
    line = re.sub(_VERSION, b"0", line.strip())
    return re.sub(_NUMBER, b"0", line) if re.search(_NAMES_A_VERSION, line) else line
