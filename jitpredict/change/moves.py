"""Finding the added lines that only move or re-space deleted ones, and so keep their owner."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from jitpredict.change.edits import Edit
from jitpredict.source.words import DEFINING

MOVE_LINES, MOVE_BYTES = 2, 20
"""Less code than this matches elsewhere by chance."""
REORDERED_LINES, _REORDERED_DISTANCE = 6, 40
_CONTROL = frozenset(b"if else for foreach while switch try catch guard".split())
_TRIES = 4
_LAYOUT = b" \t\r\f\v\n(){},;|\\'\"+flu0"
"""With the joins and prefixes of strings and the zeros of numbers, which formatters change too."""

_Line = tuple[int, Edit, int]


def _link(edit: Edit, offset: int, file: int, source: Edit, source_offset: int) -> None:
    edit.sources[offset] = (file, source.old + source_offset)
    source.survivors.add(source_offset)


def carry_matching_lines(edits: list[tuple[int, Edit]], moves: bool) -> None:
    """Link equal lines: in place if only whitespace or comments changed, anywhere if a block moved."""
    rest = []
    for file, edit in edits:
        if edit.old_keys == edit.new_keys:
            for offset in range(edit.new_count):
                _link(edit, offset, file, edit, offset)
        else:
            rest.append((file, edit))
    old_keys = [key for _, edit in rest for key in edit.old_keys if key]
    new_keys = [key for _, edit in rest for key in edit.new_keys if key] if old_keys else []
    shared = set(old_keys).intersection(new_keys)
    if not shared:
        return
    old = [(file, edit, i) for file, edit in rest for i, key in enumerate(edit.old_keys) if key]
    new = [(file, edit, i) for file, edit in rest for i, key in enumerate(edit.new_keys) if key]
    places: dict[bytes, list[int]] = {key: [] for key in shared}
    for at, key in enumerate(old_keys):
        if key in shared:
            places[key].append(at)
    starts = dict(zip((edit.hunk for _, edit, _ in reversed(old)), range(len(old) - 1, -1, -1), strict=True))
    own_starts = dict(zip((edit for _, edit, _ in reversed(old)), range(len(old) - 1, -1, -1), strict=True))
    old_keys.append(b"")  # Two sentinels that match nothing; a used line becomes one too.
    new_keys.append(b"\n")
    done = 0
    for at, key in enumerate(new_keys):
        if at < done or key not in shared:
            continue
        edit = new[at][1]
        free = places[key]
        near = bisect_left(free, own_starts.get(edit, starts.get(edit.hunk, 0)))
        best, length = 0, 0
        for start in free[near : near + _TRIES] + free[max(0, near - _TRIES) : near][::-1]:
            n = 0
            while old_keys[start + n] == new_keys[at + n]:
                n += 1
            if n <= length:
                continue
            moved = moves and n >= MOVE_LINES and sum(map(len, new_keys[at : at + n])) >= MOVE_BYTES
            moved = moved and not _is_reordering(old[start], new[at : at + n])
            if moved or _in_place(old[start], new[at], n):
                best, length = start, n
        for n in range(length):
            target, source = new[at + n][1], old[best + n][1]
            _link(target, new[at + n][2], *old[best + n])
            if target is not source:
                target.moved = source.moved = True
            taken = places[old_keys[best + n]]
            del taken[bisect_left(taken, best + n)]
            old_keys[best + n] = b""
        done = at + length


def _is_reordering(old: _Line, block: list[_Line]) -> bool:
    """A few statements that move a little way, at the same depth, now run at another time."""
    (old_file, source, old_offset), (file, edit, offset) = old, block[0]
    if old_file != file or source is edit or len(block) > REORDERED_LINES:
        return False
    if max(abs(source.old - edit.old), source.old_count) > _REORDERED_DISTANCE:
        return False
    first = edit.new_code[offset]
    if not first[:1].isspace() or first != source.old_code.split(b"\n", old_offset + 1)[old_offset]:
        return False
    return not any(_may_define(each.new_code[at]) for _, each, at in block)


def _may_define(line: bytes) -> bool:
    """A method may have no keyword, only a body."""
    words = line.replace(b"(", b" ").split()
    opens_body = line.rstrip().endswith(b"{") and _CONTROL.isdisjoint(words)
    return opens_body or not DEFINING.isdisjoint(words)


def _in_place(old: _Line, new: _Line, length: int) -> bool:
    """Git splits a re-indented block into several edits; a line that it moved unchanged is a real change."""
    source, edit = old[1], new[1]
    if source is edit:
        return True
    if source.hunk is not edit.hunk:
        return False
    if max(source.old_count, edit.new_count) > 200:  # Not worth splitting again for each line.
        return length > 1
    return source.deleted.split(b"\n-")[old[2] + 1] != edit.added.split(b"\n+")[new[2] + 1]


def skeleton(code: bytes) -> bytes:
    """What a formatter leaves of some code. Equal skeletons say where text came from, not what it means."""
    return code.lower().translate(None, _LAYOUT)


def carry_rewrapped(file: int, edit: Edit) -> None:
    """Outside production code, each added line comes from the old line in which its text begins."""
    if edit.old_count and edit.new_count and edit.old_count != edit.new_count:
        old, new = skeleton(edit.old_code), skeleton(b"".join(edit.new_keys))
        if old and old == new:
            ends = list(accumulate(len(skeleton(key)) for key in edit.old_keys))
            for offset, start in enumerate(
                accumulate((len(skeleton(key)) for key in edit.new_keys[:-1]), initial=0)
            ):
                _link(edit, offset, file, edit, min(bisect_right(ends, start), edit.old_count - 1))
            edit.survivors.update(range(edit.old_count))


def carry_by_position(file: int, edit: Edit) -> None:
    """For a commit that users told blame to ignore: each line goes to the one that stood in its place."""
    for offset in range(edit.new_count if edit.old_count else 0):
        if offset not in edit.sources:
            edit.altered.add(offset)
            _link(edit, offset, file, edit, offset * edit.old_count // edit.new_count)
