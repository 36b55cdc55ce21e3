"""A column of dates as seconds since 1970. A time without a zone is taken as UTC."""

import warnings
from functools import partial

import numpy as np
import pandas as pd

from jitpredict.day_and_month import year_first
from jitpredict.errors import JitError
from jitpredict.tables.names import shown_cell
from jitpredict.tables.numbers import Numbers

_SPREADSHEET_1970 = 25_569
_DAY = 86_400


def read_dates(cells: pd.Series, numbers: Numbers) -> np.ndarray:
    """`cells` is a column of the table that `numbers` reads, and has no gap."""
    values = numbers.column(str(cells.name))
    if values is None:
        return _parsed(cells, pd.Series(year_first(cells.to_dict(), partial(shown_cell, cells))))
    digits = pd.Series(values, cells.index).map("{:.0f}".format)
    if digits.str.fullmatch(r"(19|20)[0-9]{2}[01][0-9][0-3][0-9]([0-9]{6})?").all():
        return _parsed(cells, digits.str[:8] + "T" + digits.str[8:].str.zfill(6))
    # A spreadsheet's days, or seconds, or their thousandths, millionths or billionths.
    if 20_000 < (typical := np.median(values)) < 80_000:
        return np.round((values - _SPREADSHEET_1970) * _DAY)
    return values / 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], typical)


def _parsed(cells: pd.Series, text: pd.Series) -> np.ndarray:
    for layout in ("ISO8601", "mixed"):
        with warnings.catch_warnings(action="ignore"):  # Unknown zone names; the cell is reported below.
            dates = pd.to_datetime(text, utc=True, errors="coerce", format=layout)
        if dates.notna().all():
            return dates.dt.as_unit("s").astype(np.int64).to_numpy(float)
    raise JitError(f"{shown_cell(cells, dates.isna().idxmax())} is not a date; write it as YYYY-MM-DD")
