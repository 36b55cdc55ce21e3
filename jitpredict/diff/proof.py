"""Checking against whole files' tokens what the comparison of lines takes for unchanged, or for layout."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from jitpredict.diff.code import SourceFile
from jitpredict.diff.edits import Edit
from jitpredict.diff.equivalences import RULES, Word, statements
from jitpredict.diff.languages import DECLARED_BY_TYPE, PYTHON
from jitpredict.diff.moves import REORDERED_LINES
from jitpredict.diff.tokens import lexer_of, tokenize

_Statements = list[list[Word]]
_MOST_STATEMENTS = 10_000
"""More than this between the first difference and the last are not aligned: all count as changed."""


def prove_edits(index: int, file: SourceFile) -> None:
    """Lines that only lay out the same tokens are carried. Other differences count, unless lines moved."""
    proof = _Proof(index, file)
    for old, new in _regions(file):
        proof.compare(_read(file, file.old.lines, old), _read(file, file.new.lines, new), old, new)


def _read(file: SourceFile, lines: list[bytes], span: range) -> _Statements:
    text = b"\n".join(lines[span.start : span.stop])
    return statements(file.language, tokenize(file.path, text + b"\n", span.start))


def _regions(file: SourceFile) -> list[tuple[range, range]]:
    """The old and new lines to compare. What lies between is the same text, read from the same state."""
    old, new, lexer = file.old.lines, file.new.lines, lexer_of(file.path)
    whole = [(range(len(old)), range(len(new)))]
    if not lexer or not (file.language in RULES["indentation"] or file.language in PYTHON):
        return whole
    regions = []
    start = new_start = done = 0
    gaps = zip([None, *file.edits], [*file.edits, None], strict=True)
    for above, below in gaps:
        first = above.old + above.old_count if above else 0
        shift = above.new + above.new_count - first if above else 0
        between = range(first + 2, below.old if below else len(old))
        stop = next((at for at in between if _starts_afresh(old, at, file.language)), None)
        if stop is None:
            if not below:
                regions.append((range(start, len(old)), range(new_start, len(new))))
            continue
        spans = [new[new_start : stop + shift], old[done:stop]] if above else []
        if above:
            regions.append((range(start, stop + 1), range(new_start, stop + shift + 1)))
            done = stop
        if below:
            start = next(at for at in reversed(between) if _starts_afresh(old, at, file.language))
            spans.append(old[done:start])
            new_start, done = start + shift, start
        if not all(lexer.closes_all(b"\n".join(lines) + b"\n") for lines in spans):
            return whole
    return regions


def _starts_afresh(lines: list[bytes], at: int, language: str) -> bool:
    """Whether a statement begins here, if no comment or literal is open."""
    if lines[at - 1].strip():
        return False
    line = lines[at].lstrip()
    if language in PYTHON:
        return line.startswith((b"def ", b"class ", b"@"))
    is_import = line.startswith((b"import", b"us", b"#"))
    return lines[at - 2].rstrip().endswith((b";", b"}")) and line[:1] not in b"([`+-" and not is_import


def prove_moves(files: dict[int, SourceFile]) -> None:
    """Definitions that are on both sides, in whichever file, are taken out. The rest must be equal."""
    sides = [
        [_definitions(file, (file.new if new else file.old).lines) for file in files.values()]
        for new in (False, True)
    ]
    old, new = (Counter(key for _, defined in side for key, _ in defined) for side in sides)
    rests = []
    for side in sides:
        shared = old & new
        for found, defined in side:
            gone: set[int] = set()
            for key, lines in defined:
                if shared[key] > 0 and lines.start not in gone:
                    shared[key] -= 1
                    gone.update(lines)
            rests.append([each for each in found if not gone.issuperset(line for _, line in each)])
    for at, (index, file) in enumerate(files.items()):
        _Proof(index, file, trust_moves=False).compare(rests[at], rests[len(files) + at], range(0), range(0))


def _definitions(file: SourceFile, lines: list[bytes]) -> tuple[_Statements, list[tuple[object, range]]]:
    """A file's statements, and each definition that is free to move, with a key to know it by."""
    from jitpredict.diff.functions import definitions  # Few commits get this far.

    found = _read(file, lines, range(len(lines)))
    by_line: dict[int, list[bytes]] = {}
    for text, line in chain.from_iterable(found):
        by_line.setdefault(line, []).append(text)
    defined = definitions(file.path, b"\n".join(lines))
    names = Counter((each.scope, each.name) for each in defined)
    free: list[tuple[object, range]] = []
    function_end = 0
    for each in defined:
        # Of two with one name the later wins, unless they are overloads.
        alone = names[each.scope, each.name] == 1 or file.language in DECLARED_BY_TYPE
        if alone and each.lines.start >= function_end:
            free.append(
                ((each.scope, *(text for at in each.lines for text in by_line.get(at, ()))), each.lines)
            )
        function_end = function_end if each.is_class else max(function_end, each.lines.stop)
    return found, free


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
    return {line + n for text, line in words for n in range(text.strip().count(10) + 1)}


class _Proof:
    def __init__(self, index: int, file: SourceFile, trust_moves: bool = True) -> None:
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
