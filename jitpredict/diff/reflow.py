"""Finding the added lines that a formatter made of deleted ones: wrapped anew, or imports regrouped."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, groupby
from operator import attrgetter

from jitpredict.diff.edits import Edit
from jitpredict.diff.meaning import only_call_brackets_differ, strings
from jitpredict.diff.moves import carry_by_position

_LAYOUT = b" \t\r\f\v\n(){},;\\'\""
_RUN_LINES, _RUN_SHARE = 100, 0.9
_RESPELT = rb"""\b[fb](?=["'])|(\b0[xX]\w+)"""  # Joined strings share a prefix; hex digits change case.
_IMPORT_WORDS = (b"import", b"from", b"use", b"using", b"#include")
_IMPORT = rb"\s*+(?:import|from|use|using|#\s*+include)[ \t][^=(]*+(?:\([^()=]*+\)?)?\s*+$"
_IMPORT_PART = rb"""\s*+(?:(?:type )?\w++(?: as \w++)?,?|[)}];?|\} from ["'].*+)?\s*+$"""


def carry_reformatted(file: int, path: str, edits: list[Edit], production: bool) -> None:
    left = [edit for edit in edits if _is_open(edit) and not _carry_edit(file, path, edit, production)]
    if not left or not production:
        return
    # Git pairs the brackets of different statements, so one statement may lie in two edits.
    for _, group in groupby(edits, attrgetter("hunk")):
        hunk = list(group)
        if len(hunk) > 1 and any(map(_is_open, hunk)):
            _carry_hunk(file, path, hunk)
    if any(key.startswith(_IMPORT_WORDS) for edit in left for key in edit.new_keys[:2]):
        _carry_imports(file, edits)


def finish_formatter_run(files: dict[int, list[Edit]], paths: list[str]) -> None:
    """Where nearly all of a large change is layout, so is the rest in each file that keeps its characters."""
    edits = [edit for each in files.values() for edit in each]
    if sum(len(edit.sources) for edit in edits) < _RUN_LINES:
        return
    code = [i in edit.sources for edit in edits for i, key in enumerate(edit.new_keys) if key]
    if sum(code) < max(_RUN_LINES, _RUN_SHARE * len(code)):
        return
    for file, each in files.items():
        first = next((edit.old for edit in each if edit.old_count), None)
        if first is not None and any(map(_is_open, each)) and _keeps_characters(paths[file], each):
            for edit in each:
                if edit.old_count:
                    carry_by_position(file, edit)
                edit.sources = dict.fromkeys(range(edit.new_count), (file, first)) | edit.sources
                edit.survivors.update(range(edit.old_count))


def _keeps_characters(path: str, edits: list[Edit]) -> bool:
    """As it is, or without comments, which gain markers when they are wrapped."""
    old = b"".join(edit.deleted for edit in edits).replace(b"\n-", b"\n")
    new = b"".join(edit.added for edit in edits).replace(b"\n+", b"\n")
    if _characters(path, old) == _characters(path, new):
        return True
    old = b"\n".join(edit.old_code for edit in edits)
    new = b"\n".join(line for edit in edits for line in edit.new_code)
    return _characters(path, old) == _characters(path, new)


def _characters(path: str, code: bytes) -> Counter[int]:
    if path.endswith((".ts", ".tsx")):  # A wrapped union of types gets a bar before its first member.
        code = re.sub(rb"(?<!\S)\|(?!\S)", b"", code)
    return Counter(_skeleton(re.sub(_RESPELT, lambda found: (found[1] or b"").lower(), code)))


def _is_open(edit: Edit) -> bool:
    return len(edit.sources) < edit.new_count


def _skeleton(code: bytes) -> bytes:
    return code.translate(None, _LAYOUT)


def _only_layout_differs(edit: Edit) -> bool:
    old = _skeleton(edit.old_code)
    if not old:  # Brackets alone may only gain or lose a comma.
        return any(edit.old_keys) and _bare(edit.old_keys, edit) == _bare(edit.new_keys, edit)
    return old == _skeleton(b"".join(edit.new_keys))


def _carry_edit(file: int, path: str, edit: Edit, production: bool) -> bool:
    if not edit.old_count or not _only_layout_differs(edit):
        return False
    old, new = edit.old_code, b"\n".join(edit.new_code)
    if production and strings(path, old) != strings(path, new):
        return False
    if not (_is_wrapping(edit.old_keys, edit.new_keys, edit) or only_call_brackets_differ(path, old, new)):
        return False
    _align(file, [edit], edit.old_keys, edit.new_keys, edit.old, edit.new)
    return True


def _carry_hunk(file: int, path: str, hunk: list[Edit]) -> None:
    """Compares the text as it is, with comments and the unchanged lines between the edits."""
    grown = sum(len(_skeleton(e.added)) - e.new_count - len(_skeleton(e.deleted)) + e.old_count for e in hunk)
    if grown or any(_is_open(edit) and any(edit.new_keys) and _only_layout_differs(edit) for edit in hunk):
        return
    old, new = (
        [line[1:] for line in b"".join(side(edit) + edit.after for edit in hunk).split(b"\n")[1:]]
        for side in (attrgetter("deleted"), attrgetter("added"))
    )
    old_text, new_text = b"\n".join(old), b"\n".join(new)
    blocks = _LAYOUT.translate(None, b"{}")  # Braces around lines that stay may change what those do.
    alike = old_text.translate(None, blocks) == new_text.translate(None, blocks)
    if (
        old
        and alike
        and _is_wrapping(old, new, hunk[-1])
        and strings(path, old_text) == strings(path, new_text)
    ):
        _align(file, hunk, old, new, hunk[0].old, hunk[0].new)


def _align(
    file: int, edits: list[Edit], old: list[bytes], new: list[bytes], old_start: int, new_start: int
) -> None:
    """Each added line comes from the old line in which its text begins."""
    old_ends = list(accumulate(len(_skeleton(line)) for line in old))
    starts = [0, *accumulate(len(_skeleton(line)) for line in new)]
    for edit in edits:
        for offset in range(edit.new_count):
            at = edit.new - new_start + offset
            source = (bisect_right if starts[at + 1] > starts[at] else bisect_left)(old_ends, starts[at])
            edit.sources[offset] = (file, old_start + min(source, len(old) - 1))
        edit.survivors.update(range(edit.old_count))


def _is_wrapping(old: list[bytes], new: list[bytes], last: Edit) -> bool:
    """If nothing was wrapped, brackets change for a reason."""
    return len(old) != len(new) or _bare(old, last) == _bare(new, last)


def _bare(lines: list[bytes], last: Edit) -> bytes:
    """Without the spaces and quotes that formatters change, or a separator before a closing bracket."""
    code = re.sub(rb"""\s|\\?["']""", b"", b"".join(lines)) + last.after.lstrip()[:1]
    return re.sub(rb",(?=[)\]}>])|;(?=\})", b"", code)


def _carry_imports(file: int, edits: list[Edit]) -> None:
    """The same names in another order or grouping."""
    imports = [edit for edit in edits if _only_imports([*edit.old_code.split(b"\n"), *edit.new_code])]
    old = _words(edit.old_code for edit in imports)
    if old and old == _words(line for edit in imports for line in edit.new_code):
        first = next(edit.old for edit in imports if edit.old_count)
        for edit in imports:
            for offset in range(edit.new_count):
                edit.sources.setdefault(offset, (file, edit.old if edit.old_count else first))
            edit.survivors.update(range(edit.old_count))


def _only_imports(lines: list[bytes]) -> bool:
    others = [line for line in lines if not re.match(_IMPORT, line)]
    return len(others) < len(lines) and all(re.match(_IMPORT_PART, line) for line in others)


def _words(code: Iterable[bytes]) -> set[bytes]:
    return set(re.findall(rb"[\w./@*-]+", b" ".join(code)))
