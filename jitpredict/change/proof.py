"""Checking against whole files' tokens what the comparison of lines takes for unchanged, or for layout."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.equivalences import Word, statements
from jitpredict.change.moves import REORDERED_LINES
from jitpredict.change.string_tables import with_rows_folded
from jitpredict.source.functions import Definition
from jitpredict.source.lexer import lexer_of, tokenize
from jitpredict.source.source import Source
from jitpredict.source.traits import Trait

_Statements = list[list[Word]]
# Two lines, of which the second begins a statement if no comment or literal is open. Imports stay together.
_PYTHON_STATEMENT = (
    rb".*+(?<!\\)\n\s*+(?:def \w+\(|class \w+[(:]|@|return\b|raise |(?:try|elif|except|with)\b.*:)"
)
_AFTER_A_STATEMENT = rb"(?!\s*+(?:import|us|[/*]))(?:.*;|\})\s*?\n\s*+(?![(\[`+/-]|import|else)"
_TRIES, _LONGEST_SEARCH = 4, 2000
_SURE_GAP = 10
"""In a formatter's run, git pairs lines that only look alike, so it takes this many to part two regions."""
_MOST_STATEMENTS = 10_000
"""More than this between the first difference and the last are not aligned: all count as changed."""


def prove(files: dict[int, FileChange], doubts: dict[int, list[Edit]], in_run: bool) -> None:
    """`doubts`: the edits of each file that may be layout. In a formatter's run, any other may be too."""
    moved = {index: file for index, file in files.items() if any(edit.moved for edit in file.edits)}
    for index, file in files.items():
        checked = file.edits if in_run and file.patch.old_blob and file.patch.blob else doubts[index]
        if checked:
            prove_edits(index, file, checked, in_run)
        if checked is not file.edits and index not in moved and not file.changes_code():
            prove_edits(index, file, file.edits, in_run)
    if moved and not any(file.changes_code() for file in files.values()):
        prove_moves(moved, in_run)


def prove_edits(index: int, file: FileChange, edits: list[Edit], in_run: bool = False) -> None:
    """Lines that only lay out the same tokens are carried. Other differences count, unless lines moved."""
    if _only_edits_comments(file):
        return
    proof = _Proof(index, file)
    starts = [edit.old for edit in edits]
    for old, new in _regions(file, _SURE_GAP if in_run and len(edits) > 1 else 0):
        if bisect_left(starts, old.start) < bisect_right(starts, old.stop):
            before, after = with_rows_folded(file, old, new)
            proof.compare(_read(file, before, old, in_run), _read(file, after, new, in_run), old, new)


def _only_edits_comments(file: FileChange) -> bool:
    """Whether all edited lines are whole comments between tokens. A long table then need not be read."""
    lexer, done = lexer_of(file.language), 0
    if not lexer or any(any(edit.old_keys) or any(edit.new_keys) for edit in file.edits):
        return False
    if _has_tags(file):
        return False
    for edit in file.edits:
        above, done = file.old.production_lines[done : edit.old], edit.old + edit.old_count
        sides = (
            file.old.production_lines[edit.old : done],
            file.new.production_lines[edit.new : edit.new + edit.new_count],
        )
        if any(lexer.closed_lines(lines) != len(lines) for lines in (above, *sides)):
            return False
        if any(b"".join(lines[-1:]).rstrip().endswith(b"\\") for lines in (above, *sides)):
            return False
        if any(tokenize(file.language, b"\n".join([*lines, b""])) for lines in sides):
            return False
    return True


def _has_tags(file: FileChange) -> bool:
    """Only the whole of such a file tells its text from its code."""
    return file.old.has_markup or file.new.has_markup


def _read(file: FileChange, lines: list[bytes], span: range, in_run: bool) -> _Statements:
    text = b"\n".join(lines[span.start : span.stop])
    return statements(file.language, tokenize(file.language, text + b"\n", span.start), in_run)


def _regions(file: FileChange, gap: int) -> list[tuple[range, range]]:
    """The old and new lines to compare. What lies between is the same text, read from the same state.

    Edits with fewer than `gap` lines between them stay in one region.
    """
    old, new, lexer = file.old.production_lines, file.new.production_lines, lexer_of(file.language)
    if (
        not lexer
        or _has_tags(file)
        or not (Trait.FREE_INDENTATION in file.language.traits or file.language.family == "python")
    ):
        return [(range(len(old)), range(len(new)))]
    fresh = re.compile(_PYTHON_STATEMENT if file.language.family == "python" else _AFTER_A_STATEMENT).match

    def starts(lines: Iterable[int]) -> Iterator[int]:
        return (at for at in lines if fresh(b"%b\n%b" % (old[at - 1], old[at])))

    def is_closed(lines: list[bytes]) -> bool:
        return lexer.closed_lines(lines) == len(lines)

    regions: list[tuple[range, range]] = []
    start = new_start = 0
    for above, below in zip([None, *file.edits], [*file.edits, None], strict=True):
        first = above.old + above.old_count if above else 0
        end = min(below.old, len(old)) if below else len(old)
        stop = shift = 0
        if above and below and end - first < gap:
            continue
        if above:
            shift = above.new + above.new_count - first
            for stop in islice(starts(range(first + 1, end)), _TRIES):
                if is_closed(old[start:stop]) and is_closed(new[new_start : stop + shift]):
                    break
            else:
                if below and end - start < _LONGEST_SEARCH:
                    continue
                return [*regions, (range(start, len(old)), range(new_start, len(new)))]
            regions.append((range(start, stop + 1), range(new_start, stop + shift + 1)))
        for start in starts(range(end - 1, stop, -1)) if below else ():
            if start <= end and (end := stop + lexer.closed_lines(old[stop:start])) == start:
                break
        else:
            start = stop
        new_start = start + shift
    return regions


