"""The cells of a file or a DataFrame. A file's format is told from its content."""

import csv
from pathlib import Path

import pandas as pd

from jitpredict.errors import JitError, missing_library
from jitpredict.tables.arff import is_arff, read_arff
from jitpredict.tables.delimited import read_delimited
from jitpredict.tables.grid import check_size, of_frame
from jitpredict.tables.names import printable


def read_cells(source: Path | pd.DataFrame) -> pd.DataFrame:
    """Without the rows and the unnamed columns that hold nothing."""
    try:
        cells = _read_frame(source) if isinstance(source, pd.DataFrame) else _read_file(source)
    except OSError as error:
        raise JitError(f"cannot be read ({error.strerror}); check the path") from error
    except csv.Error as error:
        raise _damaged(error) from error
    unused = [name for name in cells if name.startswith("unnamed ") and cells[name].isna().all()]
    cells = cells.drop(columns=unused).dropna(how="all")
    if cells.empty:
        raise JitError("the table has no rows; it needs a header and one row per commit or file")
    return cells


def _read_frame(frame: pd.DataFrame) -> pd.DataFrame:
    check_size(frame.shape[1], "columns")
    check_size(frame.size, "cells")
    return of_frame(frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True))


def _read_file(path: Path) -> pd.DataFrame:
    if path.exists() and not path.is_file():
        raise JitError("this is not a regular file; name a CSV, TSV, ARFF or Parquet file")
    check_size(path.stat().st_size, "bytes")
    with path.open(encoding="utf-8-sig", errors="replace") as text:
        head = text.read(1_000_000)
        if head.startswith("PAR1"):
            return _read_parquet(path)
        if "\0" in head.partition("\n")[0]:
            raise JitError("this is neither UTF-8 text nor Parquet; unpack it, or save it as 'CSV UTF-8'")
        text.seek(0)
        return read_arff(text) if is_arff(head) else read_delimited(text, head)


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise JitError(missing_library("pyarrow")) from None
    try:
        with parquet.ParquetFile(path) as source:
            about = source.metadata
            check_size(about.num_columns, "columns")
            check_size(about.num_rows * about.num_columns, "cells")
            check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), "bytes")
            frame = source.read().replace_schema_metadata().to_pandas(integer_object_nulls=True)
    except (ArrowException, OSError, ValueError) as error:
        raise _damaged(error) from error
    return of_frame(frame.rename(columns=lambda name: "" if name.startswith("__index_level_") else name))


def _damaged(error: Exception) -> JitError:
    return JitError(f"the table is damaged ({printable(str(error))}); export it again")
