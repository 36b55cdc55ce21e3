"""Tables of strings, such as translations. Each is one statement, which an edit would have read whole."""

import re

from jitpredict.change.change import FileChange
from jitpredict.source.lexer import lexer_of

_ROWS = rb'(?:\s*+""\s*+(?:=>|:)\s*+"",)++\s*+'
_MARGIN, _FEWEST = 8, 20
"""Lines: those that stay beside an edit or an end of the file, and the fewest that are worth folding."""


def with_rows_folded(file: FileChange, old_span: range, new_span: range) -> tuple[list[bytes], list[bytes]]:
    """Both sides' lines, with one row in place of each run of unchanged rows in these spans.

    That row is like no other, so nothing can pass from one side of it to the other unseen.
    """
    old, new, lexer = file.old.production_lines, file.new.production_lines, lexer_of(file.language)
    if not lexer or len(old_span) < 5 * _FEWEST:
        return old, new
    old, new = [*old], [*new]
    done, new_done = old_span.start, new_span.start
    firsts = [(0, 0), *((edit.old + edit.old_count, edit.new + edit.new_count) for edit in file.edits)]
    ends = [*(edit.old for edit in file.edits), len(old)]
    for (first, new_first), end in zip(firsts, ends, strict=True):
        start, stop = max(first, old_span.start) + _MARGIN, min(end, old_span.stop) - _MARGIN
        if stop - start < _FEWEST:
            continue
        rows, shift = b"\n".join(old[start:stop]), new_first - first
        is_likely = 2 * (rows.count(b"',") + rows.count(b'",')) > stop - start
        is_unchanged = old[start:stop] == new[start + shift : stop + shift]
        if not (is_likely and is_unchanged and re.fullmatch(_ROWS, lexer.outline(rows))):
            continue
        parts = old[done:start], new[new_done : start + shift], old[start:stop]
        if any(lexer.closed_lines(lines) != len(lines) for lines in parts):
            break
        folded = [b'"\0%d":"",' % start] + [b""] * (stop - start - 1)
        old[start:stop] = new[start + shift : stop + shift] = folded
        done, new_done = stop, stop + shift
    return old, new
