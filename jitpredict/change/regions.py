"""The lines of a file that must be read as tokens to prove its edits. Reading all would be slow."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from jitpredict.change.change import FileChange
from jitpredict.source.lexer import Lexer, lexer_of, tokenize
from jitpredict.source.traits import Trait

# Two lines, of which the second begins a statement if no comment or literal is open. Imports stay together.
_PYTHON_STATEMENT = (
    rb".*+(?<!\\)\n\s*+(?:def \w+\(|class \w+[(:]|@|return\b|raise |(?:try|elif|except|with)\b.*:)"
)
_AFTER_A_STATEMENT = rb"(?!\s*+(?:import|us|[/*]))(?:.*;|\})\s*?\n\s*+(?![(\[`+/-]|import|else)"
_TRIES, _LONGEST_SEARCH = 4, 2000
"""How many statements after an edit are tried as a region's end, and within how many lines."""
_ROWS_OF_STRINGS = rb'(?:\s*+""\s*+(?:=>|:)\s*+"",)++\s*+'
_SHORTEST_TABLE, _FEWEST_ROWS, _MARGIN = 100, 20, 8
"""Lines: of a region worth searching, of a run worth folding, and those that stay at each end of a run."""


def only_edits_comments(file: FileChange) -> bool:
    """Whether all edited lines are whole comments between tokens. A long table then need not be read."""
    if any(any(edit.old_keys) or any(edit.new_keys) for edit in file.edits):
        return False
    old, new, lexer = file.old.lines_for_cutting, file.new.lines_for_cutting, lexer_of(file.language)
    if not (old and new and lexer):
        return False
    done = 0
    for edit in file.edits:
        above, done = old[done : edit.old], edit.old + edit.old_count
        sides = old[edit.old : done], new[edit.new : edit.new + edit.new_count]
        if any(_goes_on(lexer, lines) for lines in (above, *sides)):
            return False
        if any(tokenize(file.language, b"\n".join([*lines, b""])) for lines in sides):
            return False
    return True


def _goes_on(lexer: Lexer, lines: list[bytes]) -> bool:
    return bool(lines) and (lines[-1].rstrip().endswith(b"\\") or not lexer.is_closed(lines))


def regions(file: FileChange, gap: int) -> Iterator[tuple[range, range]]:
    """The old and new lines to compare. What lies between is the same text, read from the same state.

    Edits with fewer than `gap` lines between them stay in one region.
    """
    old, new, lexer = file.old.lines_for_cutting, file.new.lines_for_cutting, lexer_of(file.language)
    has_known_statements = Trait.FREE_INDENTATION in file.language.traits or file.language.family == "python"
    if not (old and new and lexer and has_known_statements):
        yield range(len(file.old.production_lines)), range(len(file.new.production_lines))
        return
    (top, _), *runs = file.unchanged()
    start = new_start = _last_statement(file, old, lexer, top)
    for number, (lines, shift) in enumerate(runs, 1):
        is_bottom = number == len(runs)
        if len(lines) < gap and not is_bottom:
            continue
        for stop in islice(_likely_statements(file, old, lines[1:]), _TRIES):
            if lexer.is_closed(old[start:stop]) and lexer.is_closed(new[new_start : stop + shift]):
                yield range(start, stop + 1), range(new_start, stop + shift + 1)
                start = stop if is_bottom else _last_statement(file, old, lexer, range(stop, lines.stop))
                new_start = start + shift
                break
        else:
            if is_bottom or lines.stop - start >= _LONGEST_SEARCH:
                yield range(start, len(old)), range(new_start, len(new))
                return


def _likely_statements(file: FileChange, old: list[bytes], lines: Iterable[int]) -> Iterator[int]:
    """The old lines among these that begin a statement, unless a comment or literal is open."""
    begins = re.compile(_PYTHON_STATEMENT if file.language.family == "python" else _AFTER_A_STATEMENT).match
    return (at for at in lines if begins(b"%b\n%b" % (old[at - 1], old[at])))


def _last_statement(file: FileChange, old: list[bytes], lexer: Lexer, lines: range) -> int:
    """The last of these old lines that surely begins a statement, as the first does."""
    closed_up_to = lines.stop
    for at in _likely_statements(file, old, reversed(lines[1:])):
        if at <= closed_up_to:
            closed_up_to = lines.start + lexer.closed_lines(old[lines.start : at])
            if closed_up_to == at:
                return at
    return lines.start


def with_rows_folded(file: FileChange, old_span: range, new_span: range) -> tuple[list[bytes], list[bytes]]:
    """Both sides' lines. A table of strings is one statement, so each run of its unchanged rows becomes one.

    That row is like no other, so nothing can pass from one side of it to the other unseen.
    """
    old, new, lexer = file.old.production_lines, file.new.production_lines, lexer_of(file.language)
    if not lexer or len(old_span) < _SHORTEST_TABLE:
        return old, new
    old, new = [*old], [*new]
    done, new_done = old_span.start, new_span.start
    for lines, shift in file.unchanged():
        start, stop = max(lines.start, old_span.start) + _MARGIN, min(lines.stop, old_span.stop) - _MARGIN
        if stop - start < _FEWEST_ROWS:
            continue
        rows = old[start:stop]
        if rows != new[start + shift : stop + shift] or not _are_rows_of_strings(lexer, rows):
            continue
        if not all(map(lexer.is_closed, (old[done:start], new[new_done : start + shift], rows))):
            break
        folded = [b'"\0%d":"",' % start] + [b""] * (len(rows) - 1)
        old[start:stop] = new[start + shift : stop + shift] = folded
        done, new_done = stop, stop + shift
    return old, new


def _are_rows_of_strings(lexer: Lexer, lines: list[bytes]) -> bool:
    text = b"\n".join(lines)
    most_look_so = text.count(b"',") + text.count(b'",') > len(lines) / 2
    return most_look_so and bool(re.fullmatch(_ROWS_OF_STRINGS, lexer.outline(text)))
