"""Rows of text gathered into a frame, a batch at a time so that memory stays near the file's size."""

from collections.abc import Iterable
from itertools import islice

import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables.limits import check_size

_BATCH_CELLS = 500_000


def gather(header: list[str], rows: Iterable[tuple[int, list[str]]]) -> pd.DataFrame:
    """`rows` gives each row with its line number."""
    width = len(header)
    check_size(width, "columns")
    fitted = ((line, _fit(row, header, line)) for line, row in rows)
    batches, count = [], 0
    while batch := dict(islice(fitted, _BATCH_CELLS // width)):
        count += len(batch)
        check_size(count * width, "cells")
        batches.append(pd.DataFrame(list(batch.values()), index=list(batch), dtype="string[pyarrow]"))
    return pd.concat(batches).set_axis(header, axis=1) if batches else pd.DataFrame(columns=header)


def _fit(row: list[str], header: list[str], line: int) -> list[str]:
    width = len(header)
    if len(row) == width:
        return row
    # Only empty cells may be gained or lost: otherwise values may have slid into the wrong columns.
    if any(cell.strip() for cell in row[width:] + header[len(row) :]):
        raise JitError(
            f"line {line} has {len(row)} cells where the header has {width}; "
            "complete the row, and put quotes around any value that holds the separator"
        )
    return row[:width] + [""] * (width - len(row))
