"""Columns of text as numbers, in the spellings of programs and of spreadsheets in any locale."""

from functools import cached_property

import numpy as np
import pandas as pd

from jitpredict.errors import JitError
from jitpredict.features.flags import FLAGS
from jitpredict.tables.names import shown

_PLAIN = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
_EITHER = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_GROUPED = r"[-+]?[1-9][0-9]{0,2}(G[0-9]{2,3})*G[0-9]{3}(D[0-9]*)?"
_DECORATIONS = [
    (r'^="(.*)"$', r"\1"),
    ("^'", ""),
    ("[ '\u2019]([0-9]{3}|%)", r"\1"),
    ("\u2212", "-"),
    (r"^\(([0-9.,]+)\)$", r"-\1"),
]
_GROUP_MARK = {".": ",", ",": "."}


class Numbers:
    """Reads the columns of one table. Whether 1,234 is near one or a thousand depends on its neighbours."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self._cells = cells

    def column(self, name: str) -> np.ndarray | None:
        """Floats with NaN for the gaps, or None for a column of text."""
        text = self._cells[name]
        values = _plain(text)
        filled = (text != "").to_numpy(bool)
        if np.isnan(values[filled]).any() or text.str.fullmatch(_EITHER).any():
            values = self._spelled(name)
        unread = filled & np.isnan(values)
        if unread.any() and unread.sum() * 2 >= filled.sum():
            return None
        if unread.any():
            line = text.index[unread][0]
            raise JitError(
                f"line {line}: '{shown(text[line])}' in column {shown(name)} is not a number; "
                "correct it or leave the cell empty"
            )
        return np.where(np.isinf(values), np.nan, values)

    def _spelled(self, name: str) -> np.ndarray:
        text = _bare(self._cells[name])
        mark = self._decimal_mark(name, text)
        grouped = text.str.fullmatch(_grouped(mark))
        text = text.mask(grouped, text.str.replace(_GROUP_MARK[mark], "", regex=False))
        percent = text.str.endswith("%").to_numpy(bool)
        values = _plain(text.str.removesuffix("%").str.replace(mark, ".", regex=False))
        lower = text.str.lower()
        values[lower.str.fullmatch(r"[-+]?inf(inity)?").to_numpy(bool)] = np.inf
        flags = lower.map(FLAGS).to_numpy(float, na_value=np.nan)
        return np.where(np.isnan(flags), values / np.where(percent, 100, 1), flags)

    def _decimal_mark(self, name: str, text: pd.Series) -> str:
        marks = _evident_marks(text)
        unsure = text[text.str.fullmatch(_EITHER)]
        if len(marks) != 1 and len(unsure):
            marks = self._table_marks
            # Points with three decimals on every value are a program's; beside whole numbers they may group.
            if not marks and len(unsure) == (text != "").sum() and "," not in "".join(unsure):
                return "."
            if len(marks) != 1:
                raise JitError(
                    f"line {unsure.index[0]}: '{unsure.iloc[0]}' in column {shown(name)} could hold "
                    "a decimal mark or a thousands separator; save the table without thousands separators, "
                    "or with another number of decimals"
                )
        return "," if "," in marks else "."

    @cached_property
    def _table_marks(self) -> set[str]:
        return {mark for name in self._cells for mark in _evident_marks(_bare(self._cells[name]))}


def _plain(text: pd.Series) -> np.ndarray:
    return text.where(text.str.fullmatch(_PLAIN)).astype("float64[pyarrow]").to_numpy(float, True, np.nan)


def _bare(text: pd.Series) -> pd.Series:
    """Without typography, a unit that every cell repeats, and the marks that force a cell to text."""
    if not text.str.fullmatch("[ -~]*").all():
        text = text.str.normalize("NFKC")
    for pattern, replacement in _DECORATIONS:
        text = text.str.replace(pattern, replacement, regex=True)
    filled = text[text != ""]
    if len(filled) and filled.str.fullmatch(r"[-+0-9.,]+ ?[A-Za-z]+").all():
        unit = filled.iloc[0].lstrip("-+0123456789.,")
        if filled.str.endswith(unit).all():
            return text.str.removesuffix(unit)
    return text


def _grouped(mark: str) -> str:
    return _GROUPED.replace("G", f"[{_GROUP_MARK[mark]}]").replace("D", f"[{mark}]")


def _evident_marks(text: pd.Series) -> set[str]:
    """The decimal marks that some value proves, as 0,5 and 1.234.567 prove the comma."""
    telling = text[~text.str.fullmatch(_EITHER)]
    # The outer brackets make pandas 2 anchor both alternatives.
    return {
        mark
        for mark in _GROUP_MARK
        if telling.str.fullmatch(rf"([-+]?[0-9]*[{mark}][0-9]+([eE][-+]?[0-9]+|%)?|{_grouped(mark)})").any()
    }
