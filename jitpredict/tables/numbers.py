"""Columns as numbers, in the spellings of programs and of spreadsheets in any locale."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from jitpredict.errors import JitError
from jitpredict.tables.names import shown_cell

# The words that data sets use for yes and no, or for a faulty and a clean row.
_YES = "true t yes y wahr vrai verdadero buggy bug defective defect faulty fp"
_NO = "false f no n falsch faux falso clean nonbuggy non-buggy nondefective non-defective non-faulty nfp"
FLAGS = dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)

_PLAIN = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity)", re.I | re.ASCII)
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_WITH_UNIT = re.compile(r"[-+0-9.,]+( ?[A-Za-z]+)")
# These three are keyed by the decimal mark.
_GROUP_MARK = {".": ",", ",": "."}
_FRACTION = {mark: re.compile(rf"[-+]?[0-9]*[{mark}][0-9]+([eE][-+]?[0-9]+|%)?") for mark in _GROUP_MARK}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}([{group}][0-9]{{2,3}})*[{group}][0-9]{{3}}([{mark}][0-9]*)?")
    for mark, group in _GROUP_MARK.items()
}
_DECORATIONS = [
    (re.compile(r'^="(.*)"$'), r"\1"),
    (re.compile("^'"), ""),
    (re.compile("[ '\u2019](?=[0-9]{3}|%)"), ""),
    (re.compile("\u2212"), "-"),
    (re.compile(r"^\(([0-9.,]+)\)$"), r"-\1"),
]


class Numbers:
    """Reads the columns of one table. Whether 1,234 is near one or a thousand depends on its neighbours."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self._cells = cells

    def column(self, name: str) -> np.ndarray | None:
        """Floats with NaN for the gaps, or None for a column of text."""
        cells = self._cells[name]
        values = cells.to_numpy(float, na_value=np.nan) if is_numeric_dtype(cells) else self._parsed(cells)
        unread = cells.index[cells.notna() & np.isnan(values)]
        if unread.empty:
            return np.where(np.isinf(values), np.nan, values)
        if len(unread) * 2 >= cells.count():
            return None
        raise JitError(f"{shown_cell(cells, unread[0])} is not a number; correct it or leave the cell empty")

    def _parsed(self, cells: pd.Series) -> np.ndarray:
        if _is_plain(cells.dropna().tolist()):
            with suppress(ValueError):
                return cells.to_numpy(float, na_value=np.nan)
        texts = _distinct(cells)
        bare = dict(zip(texts, _bare(texts), strict=True))
        mark = self._decimal_mark(cells, bare)
        return cells.map({text: _number(bare[text], mark) for text in texts}).to_numpy(float)

    def _decimal_mark(self, cells: pd.Series, bare: dict[str, str]) -> str:
        marks = _evident_marks(bare.values())
        unsure = [text for text in bare if _EITHER.fullmatch(bare[text])]
        if len(marks) != 1 and unsure:
            # Three decimals on every value are a program's; beside whole numbers a point may group.
            by_program = len(unsure) == len(bare) and "," not in "".join(unsure)
            marks = self._table_marks or ({"."} if by_program else set())
            if len(marks) != 1:
                raise JitError(
                    f"{shown_cell(cells, cells.isin(unsure).idxmax())} could hold a decimal mark or a "
                    "thousands separator; save the table without thousands separators, "
                    "or with another number of decimals"
                )
        return "," if "," in marks else "."

    @cached_property
    def _table_marks(self) -> set[str]:
        columns = (cells for _, cells in self._cells.items() if not is_numeric_dtype(cells))
        return {mark for cells in columns for mark in _evident_marks(_bare(_distinct(cells)))}


def _is_plain(texts: list[str]) -> bool:
    """Whether NumPy would read them rightly: there is nothing but digits, and no point could group them."""
    if not re.fullmatch(r"[-+0-9.eE]*", "".join(texts)):
        return False
    pointed = [text for text in texts if "." in text]
    return not pointed or not all(map(_EITHER.fullmatch, pointed))


def _distinct(cells: pd.Series) -> list[str]:
    return list(dict.fromkeys(cells.dropna().tolist()))


def _number(text: str, mark: str) -> float:
    if _GROUPED[mark].fullmatch(text):
        text = text.replace(_GROUP_MARK[mark], "")
    if _PLAIN.fullmatch(digits := text.removesuffix("%").replace(mark, ".")):
        return float(digits) / (100 if text.endswith("%") else 1)
    return FLAGS.get(text.lower(), np.nan)


def _bare(texts: list[str]) -> list[str]:
    """Without typography, a unit that every cell repeats, and the marks that force a cell to text."""
    texts = [normalize("NFKC", text) for text in texts]
    for pattern, replacement in _DECORATIONS:
        texts = [pattern.sub(replacement, text) if pattern.search(text) else text for text in texts]
    units = {match[1] if match else "" for match in map(_WITH_UNIT.fullmatch, texts)}
    unit = units.pop() if len(units) == 1 else ""
    return [text.removesuffix(unit) for text in texts]


def _evident_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some value proves, as 0,5 and 1.234.567 prove the comma."""
    telling = [text for text in texts if not _EITHER.fullmatch(text)]
    forms = [*_FRACTION.items(), *_GROUPED.items()]
    return {mark for mark, form in forms if any(map(form.fullmatch, telling))}
