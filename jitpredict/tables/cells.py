"""Any supported file as a grid of trimmed text, indexed by line number. A missing value is ''."""

import csv
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from jitpredict.errors import JitError
from jitpredict.tables.arff import is_arff, read_arff
from jitpredict.tables.delimited import read_delimited
from jitpredict.tables.limits import check_size
from jitpredict.tables.names import printable

_MISSING = [
    "?",
    "-",
    "--",
    "\u2013",
    "\u2014",
    ".",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "<na>",
    "\\n",
]
_SPREADSHEET_ERRORS = ["#n/a", "#div/0!", "#value!", "#num!", "#ref!"]


def read_cells(source: Path | pd.DataFrame) -> pd.DataFrame:
    """Columns get unique, printable names; rows and columns that hold no data are gone."""
    try:
        cells = _of_frame(source) if isinstance(source, pd.DataFrame) else _read(source)
    except (OSError, csv.Error, pa.ArrowException, UnicodeError) as error:
        # PyArrow reports some damage as an OSError, without an error number.
        if isinstance(error, OSError) and error.errno:
            raise JitError(f"cannot be read ({error.strerror}); check the path") from error
        raise JitError(f"the table is damaged ({printable(str(error))}); export it again") from error
    cells.columns = _unique([printable(str(name)) for name in cells.columns])
    cells = cells.apply(trimmed)
    filled = cells != ""
    unused = [name for name in cells if name.startswith("unnamed ") and not filled[name].any()]
    cells = cells[filled.any(axis=1)].drop(columns=unused)
    if cells.empty:
        raise JitError("the table has no rows; it needs a header and one row per commit or file")
    return cells


def _of_frame(frame: pd.DataFrame) -> pd.DataFrame:
    check_size(frame.shape[1], "columns")
    check_size(frame.size, "cells")
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    return frame.astype("string").fillna("").set_axis(range(1, len(frame) + 1))


def _read(path: Path) -> pd.DataFrame:
    if path.exists() and not path.is_file():
        raise JitError("this is not a regular file; name a CSV, TSV, ARFF or Parquet file")
    check_size(path.stat().st_size, "bytes")
    with path.open("rb") as binary:
        start = binary.readline(4096)
    if start.startswith(b"PAR1"):
        return _read_parquet(path)
    if b"\0" in start:
        raise JitError("this is neither UTF-8 text nor Parquet; unpack it, or save it as 'CSV UTF-8'")
    with path.open(encoding="utf-8-sig", errors="replace") as text:
        head = text.read(1_000_000)
        text.seek(0)
        return read_arff(text) if is_arff(head) else read_delimited(text, head)


def _read_parquet(path: Path) -> pd.DataFrame:
    with pq.ParquetFile(path) as source:
        about = source.metadata
        check_size(about.num_columns, "columns")
        check_size(about.num_rows * about.num_columns, "cells")
        check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), "bytes")
        table = source.read()
    flat = [i for i, field in enumerate(table.schema) if _has_text_form(field.type)]
    names = [re.sub(r"^__index_level_\d+__$", "", table.column_names[i]) for i in flat]
    cells = pa.table([table[i].cast(pa.string()).fill_null("") for i in flat], names=names).to_pandas()
    return cells.set_axis(range(1, len(cells) + 1))


def _has_text_form(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind))


def _unique(names: list[str]) -> list[str]:
    taken: Counter[str] = Counter()
    for position, name in enumerate(names, 1):
        name = name or f"unnamed {position}"
        while taken[name]:
            taken[name] += 1
            name = f"{name} ({taken[name]})"
        taken[name] += 1
    return list(taken)


def trimmed(column: pd.Series) -> pd.Series:
    text = column.astype("string[pyarrow]").str.strip()
    return text.mask(text.str.lower().isin(_MISSING + _SPREADSHEET_ERRORS), "")
