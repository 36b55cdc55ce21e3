"""Checking against whole files' tokens what the comparison of lines takes for unchanged, or for layout."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.equivalences import statements
from jitpredict.change.layout import Word
from jitpredict.change.moves import REORDERED_LINES
from jitpredict.change.regions import only_edits_comments, regions, with_rows_folded
from jitpredict.source.functions import Definition
from jitpredict.source.lexer import lexer_of, tokenize
from jitpredict.source.source import Source
from jitpredict.source.tokens import NEWLINE
from jitpredict.source.traits import Trait

_Statements = list[list[Word]]
_EditedLines = list[tuple[Edit, int]]
"""Each by its edit and its offset there."""
_SURE_GAP = 10
"""In a formatter's run, git pairs lines that only look alike, so it takes this many to part two regions."""
_MOST_STATEMENTS = 10_000
"""More than this between the first difference and the last are not aligned: all count as changed."""


def prove(files: dict[int, FileChange], doubts: dict[int, list[Edit]], in_run: bool) -> None:
    """`doubts`: the edits of each file that may be layout. In a formatter's run, any other may be too."""
    moved = {index: file for index, file in files.items() if any(edit.moved for edit in file.edits)}
    for index, file in files.items():
        if in_run and file.patch.old_blob and file.patch.blob:
            _prove_edits(index, file, file.edits, in_run)
            continue
        if doubts[index]:
            _prove_edits(index, file, doubts[index], in_run)
        if index not in moved and not file.changes_code():  # That is never said without a proof of all.
            _prove_edits(index, file, file.edits, in_run)
    if moved and not any(file.changes_code() for file in files.values()):
        _prove_moves(moved, in_run)


def _prove_edits(index: int, file: FileChange, edits: list[Edit], in_run: bool) -> None:
    """Lines that only lay out the same tokens are carried. Other differences count, unless lines moved."""
    if only_edits_comments(file):
        return
    proof = _Proof(index, file)
    starts = [edit.old for edit in edits]
    for old, new in regions(file, gap=_SURE_GAP if in_run and len(edits) > 1 else 0):
        holds_an_edit = bisect_left(starts, old.start) < bisect_right(starts, old.stop)
        if holds_an_edit:
            before, after = with_rows_folded(file, old, new)
            proof.compare(_read(file, before, old, in_run), _read(file, after, new, in_run), old, new)


def _read(file: FileChange, lines: list[bytes], span: range, in_run: bool) -> _Statements:
    text = b"\n".join(lines[span.start : span.stop])
    return statements(file.language, tokenize(file.language, text + b"\n", span.start), in_run)


def _prove_moves(files: dict[int, FileChange], in_run: bool) -> None:
    """Definitions that are on both sides, in whichever file, are taken out. The rest must be equal."""
    sides = [(file, [*file.old.production_lines]) for file in files.values()]
    sides += [(file, [*file.new.production_lines]) for file in files.values()]
    free = [_free_definitions(file, lines) for file, lines in sides]
    # Most are equal as text, and so need no tokens.
    texts = [[line + b"\n" for line in lines] for _, lines in sides]
    for (_, lines), gone in zip(sides, _on_both_sides(free, texts), strict=True):
        lines[:] = [b"" if at in gone else line for at, line in enumerate(lines)]
    found = [_read(file, lines, range(len(lines)), in_run) for file, lines in sides]
    words = [[b""] * (len(lines) + 1) for _, lines in sides]
    for lines, read in zip(words, found, strict=True):
        for line, group in groupby(chain(*read), itemgetter(1)):
            lines[line] += b"".join(text + b"\0" for text, _ in group)
    rests = [
        [each for each in read if not gone.issuperset(line for _, line in each)]
        for read, gone in zip(found, _on_both_sides(free, words), strict=True)
    ]
    for at, (index, file) in enumerate(files.items()):
        _Proof(index, file, trust_moves=False).compare(rests[at], rests[len(files) + at], range(0), range(0))


def _on_both_sides(free: list[list[Definition]], texts: list[list[bytes]]) -> list[set[int]]:
    """For the old files and then the new, the lines of definitions that the other side has too."""
    keys = [
        [(each.scope, b"".join(lines[each.lines.start : each.lines.stop])) for each in defined]
        for defined, lines in zip(free, texts, strict=True)
    ]
    half = len(keys) // 2
    shared = Counter(chain(*keys[:half])) & Counter(chain(*keys[half:]))
    gone: list[set[int]] = [set() for _ in free]
    for side in (range(half), range(half, len(keys))):
        left = shared.copy()
        for at in side:
            for each, key in zip(free[at], keys[at], strict=True):
                if left[key] > 0:
                    left[key] -= 1
                    gone[at].update(each.lines)
    return gone


def _free_definitions(file: FileChange, lines: list[bytes]) -> list[Definition]:
    """Not those in a function, nor two with one name, of which the later wins unless they are overloads."""
    defined = Source.of_text(file.path, b"\n".join(lines)).definitions
    names = Counter((each.scope, each.name) for each in defined)
    free, function_end, lexer = [], 0, lexer_of(file.language)
    for each in defined:
        alone = names[each.scope, each.name] == 1 or Trait.DECLARED_BY_TYPE in file.language.traits
        own = lines[each.lines.start : each.lines.stop]
        if alone and each.lines.start >= function_end and lexer and lexer.is_closed(own):
            free.append(each)
        if not each.is_class:
            function_end = max(function_end, each.lines.stop)
    return free


