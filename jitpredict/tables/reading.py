"""From a file to a `Table`: a data set that is ready to learn from."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from jitpredict.errors import JitError
from jitpredict.history.feature_names import KAMEI, NAMES
from jitpredict.tables import names
from jitpredict.tables.columns import choose_features, effort, fill_gaps, find_label, read_defects
from jitpredict.tables.dates import read_dates
from jitpredict.tables.formats import read_cells
from jitpredict.tables.names import listed, shown
from jitpredict.tables.numbers import Numbers

_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|average|mean):?", re.IGNORECASE)
_MINED = {"commit", "date", "author", *KAMEI, "code_la", "buggy", "found_at"}

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Table:
    """One row per commit or file. Every array is in the order of the rows of `features`."""

    features: pd.DataFrame
    """Finite floats. The 14 commit metrics carry their usual names, whatever the file calls them."""
    defects: np.ndarray
    label_column: str
    dates: np.ndarray | None = None
    """Seconds since 1970."""
    effort: np.ndarray | None = None
    """Lines to review: changed lines of a commit, or the length of a file."""
    names: np.ndarray | None = None
    native: bool = False
    """Written by `jitpredict mine`, so its metrics are on the scale of a live commit's."""
    notes: tuple[str, ...] = ()
    found: np.ndarray | None = None
    """In a native table, when each label became known; NaN for a clean row."""

    @property
    def labels(self) -> np.ndarray:
        return (self.defects > 0).astype(np.int64)

    def describe(self) -> str:
        """What was used, and what was left out and why."""
        labels = self.labels
        return "\n".join(
            [
                f"{len(labels):,} rows, {labels.sum():,} defective ({labels.mean():.1%}); "
                f"label: {shown(self.label_column)}",
                f"Features ({self.features.shape[1]}): {listed(self.features.columns)}",
                *self.notes,
            ]
        )


def read_table(path: Source, label: str | None = None) -> Table:
    """Reads a CSV, TSV, ARFF or Parquet file, or a DataFrame. By default the `label` column is found."""
    try:
        return _table(read_cells(path if isinstance(path, pd.DataFrame) else Path(path)), label)
    except JitError as error:
        name = "data" if isinstance(path, pd.DataFrame) else names.printable(os.fspath(path))
        raise JitError(f"{name}: {error}") from error


def _table(cells: pd.DataFrame, wanted: str | None) -> Table:
    notes = []
    while len(cells) > 1 and _ends_in_summary(cells):
        notes.append(f"Line {cells.index[-1]} left out: a summary row")
        cells = cells.iloc[:-1]
    cells = _as_mined(cells)
    numbers = Numbers(cells)
    label = find_label(cells, numbers, wanted)
    native = label == "buggy" and _MINED.issubset(cells.columns)
    if native and (added := [name for name in cells if name not in _MINED and name not in NAMES]):
        notes.append(f"Left out (not written by `mine`): {listed(added)}")
        cells = cells.drop(columns=added)
    counts = read_defects(cells[label], numbers)
    labelled = ~np.isnan(counts)
    defects = counts[labelled].astype(np.int64)
    cells = cells[labelled]
    numbers = Numbers(cells)

    columns = [name for name in cells if name != label]
    metrics = names.metric_names(columns)
    trusted = set(NAMES if native else metrics)
    features, left_out = choose_features(columns, numbers, defects > 0, trusted)
    if features.empty:
        raise JitError(f"no column beside the label {shown(label)} holds a numeric metric; add some")

    if renamed := [f"{old} as {new}" for old, new in metrics.items() if old != new and old in features]:
        notes.append(f"Read {listed(renamed)}")
    dates, date_notes = _dates(cells, numbers)
    notes += date_notes + _left_out_notes(left_out)
    if not labelled.all():
        notes.append(f"Rows left out for having no label: {np.count_nonzero(~labelled):,}")
    if (gaps := features.isna().sum()).any():
        notes.append(f"Gaps filled with a median: {gaps.sum():,}, in {listed(gaps.index[gaps > 0])}")
    features = fill_gaps(features.rename(columns=metrics), dates)
    features = features[sorted(features, key=NAMES.index if native else names.feature_order)]
    row_names = _row_names(cells, left_out)
    found = _found_dates(cells) if native else None
    return Table(features, defects, label, dates, effort(features), row_names, native, tuple(notes), found)


def _ends_in_summary(cells: pd.DataFrame) -> bool:
    """A row with a caption such as "Total", or with no caption and the sums of several columns."""
    last = cells.iloc[-1].dropna()
    if _SUMMARY.fullmatch(str(last.iloc[0])):
        return True
    if cells.columns[0] in last.index or len(cells) < 3:
        return False
    columns = list(map(Numbers(cells).column, last.index))
    return len(columns) > 2 and all(
        values is not None and np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-3) for values in columns
    )


def _as_mined(cells: pd.DataFrame) -> pd.DataFrame:
    """With the names that `mine` wrote, if a spreadsheet has only respelt them."""
    own = {names.key(name): name for name in (*_MINED, *NAMES)}
    renamed = cells.rename(columns=lambda name: own.get(names.key(name), name))
    return renamed if _MINED.issubset(renamed.columns) and renamed.columns.is_unique else cells


def _found_dates(cells: pd.DataFrame) -> np.ndarray:
    found, dated = np.full(len(cells), np.nan), cells["found_at"].notna().to_numpy()
    if dated.any():
        found[dated] = read_dates(cells["found_at"][dated], Numbers(cells[dated]))
    return found


def _dates(cells: pd.DataFrame, numbers: Numbers) -> tuple[np.ndarray | None, list[str]]:
    notes = []
    for name in names.matching(cells.columns, names.DATES):
        empty = cells.index[cells[name].isna()]
        if empty.empty:
            return read_dates(cells[name], numbers), [f"Rows are dated by {shown(name)}"]
        notes.append(f"No dates: {shown(name)} is empty on line {empty[0]}")
    return None, notes


def _left_out_notes(left_out: dict[str, str]) -> list[str]:
    return [
        f"Left out ({reason}): {listed(name for name in left_out if left_out[name] == reason)}"
        for reason in sorted(set(left_out.values()))
    ]


def _row_names(cells: pd.DataFrame, left_out: dict[str, str]) -> np.ndarray | None:
    """A column that tells most rows apart: a path or hash if there is one, a running number at worst."""
    unused = [name for name, reason in left_out.items() if reason in ("identifier", "text")]
    unused.sort(key=lambda name: name.startswith("unnamed "))
    candidates = names.matching(unused, names.ROW_NAMES) + unused
    best = next((name for name in candidates if cells[name].nunique() * 2 > len(cells)), None)
    if best is None:
        return None
    return cells[best].astype("string").fillna("").map(names.printable).to_numpy(object)
