"""CSV and its relatives: find the separator and the header, skip what is not a row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables.grid import of_rows

# The comma comes last so that it loses ties: in a file with another separator it is a decimal mark.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 100
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")

# A noncharacter, read as a last line: it ends up inside a cell only if a quote was never closed.
_END = "\uffff"

Rows = Iterator[tuple[int, list[str]]]


def read_delimited(text: Iterable[str], head: str) -> pd.DataFrame:
    """`head` is the start of `text`."""
    sample = re.sub(r'"[^"]*"', "quoted", head).split("\n")[:_SAMPLE_ROWS]
    separator = max(_SEPARATORS, key=lambda each: _fitness(sample, each))
    if not any(_fitness(sample, separator)):
        separator = " "
    rows = _rows(text, separator)
    start = list(islice(rows, _SAMPLE_ROWS))
    # NumPy writes the header as a comment, so a comment as wide as the data is kept for now.
    start = [(line, row) for line, row in start if not _is_comment(row) or len(row) == len(start[-1][1])]
    at = _header_position([row for _, row in start])
    header = start[at][1]
    body = (
        (line, row) for line, row in chain(start[at + 1 :], rows) if row != header and not _is_comment(row)
    )
    below = [row for _, row in start[at + 1 :]]
    # R writes no heading above its row names.
    if below and header[-1] and all(len(row) == len(header) + 1 and row[-1].strip() for row in below):
        return of_rows(["", *header], body)
    return of_rows(header, body)


def _fitness(sample: list[str], separator: str) -> tuple[int, int]:
    """How many lines the separator cuts into the same number of cells, and that number."""
    widths = Counter(line.count(separator) + 1 for line in sample)
    return max(((lines, width) for width, lines in widths.items() if width > 1), default=(0, 0))


def _rows(text: Iterable[str], separator: str) -> Rows:
    """Rows with at least two values: blank lines, titles and footnotes have fewer."""
    reader = csv.reader(chain(text, [_END]), delimiter=separator, skipinitialspace=True)
    first_line = 1
    for row in reader:
        if row and row[-1].endswith(_END) and row != [_END]:
            raise JitError(f"line {first_line} opens a quote that is never closed; close it")
        if len(row) - row.count("") > 1:
            yield first_line, row
        first_line = reader.line_num + 1


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ")


def _header_position(rows: list[list[str]]) -> int:
    """The fullest row of words above the numbers. Titles are shorter, and units come later."""
    if not rows:
        raise JitError("no table found; it needs a header, and cells separated by commas, semicolons or tabs")
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    full = max(map(len, filled)) / 2
    candidates = []
    for position, cells in enumerate(filled):
        if len(cells) > full:
            if not all(re.search(r"[^\W\d]|[_#%]", cell) and not _NUMBER.fullmatch(cell) for cell in cells):
                break
            candidates.append(position)
    if not candidates:
        raise JitError("the first row holds values, not column names; add a header that names the columns")
    # A header may leave one cell empty, above the row numbers, where a data row of words has none.
    fullest = max(len(filled[position]) for position in candidates)
    return next(
        at for at in candidates if len(filled[at]) >= (fullest if rows[at][0].strip() else fullest - 1)
    )
