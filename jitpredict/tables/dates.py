"""A column of dates as seconds since 1970. A time without a zone is taken as UTC."""

import re
import warnings

import numpy as np
import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables.names import shown
from jitpredict.tables.numbers import Numbers

_DAY_AND_MONTH = r"^([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{4}|[0-9]{2})\b"
_SPREADSHEET_1970 = 25_569
_DAY = 86_400


def read_dates(text: pd.Series, numbers: Numbers) -> np.ndarray:
    """`text` is a column of the table that `numbers` reads, and has no empty cell."""
    if text.str.fullmatch(r"(19|20)[0-9]{2}[01][0-9][0-3][0-9]([0-9]{6})?").all():
        return _parsed(text, text.str.replace(r"^(.{8})(.+)", r"\1T\2", regex=True))
    if (values := numbers.column(str(text.name))) is not None:
        return _counted(values)
    return _parsed(text, _year_first(text))


def _counted(values: np.ndarray) -> np.ndarray:
    """A spreadsheet's days, or seconds, or their thousandths, millionths or billionths."""
    typical = np.median(values)
    if 20_000 < typical < 80_000:
        return np.round((values - _SPREADSHEET_1970) * _DAY)
    return values / 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], typical)


def _year_first(text: pd.Series) -> pd.Series:
    """Decides once for the whole column whether 03/04 is in March or in April."""
    if not text.str.match(_DAY_AND_MONTH[1:]).any():
        return text
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    month_first = (second > 12).any()
    day_first = (first > 12).any() or (not month_first and (parts[1] == ".").all())
    if day_first == month_first and (first != second).any():
        line = parts.index[first != second][0]
        raise JitError(
            f"line {line}: '{shown(text[line])}' in column {shown(str(text.name))} could be day/month or "
            "month/day; write the dates as YYYY-MM-DD"
        )

    def reordered(date: re.Match[str]) -> str:
        day, month = (date[1], date[3]) if day_first else (date[3], date[1])
        century = "" if len(date[4]) == 4 else "19" if date[4] >= "70" else "20"
        return f"{century}{date[4]}-{month:0>2}-{day:0>2}"

    return text.map(lambda cell: re.sub(_DAY_AND_MONTH, reordered, cell))


def _parsed(original: pd.Series, text: pd.Series) -> np.ndarray:
    dates = pd.to_datetime(text, utc=True, errors="coerce", format="ISO8601")
    if dates.isna().any():
        with warnings.catch_warnings(action="ignore"):  # Unknown zone names; the cell is reported below.
            dates = pd.to_datetime(text, utc=True, errors="coerce", format="mixed")
    if dates.isna().any():
        line = dates.index[dates.isna()][0]
        raise JitError(
            f"line {line}: '{shown(original[line])}' in column {shown(str(original.name))} is not a date; "
            "write it as YYYY-MM-DD"
        )
    return (dates.dt.as_unit("s").dt.tz_localize(None).to_numpy().astype(np.int64)).astype(float)
