"""Which column is the label and what it counts, and which columns a classifier may learn from."""

import numpy as np
import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables.names import (
    SIZES,
    is_date,
    is_identifier,
    is_label,
    is_negated,
    key,
    listed,
    matching,
    may_be_label,
    shown,
    tells_outcome,
)
from jitpredict.tables.numbers import Numbers

_BEYOND_CHANCE = 1e-4

_SHORTEST_COUNTER = 20
_LARGEST = 1e30
"""Trees work in single precision."""
_SECONDS_1990, _SECONDS_2050 = 631_152_000, 2_524_608_000


def find_label(cells: pd.DataFrame, numbers: Numbers, wanted: str | None) -> str:
    columns = list(cells.columns)
    if wanted is not None:
        found = [wanted] if wanted in columns else [name for name in columns if key(name) == key(wanted)]
        if len(found) != 1:
            raise JitError(f"no column is named '{shown(wanted)}'; give --label one of: {listed(columns)}")
        return found[0]
    found = [name for name in columns if is_label(name)]
    # `bug (2)` is a second column headed `bug`.
    found += [name for name in columns if name.removesuffix(" (2)") in found and name not in found]
    found = found or [name for name in columns if may_be_label(name) and numbers.column(name) is not None]
    if not found:
        raise JitError(f"no column looks like the label; name it with --label, one of: {listed(columns)}")
    if len(found) == 1:
        return found[0]
    counts = {name: values for name in found if (values := numbers.column(name)) is not None}
    if len({(values > 0).tobytes() for values in counts.values()}) != 1:
        raise JitError(f"several columns could be the label ({listed(found)}); choose one with --label")
    # They agree on which rows are defective, and a count says more than a flag.
    return max(counts, key=lambda name: np.nansum(counts[name]))


def read_defects(cells: pd.Series, numbers: Numbers) -> np.ndarray:
    """The defects of each row; NaN where the row has no label."""
    name = str(cells.name)
    values = numbers.column(name)
    known = np.array([]) if values is None else np.unique(values[~np.isnan(values)])
    if is_negated(name) and len(known) <= 2:
        raise JitError(f"column {shown(name)} seems to mark the clean rows; invert it, and call it `bug`")
    if values is not None and known.tolist() == [-1, 1]:
        return np.maximum(values, 0)
    if values is None or not _are_counts(known):
        held = listed(map(str, cells.dropna().unique()[:5])) or "nothing"
        raise JitError(
            f"column {shown(name)} holds {held}, where a label "
            "is 0/1, yes/no, true/false or a count of defects from 0; recode it, or name another with --label"
        )
    if len(known) == 1:
        raise JitError(
            f"column {shown(name)} marks every labelled row as {'defective' if known[0] else 'clean'}; "
            "learning needs both kinds, so add rows of the other or name another label with --label"
        )
    return values


def _are_counts(known: np.ndarray) -> bool:
    """Whether these sorted values could count defects. Several must start at 0, or they are codes."""
    if not len(known) or (len(known) > 1 and known[0] > 0):
        return False
    return bool(((known >= 0) & (known < 2**31) & (known == np.round(known))).all())


def _gives_label_away(values: np.ndarray, labels: np.ndarray) -> bool:
    """Whether all clean rows hold one value, or none, while too many defective rows for chance differ."""
    clean = values[labels == 0]
    if not len(clean):
        return False
    differs = ~np.isnan(values) if np.isnan(clean[0]) else values != clean[0]
    count = int(differs.sum())
    if not count or differs[labels == 0].any():
        return False
    drawn = np.arange(count)
    chance_that_all_are_buggy = np.prod((labels.sum() - drawn) / (len(labels) - drawn))
    return bool(chance_that_all_are_buggy < _BEYOND_CHANCE)


def choose_features(
    columns: list[str], numbers: Numbers, labels: np.ndarray, trusted: set[str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The features, and the reason for each column that is not one. `trusted` columns are known metrics."""
    features, left_out = {}, {}
    for name in columns:
        found = _feature(name, numbers, labels, name in trusted)
        if isinstance(found, str):
            left_out[name] = found
        elif np.nanmax(np.abs(found)) > _LARGEST:
            raise JitError(f"{shown(name)} holds a number beyond {_LARGEST:g}; correct or rescale it")
        else:
            features[name] = found
    return pd.DataFrame(features), left_out


def _feature(name: str, numbers: Numbers, labels: np.ndarray, trusted: bool) -> np.ndarray | str:
    """The column's values, or why it is left out."""
    if not trusted and (reason := _reason_by_name(name)):
        return reason
    values = numbers.column(name)
    if values is None:
        return "text"
    if np.isnan(values).all():
        return "empty"
    if trusted:
        return values
    if _gives_label_away(values, labels):
        return "gives the label away"
    if len(values) >= _SHORTEST_COUNTER and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return "identifier"
    if np.nanmin(values) > _SECONDS_1990 and np.nanmax(values) < _SECONDS_2050:
        return "date"
    return values


def _reason_by_name(name: str) -> str | None:
    if tells_outcome(name):
        return "gives the label away"
    if is_identifier(name):
        return "identifier"
    return "date" if is_date(name) else None


def fill_gaps(features: pd.DataFrame, dates: np.ndarray | None) -> pd.DataFrame:
    """Each gap takes its column's median: of the earlier rows only, when rows have dates."""
    gappy = features.loc[:, features.isna().any()]
    if dates is None:
        return features.fillna(gappy.median())
    so_far = gappy.iloc[np.argsort(dates, kind="stable")].expanding().median()
    return features.fillna(so_far).fillna(0)


def effort(features: pd.DataFrame) -> np.ndarray | None:
    """Lines to review in each row."""
    if {"la", "ld"} <= set(features):
        changed = features["la"] + features["ld"]
        if {"lt", "nf"} <= set(features) and (changed % 1 != 0).any():
            # Kamei et al. divide LA and LD by the files' total length, unless it is 0, and LT by NF.
            total = features["lt"] * features["nf"]
            changed = (changed * total.where(total > 0, 1)).round()
        return changed.to_numpy()
    sizes = matching(features.columns, SIZES)
    return features[sizes[0]].to_numpy() if sizes else None
