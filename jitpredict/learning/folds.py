"""The ways of splitting a table into rows to learn from and rows to test on."""

from itertools import pairwise

import numpy as np
from sklearn.model_selection import StratifiedKFold

from jitpredict.errors import JitError
from jitpredict.learning.race import Fold
from jitpredict.tables import Table

_FOLDS, _PERIODS, _INNER_FOLDS = 10, 5, 3


def outer_folds(table: Table, protocol: str, seed: int) -> list[Fold]:
    """The folds whose figures are reported. `paper` and `nested` share theirs."""
    labels = table.labels
    if (rarer := np.bincount(labels, minlength=2).min()) < _FOLDS:
        raise JitError(
            f"evaluation needs at least {_FOLDS} defective and {_FOLDS} clean rows, "
            f"but one kind has {rarer}; add rows, or check --label"
        )
    if protocol != "time":
        return _stratified(labels, _FOLDS, seed)
    if table.dates is None:
        raise JitError("--protocol time needs a date column, which this table lacks; use --protocol nested")
    if folds := _periods(labels, table.dates, _PERIODS):
        return folds
    raise JitError(
        "no later period has both defective and clean rows, with some of each before; use --protocol nested"
    )


def inner_folds(table: Table, train: np.ndarray, protocol: str, seed: int) -> list[Fold]:
    """Folds for tuning within the training rows, as positions among them."""
    labels = table.labels[train]
    if protocol == "time" and table.dates is not None:
        folds = _periods(labels, table.dates[train], _INNER_FOLDS)
        if folds:
            return folds
    return _stratified(labels, _INNER_FOLDS, seed)


def _stratified(labels: np.ndarray, count: int, seed: int) -> list[Fold]:
    return list(StratifiedKFold(count, shuffle=True, random_state=seed).split(labels, labels))


def _periods(labels: np.ndarray, dates: np.ndarray, count: int) -> list[Fold]:
    """The later half in equal periods, each with all strictly earlier rows to learn from."""
    starts = np.quantile(dates, np.linspace(0.5, 1, count, endpoint=False))
    folds = [
        (np.flatnonzero(dates < start), np.flatnonzero((dates >= start) & (dates < end)))
        for start, end in pairwise([*starts, np.inf])
    ]
    return [
        (train, test)
        for train, test in folds
        if np.bincount(labels[train], minlength=2).min() >= _INNER_FOLDS and len(set(labels[test])) == 2
    ]
