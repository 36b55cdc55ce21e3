"""Features of single added lines, by which the riskiest are picked."""

from collections import Counter
from collections.abc import Iterator
from math import log1p

from jitpredict.change.change import Change
from jitpredict.change.edits import Edit
from jitpredict.change.features import BRANCHING
from jitpredict.source.words import DEFINING, code_words

LINE_NAMES = (
    *("length", "words", "calls", "members", "indent", "branches", "assigns", "defines", "repeated"),
    *("opens_block", "list_item", "edit_lines", "edit_branching", "edit_replaces", "file_code"),
)
_LONGEST = 200
"""Beyond this many bytes a line is data, and no riskier for its length."""


def line_features(change: Change) -> Iterator[tuple[int, int, tuple[float, ...]]]:
    """For each added line of logic: its file's index, its line from 0, and its `LINE_NAMES`."""
    fresh: dict[int, list[tuple[Edit, list[int]]]] = {}
    for logic in change.logic:
        if logic.added:
            fresh.setdefault(logic.file, []).append((logic.edit, logic.added))
    seen = Counter(edit.new_keys[i] for edits in fresh.values() for edit, offsets in edits for i in offsets)
    for index, edits in fresh.items():
        file_code = log1p(sum(len(offsets) for _, offsets in edits))
        for edit, offsets in edits:
            codes = [edit.new_code[i][:_LONGEST].expandtabs(4) for i in offsets]
            words = [code_words(code) for code in codes]
            branching = [not BRANCHING.isdisjoint(line) for line in words]
            around = log1p(len(offsets)), log1p(sum(branching)), edit.old_count > 0, file_code
            for i, code, line_words, branches in zip(offsets, codes, words, branching, strict=True):
                key = edit.new_keys[i]
                yield (
                    index,
                    edit.new + i,
                    (
                        log1p(min(len(key), _LONGEST)),
                        log1p(len(line_words)),
                        log1p(code.count(b"(")),
                        log1p(code.count(b".")),
                        log1p((len(code) - len(code.lstrip())) / 4),
                        branches,
                        b"=" in code,
                        not DEFINING.isdisjoint(line_words),
                        seen[key] > 1,
                        key.endswith((b"{", b":")),
                        key.endswith(b","),
                        *around,
                    ),
                )