def prove_moves(files: dict[int, FileChange], in_run: bool) -> None:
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
    left = shared.copy(), shared
    gone: list[set[int]] = [set() for _ in free]
    for at, defined in enumerate(free):
        for each, key in zip(defined, keys[at], strict=True):
            if left[at >= half][key] > 0:
                left[at >= half][key] -= 1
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
        if alone and each.lines.start >= function_end and lexer and lexer.closed_lines(own) == len(own):
            free.append(each)
        function_end = function_end if each.is_class else max(function_end, each.lines.stop)
    return free


def _blocks(old: _Statements, new: _Statements) -> Iterator[tuple[bool, list[Word], list[Word]]]:
    """Runs of statements, each with whether it is equal on the two sides."""
    a, b = ([tuple([text for text, _ in each]) for each in side] for side in (old, new))
    head = _common(a, b)
    tail = _common(a[head:][::-1], b[head:][::-1])
    i, j = len(a) - tail, len(b) - tail
    runs = [(0, 0, head), (i, j, tail)]
    if head + 1 < min(i, j) and max(i, j) - head < _MOST_STATEMENTS:
        from difflib import SequenceMatcher

        middle = SequenceMatcher(None, a[head:i], b[head:j]).get_matching_blocks()
        runs[1:1] = [(head + x, head + y, size) for x, y, size in middle]
    i = j = 0
    for x, y, size in runs:
        if (i, j) != (x, y):
            yield False, list(chain(*old[i:x])), list(chain(*new[j:y]))
        i, j = x + size, y + size
        yield True, list(chain(*old[x:i])), list(chain(*new[y:j]))


def _common(old: Sequence[object], new: Sequence[object]) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )


def _lines(words: list[Word]) -> set[int]:
    """A string may have several lines, or be joined from pieces that reach to the next word."""
    lines = {line for _, line in words}
    for (text, line), (_, following) in zip(words, words[1:] + words[-1:], strict=True):
        if len(text) > 1 and (following > line + 1 or 10 in text):
            lines.update(range(line, max(line + text.count(10) + 1, following * text.endswith(b'"'))))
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
        old_differs, new_differs = (
            _lines([w for each in differences for w in each[side]]) for side in (0, 1)
        )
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
        deleted, added = self._edited(old, new)
        if any(edit.deletes(i) for edit, i in deleted) or any(edit.adds(i) for edit, i in added):
            return
        if self._trust_moves and any(edit.moved for edit, _ in deleted + added):
            return
        a, b = ([text for text, _ in side] for side in (old, new))
        head = _common(a, b)
        tail = _common(a[head:][::-1], b[head:][::-1])
        narrow = self._edited(*(side[head : max(head + 1, len(side) - tail)] for side in (old, new)))
        deleted, added = narrow[0] or deleted, narrow[1] or added
        if not (deleted or added):  # Lines that stayed mean something else, as when a comment's marks go.
            starts = [edit.new if new else edit.old for edit in self._edits]
            edit = self._edits[max(0, bisect_right(starts, (new or old)[0][1]) - 1)]
            if self._trust_moves and any(each.moved for each in self._edits):
                return
            deleted, added = [(edit, 0)][: edit.old_count], [(edit, 0)][: edit.new_count]
        for edit, offset in deleted:
            edit.survivors.discard(offset)
            edit.old_keys[offset] = edit.old_keys[offset] or b" "
        for edit, offset in added:
            edit.altered.add(offset)
            edit.new_keys[offset] = edit.new_keys[offset] or b" "
            if len(added) <= REORDERED_LINES:  # A large block keeps its owners.
                edit.sources.pop(offset, None)

    def _edited(
        self, old: list[Word], new: list[Word]
    ) -> tuple[list[tuple[Edit, int]], list[tuple[Edit, int]]]:
        return (
            [self._old[line] for line in _lines(old) if line in self._old],
            [self._new[line] for line in _lines(new) if line in self._new],
        )