def _blocks(old: _Statements, new: _Statements) -> Iterator[tuple[bool, list[Word], list[Word]]]:
    """Runs of statements, each with whether it is equal on the two sides."""
    a, b = ([tuple([text for text, _ in each]) for each in side] for side in (old, new))
    head, tail = _common_ends(a, b)
    i, j = len(a) - tail, len(b) - tail
    runs = [(0, 0, head), (i, j, tail)]
    fewer, more = sorted((i - head, j - head))
    if fewer > 1 and more < _MOST_STATEMENTS:
        from difflib import SequenceMatcher  # The hook seldom needs it.

        middle = SequenceMatcher(None, a[head:i], b[head:j]).get_matching_blocks()
        runs[1:1] = [(head + x, head + y, size) for x, y, size in middle]
    i = j = 0
    for x, y, size in runs:
        if (i, j) != (x, y):
            yield False, list(chain(*old[i:x])), list(chain(*new[j:y]))
        i, j = x + size, y + size
        yield True, list(chain(*old[x:i])), list(chain(*new[y:j]))


def _common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items are equal at the start, and how many of the rest at the end."""
    head = _common(old, new)
    return head, _common(old[head:][::-1], new[head:][::-1])


def _common(old: Sequence[object], new: Sequence[object]) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )


def _lines(words: list[Word]) -> set[int]:
    """A string may have several lines, or be joined from pieces that reach to the next word."""
    lines = {line for _, line in words}
    for (text, line), (_, following) in zip(words, words[1:] + words[-1:], strict=True):
        if NEWLINE in text and len(text) > 1:
            lines.update(range(line, line + text.count(NEWLINE) + 1))
        if following > line + 1 and text.endswith(b'"'):
            lines.update(range(line, following))
    return lines


class _Proof:
    def __init__(self, index: int, file: FileChange, trust_moves: bool = True) -> None:
        self._index, self._edits, self._trust_moves = index, file.edits, trust_moves
        self._old = {edit.old + i: (edit, i) for edit in file.edits for i in range(edit.old_count)}
        self._new = {edit.new + i: (edit, i) for edit in file.edits for i in range(edit.new_count)}

    def compare(self, old: _Statements, new: _Statements, old_span: range, new_span: range) -> None:
        """Edited lines in the spans are carried if no difference touches them; each difference is counted."""
        blocks = list(_blocks(old, new))
        differences = [(a, b) for equal, a, b in blocks if not equal]
        pairs = [pair for equal, a, b in blocks if equal for pair in zip(a, b, strict=True)]
        origins = {line: old_line for (_, old_line), (_, line) in reversed(pairs)}
        old_differs = _lines([word for words, _ in differences for word in words])
        new_differs = _lines([word for _, words in differences for word in words])
        for line in old_span:
            if line in self._old and line not in old_differs:
                edit, offset = self._old[line]
                edit.survivors.add(offset)
        origin = None
        for line in new_span:
            origin = origins.get(line, origin)
            if line in self._new and line not in new_differs:
                edit, offset = self._new[line]
                if origin is not None and (line in origins or edit.old_count):
                    edit.sources.setdefault(offset, (self._index, origin))
                elif offset not in edit.sources:
                    edit.new_keys[offset] = b""
        for a, b in differences:
            self._count(a, b)

    def _count(self, old: list[Word], new: list[Word]) -> None:
        """Makes sure that some edited line counts for this difference."""
        deleted, added = self._edited(old, new)
        if any(edit.deletes(i) for edit, i in deleted) or any(edit.adds(i) for edit, i in added):
            return
        if self._trust_moves and any(edit.moved for edit, _ in deleted + added):
            return
        head, tail = _common_ends([text for text, _ in old], [text for text, _ in new])
        cores = (side[head : max(head + 1, len(side) - tail)] for side in (old, new))
        deleted_core, added_core = self._edited(*cores)
        deleted, added = deleted_core or deleted, added_core or added
        if not (deleted or added):
            deleted, added = self._edit_above(old, new)
        for edit, offset in deleted:
            edit.survivors.discard(offset)
            edit.old_keys[offset] = edit.old_keys[offset] or b" "
        for edit, offset in added:
            edit.altered.add(offset)
            edit.new_keys[offset] = edit.new_keys[offset] or b" "
            if len(added) <= REORDERED_LINES:  # A large block keeps its owners.
                edit.sources.pop(offset, None)

    def _edit_above(self, old: list[Word], new: list[Word]) -> tuple[_EditedLines, _EditedLines]:
        """Its first lines answer for lines that stayed but mean something else, as when a `/*` goes."""
        if self._trust_moves and any(each.moved for each in self._edits):
            return [], []
        _, line = (new or old)[0]
        starts = [edit.new if new else edit.old for edit in self._edits]
        edit = self._edits[max(0, bisect_right(starts, line) - 1)]
        return [(edit, 0)] if edit.old_count else [], [(edit, 0)] if edit.new_count else []

    def _edited(self, old: list[Word], new: list[Word]) -> tuple[_EditedLines, _EditedLines]:
        return (
            [self._old[line] for line in _lines(old) if line in self._old],
            [self._new[line] for line in _lines(new) if line in self._new],
        )
