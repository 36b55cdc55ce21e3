"""Which column is the label, what it counts, and which other columns give it away."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from jitpredict.errors import JitError
from jitpredict.tables.names import is_label, is_negated, key, listed, may_be_label, shown
from jitpredict.tables.numbers import Numbers

_BEYOND_CHANCE = 1e-4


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
    whole = ((known >= 0) & (known < 2**31) & (known == np.round(known))).all()
    if values is None or not len(known) or not whole or (len(known) > 1 and known[0] > 0):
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


def gives_label_away(values: np.ndarray, labels: np.ndarray) -> bool:
    """Whether all clean rows hold one value, or none, while too many defective rows for chance differ."""
    clean = values[labels == 0]
    if not len(clean):
        return False
    differs = ~np.isnan(values) if np.isnan(clean[0]) else values != clean[0]
    count = int(differs.sum())
    if not count or differs[labels == 0].any():
        return False
    return bool(hypergeom.pmf(count, len(labels), labels.sum(), count) < _BEYOND_CHANCE)
