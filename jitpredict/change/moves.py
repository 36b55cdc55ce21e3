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
"""How many equal lines are tried above an edit, and how many below."""
_LONGEST_SPLIT = 200
"""An edit with more lines is not worth splitting again for each of them."""
_TAKEN, _THE_END = b"", b"\n"
"""Keys that match nothing."""
_LAYOUT = b" \t\r\f\v\n(){},;|\\'\"+flu0"
"""With the joins and prefixes of strings and the zeros of numbers, which formatters change too."""

_Line = tuple[int, Edit, int]
"""Its file's index, its edit and its offset there."""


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
    if old_keys:
        new_keys = [key for _, edit in rest for key in edit.new_keys if key]
        if shared := set(old_keys).intersection(new_keys):
            _Matcher(rest, old_keys, new_keys, shared, moves).link()


class _Matcher:
    """All deleted lines of code in one list and all added ones in another, so that a block may span edits."""

    def __init__(
        self,
        edits: list[tuple[int, Edit]],
        old_keys: list[bytes],
        new_keys: list[bytes],
        shared: set[bytes],
        moves: bool,
    ) -> None:
        self._old = [(file, edit, i) for file, edit in edits for i, key in enumerate(edit.old_keys) if key]
        self._new = [(file, edit, i) for file, edit in edits for i, key in enumerate(edit.new_keys) if key]
        self._old_keys, self._new_keys, self._moves = [*old_keys, _TAKEN], [*new_keys, _THE_END], moves
        self._free: dict[bytes, list[int]] = {key: [] for key in shared}
        """The places of the deleted lines with each key that are not yet taken."""
        for at, key in enumerate(old_keys):
            if key in shared:
                self._free[key].append(at)
        self._starts: dict[object, int] = {}
        """The place of the first deleted line of each edit and of each hunk."""
        for at, (_, edit, _) in enumerate(self._old):
            if edit not in self._starts:
                self._starts[edit] = at
                self._starts.setdefault(edit.hunk, at)

    def link(self) -> None:
        done = 0
        for at, key in enumerate(self._new_keys):
            if at >= done and key in self._free:
                start, length = self._longest_block(at)
                for n in range(length):
                    self._take(start + n, at + n)
                done = at + length

    def _longest_block(self, at: int) -> tuple[int, int]:
        """The start and length of the deleted lines that those from `at` repeat. The nearest are tried."""
        old_keys, new_keys, edit = self._old_keys, self._new_keys, self._new[at][1]
        free = self._free[new_keys[at]]
        near = bisect_left(free, self._starts.get(edit, self._starts.get(edit.hunk, 0)))
        below, above = free[near : near + _TRIES], free[max(0, near - _TRIES) : near]
        best, longest = 0, 0
        for start in below + above[::-1]:
            length = 0
            while old_keys[start + length] == new_keys[at + length]:
                length += 1
            if length > longest and self._is_carried(start, at, length):
                best, longest = start, length
        return best, longest

    def _is_carried(self, start: int, at: int, length: int) -> bool:
        is_large = length >= MOVE_LINES and sum(map(len, self._new_keys[at : at + length])) >= MOVE_BYTES
        if self._moves and is_large and not _is_reordering(self._old[start], self._new[at : at + length]):
            return True
        return _in_place(self._old[start], self._new[at], length)

    def _take(self, old: int, new: int) -> None:
        (file, source, source_offset), (_, edit, offset) = self._old[old], self._new[new]
        _link(edit, offset, file, source, source_offset)
        if edit is not source:
            edit.moved = source.moved = True
        free = self._free[self._old_keys[old]]
        del free[bisect_left(free, old)]
        self._old_keys[old] = _TAKEN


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
    (_, source, old_offset), (_, edit, offset) = old, new
    if source is edit:
        return True
    if source.hunk is not edit.hunk:
        return False
    if max(source.old_count, edit.new_count) > _LONGEST_SPLIT:
        return length > 1
    return source.deleted.split(b"\n-")[old_offset + 1] != edit.added.split(b"\n+")[offset + 1]


def skeleton(code: bytes) -> bytes:
    """What a formatter leaves of some code. Equal skeletons say where text came from, not what it means."""
    return code.lower().translate(None, _LAYOUT)


def carry_rewrapped(file: int, edit: Edit) -> None:
    """Outside production code, each added line comes from the old line in which its text begins."""
    if not edit.old_count or not edit.new_count or edit.old_count == edit.new_count:
        return
    old = skeleton(edit.old_code)
    if old and old == skeleton(b"".join(edit.new_keys)):
        ends = list(accumulate(len(skeleton(key)) for key in edit.old_keys))
        starts = accumulate((len(skeleton(key)) for key in edit.new_keys[:-1]), initial=0)
        for offset, start in enumerate(starts):
            _link(edit, offset, file, edit, min(bisect_right(ends, start), edit.old_count - 1))
        edit.survivors.update(range(edit.old_count))


def carry_by_position(file: int, edit: Edit) -> None:
    """For a commit that users told blame to ignore: each line goes to the one that stood in its place."""
    if not edit.old_count:
        return
    for offset in range(edit.new_count):
        if offset not in edit.sources:
            edit.altered.add(offset)
            _link(edit, offset, file, edit, offset * edit.old_count // edit.new_count)
