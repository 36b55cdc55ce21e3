"""Which columns a classifier may learn from."""

import numpy as np
import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables import names
from jitpredict.tables.label import gives_label_away
from jitpredict.tables.numbers import Numbers

_SHORTEST_COUNTER = 20
_LARGEST = 1e30
"""Trees work in single precision."""
_SECONDS_1990, _SECONDS_2050 = 631_152_000, 2_524_608_000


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
            raise JitError(f"{names.shown(name)} holds a number beyond {_LARGEST:g}; correct or rescale it")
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
    if gives_label_away(values, labels):
        return "gives the label away"
    if len(values) >= _SHORTEST_COUNTER and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return "identifier"
    if np.nanmin(values) > _SECONDS_1990 and np.nanmax(values) < _SECONDS_2050:
        return "date"
    return values


def _reason_by_name(name: str) -> str | None:
    if names.tells_outcome(name):
        return "gives the label away"
    if names.is_identifier(name):
        return "identifier"
    return "date" if names.is_date(name) else None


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
    sizes = names.matching(features.columns, names.SIZES)
    return features[sizes[0]].to_numpy() if sizes else None
