"""Features of the production code that a change adds. None can fall when more code is added."""

from collections.abc import Sequence
from itertools import repeat
from math import sqrt

from jitpredict.change.change import FileChange
from jitpredict.change.renames import code_words
from jitpredict.source.kinds import PRODUCTION

_DECLARATIONS = (b"import ", b"from ", b"package ", b"using ", b"#include", b"@", b"use ")
BRANCHING = frozenset(
    {b"if", b"elif", b"elsif", b"else", b"unless", b"case", b"when", b"switch", b"and", b"or"}
)


def content_features(files: Sequence[FileChange]) -> tuple[dict[str, float], list[int]]:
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
