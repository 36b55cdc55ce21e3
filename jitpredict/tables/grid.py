"""Cells as a DataFrame of bounded size. Text is trimmed, and every spelling of a gap is a missing value."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables.names import printable

LIMITS = {"bytes": 500_000_000, "columns": 5_000, "cells": 50_000_000}
_GAPS = r"? - -- . na n/a n.a. nan null none <na> \n #n/a #div/0! #value! #num! #ref!"
_MISSING = {"", "\N{EN DASH}", "\N{EM DASH}", *_GAPS.split()}


def check_size(amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise JitError(f"the table is past the limit of {LIMITS[unit]:,} {unit}; keep fewer rows or columns")


def of_rows(header: list[str], rows: Iterable[tuple[int, list[str]]]) -> pd.DataFrame:
    """`rows` gives each row with its line number, which becomes the index."""
    width, cells = len(header), {}
    check_size(width, "columns")
    for line, row in rows:
        cells[line] = tuple(map(_trimmed, row if len(row) == width else _fitted(row, header, line)))
        check_size(len(cells) * width, "cells")
    return pd.DataFrame(list(cells.values()), list(cells), _unique(header), dtype=object)


def _fitted(row: list[str], header: list[str], line: int) -> list[str]:
    """Only empty cells may be gained or lost: otherwise values may have slid into the wrong columns."""
    if "".join(row[len(header) :] + header[len(row) :]).strip():
        raise JitError(
            f"line {line} has {len(row)} cells where the header has {len(header)}; "
            "complete the row, and put quotes around any value that holds the separator"
        )
    return (row + [""] * len(header))[: len(header)]


def of_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Numbers stay numbers, and all else becomes text. Rows are numbered from 1."""
    frame = frame.set_axis(_unique(map(str, frame.columns)), axis=1).set_axis(range(1, len(frame) + 1))
    for name in frame.select_dtypes(exclude=["integer", "floating", "bool"]):
        frame[name] = frame[name].astype(object).map(lambda cell: _trimmed(str(cell)), na_action="ignore")
    return frame


@lru_cache(maxsize=1 << 14)  # Equal cells then share one string, which saves most of the memory.
def _trimmed(cell: str) -> str | None:
    text = cell.strip()
    return None if text.lower() in _MISSING else text


def _unique(names: Iterable[str]) -> list[str]:
    taken: Counter[str] = Counter()
    for position, name in enumerate(names, 1):
        name = printable(name) or f"unnamed {position}"
        while taken[name]:
            taken[name] += 1
            name = f"{name} ({taken[name]})"
        taken[name] += 1
    return list(taken)
