"""The features of a change that need no history. None can fall when more code is added."""

from collections.abc import Sequence
from itertools import repeat
from math import log2, sqrt
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.logic import count_conditions
from jitpredict.source.conventions import PRODUCTION
from jitpredict.source.traits import Trait
from jitpredict.source.words import code_words, word_set

_MEMORY = word_set(
    """malloc calloc realloc alloca alloc free strdup strndup memcpy memmove memset strcpy strncpy strcat
    strncat sprintf mmap munmap sizeof delete unsafe transmute"""
)
_UNDERSCORE_AS_SPACE = bytes.maketrans(b"_", b" ")
_DECLARATIONS = (b"import ", b"from ", b"package ", b"using ", b"#include", b"@", b"use ")
BRANCHING = word_set("if elif elsif else unless case when switch and or")
"""The words that the feature `branches` counts."""


class OwnFeatures(NamedTuple):
    values: dict[str, float]
    code_added: list[int]
    """Fresh production code lines, for each file."""
    logic_added: list[int]
    """Those of them that are logic."""


def own_features(change: Change) -> OwnFeatures:
    """All but `fix`, which the message gives."""
    values, code_added = _content_features(change.files)
    logic, logic_added = _logic_features(change)
    values |= logic | _build_features(change.build) | _kamei_metrics(change.files)
    return OwnFeatures(values, code_added, logic_added)


def subsystem(path: str) -> str:
    top, slash, _ = path.partition("/")
    return top if slash else ""


def _kamei_metrics(files: Sequence[FileChange]) -> dict[str, float]:
    """Those of Kamei et al. (TSE 2013) that need no history. They count files of every kind."""
    counts = [file.counts() for file in files]
    added, deleted = [a for a, _ in counts], [d for _, d in counts]
    total = sum(added) + sum(deleted)
    shares = [(a + d) / total for a, d in zip(added, deleted, strict=True) if a + d]
    return {
        "ns": len({subsystem(file.patch.path) for file in files}),
        "nd": len({file.patch.path.rpartition("/")[0] for file in files}),
        "nf": len(files),
        "entropy": abs(sum(share * log2(share) for share in shares)),
        "la": sum(added),
        "ld": sum(deleted),
    }


def _build_features(files: Sequence[FileChange]) -> dict[str, float]:
    lines = [file.build_lines for file in files]
    return {
        "build_la": sum(len(each.added) for each in lines),
        "build_ld": sum(len(each.deleted) for each in lines),
        "build_files": sum(1 for each in lines if each.added or each.deleted),
        "build_bumps": sum(each.bumps for each in lines),
    }


def _content_features(files: Sequence[FileChange]) -> tuple[dict[str, float], list[int]]:
    """The features, and the lines of fresh code in each file."""
    lines: list[bytes] = []
    keys: list[bytes] = []
    new_words: set[bytes] = set()
    by_file = [0] * len(files)
    deleted = branches = 0
    spread = 0.0
    for index, file in enumerate(files):
        if file.kind != PRODUCTION:
            continue
        for edit, offsets in file.fresh_code():
            added = [edit.new_code[i] for i in offsets]
            lines += added
            keys += [edit.new_keys[i] for i in offsets]
            words = code_words(b" ".join(added))
            branches += sum(map(BRANCHING.__contains__, words))
            new_words |= set(words).difference(code_words(edit.deleted))
            spread += sqrt(len(added))
            by_file[index] += len(added)
        deleted += sum(
            1 for edit in file.edits for i, key in enumerate(edit.old_keys) if key and i not in edit.survivors
        )
    code = b"\n".join(keys)
    logic = {
        key for key, line in zip(keys, lines, strict=True) if not line.lstrip().startswith(_DECLARATIONS)
    }
    expanded = map(bytes.expandtabs, lines, repeat(4))
    return {
        "code_la": len(lines),
        "code_ld": deleted,
        "code_files": len(by_file) - by_file.count(0),
        "logic_lines": sum(len(key) > 4 for key in logic),
        "new_words": len(new_words),
        "spread": spread,
        "branches": branches + code.count(b"&&") + code.count(b"||"),
        "calls": code.count(b"("),
        "assignments": code.count(b"="),
        "nesting": max([len(line) - len(line.lstrip()) for line in expanded], default=0),
    }, by_file


def _logic_features(change: Change) -> tuple[dict[str, float], list[int]]:
    """The features, and the lines of logic that each file gains."""
    by_file = [0] * len(change.files)
    gained: list[bytes] = []
    lost: list[bytes] = []
    new_words: set[bytes] = set()
    spread, memory = 0.0, 0
    for file, edit, added, deleted in change.logic:
        new = [*map(edit.new_code.__getitem__, added)]
        old = [*map(edit.old_code.split(b"\n").__getitem__, deleted)] if deleted else []
        gained += new
        lost += old
        if new:
            new_words |= set(code_words(b" ".join(new))).difference(code_words(edit.deleted))
            spread += sqrt(len(new))
            by_file[file] += len(new)
        if Trait.MANAGES_MEMORY in change.files[file].language.traits:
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


def _memory_lines(lines: list[bytes]) -> int:
    """Names are cut at underscores, to find a project's own wrappers, such as `pool_free`."""
    if _MEMORY.isdisjoint(code_words(b" ".join(lines).translate(_UNDERSCORE_AS_SPACE))):
        return 0
    return sum(not _MEMORY.isdisjoint(code_words(line.translate(_UNDERSCORE_AS_SPACE))) for line in lines)
