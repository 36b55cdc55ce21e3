"""How good a set of predictions is. A measure that the labels leave undefined is NaN.

`labels` and `flagged` are 0/1 or boolean; a row is flagged when its score is at or above the cut-off.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def pd(labels: ArrayLike, flagged: ArrayLike) -> float:
    """Probability of detection (recall, TPR): the share of buggy rows that are flagged."""
    buggy = np.asarray(labels, dtype=bool)
    return _ratio(np.asarray(flagged, dtype=bool)[buggy].sum(), buggy.sum())


def pf(labels: ArrayLike, flagged: ArrayLike) -> float:
    """Probability of false alarm (1 - TNR): the share of clean rows that are flagged."""
    return pd(~np.asarray(labels, dtype=bool), flagged)


def _balance_of(detection: ArrayLike, false_alarm: ArrayLike) -> Floats:
    return 1 - np.sqrt((np.square(np.subtract(1, detection)) + np.square(false_alarm)) / 2)


def balance(labels: ArrayLike, flagged: ArrayLike) -> float:
    """One minus the scaled distance from the ideal point, PD 1 and PF 0."""
    return float(_balance_of(pd(labels, flagged), pf(labels, flagged)))


def gm(labels: ArrayLike, flagged: ArrayLike) -> float:
    """The geometric mean of TPR and TNR."""
    return math.sqrt(pd(labels, flagged) * (1 - pf(labels, flagged)))


def _by_class(labels: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    buggy, values = np.asarray(labels, dtype=bool), np.asarray(scores, dtype=float)
    return np.sort(values[buggy]), np.sort(values[~buggy])


def _chance_above(first: ArrayLike, second: ArrayLike) -> float:
    """The chance that a value of `first` exceeds one of `second`, a tie counting half."""
    values, others = np.asarray(first), np.sort(second)
    twice_below = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return _ratio(twice_below.sum(), 2 * len(values) * len(others))


def auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve."""
    return _chance_above(*_by_class(labels, scores))


def balance_curve(labels: ArrayLike, scores: ArrayLike, cutoffs: Floats) -> Floats:
    """The balance at each of the cut-offs."""
    buggy, clean = _by_class(labels, scores)
    if not len(buggy) or not len(clean):
        return np.full(len(cutoffs), np.nan)
    return _balance_of(*(1 - np.searchsorted(side, cutoffs) / len(side) for side in (buggy, clean)))


def best_cutoff(labels: ArrayLike, scores: ArrayLike) -> float:
    """The cut-off with the best balance, midway between two scores. The lowest score if none separates."""
    values = np.unique(np.asarray(scores, dtype=float))
    cutoffs = np.concatenate([values[:1], (values[:-1] + values[1:]) / 2])
    return float(cutoffs[np.argmax(balance_curve(labels, scores, cutoffs))])


class Inspection(NamedTuple):
    """What inspecting the flagged rows costs and finds."""

    ci: float  # share of all lines that are in flagged rows
    prd: float  # share of all defects that are in flagged rows
    cir: float  # effort saved against finding as many defects at random


def inspection(flagged: ArrayLike, effort: ArrayLike, defects: ArrayLike) -> Inspection:
    """CI, PrD and CIR, from the lines and the number of defects in each row."""
    chosen = np.asarray(flagged, dtype=bool)
    lines, found = np.asarray(effort, dtype=float), np.asarray(defects, dtype=float)
    ci, prd = _ratio(np.nansum(lines[chosen]), np.nansum(lines)), _ratio(found[chosen].sum(), found.sum())
    return Inspection(ci, prd, _ratio(prd - ci, prd))


def correlations(columns: ArrayLike) -> Floats:
    """Pearson's correlation of each pair of columns; 0 where one of them is constant."""
    values = np.asarray(columns, dtype=float)
    centred = values - values.mean(axis=0)
    unit = centred / np.where(np.ptp(values, axis=0) > 0, np.linalg.norm(centred, axis=0), np.inf)
    return unit.T @ unit


def cohens_d(first: ArrayLike, second: ArrayLike) -> float:
    """How far the mean of `first` lies above that of `second`, in pooled standard deviations."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    variance = _ratio(len(a) * a.var() + len(b) * b.var(), len(a) + len(b) - 2)
    return _ratio(a.mean() - b.mean(), math.sqrt(variance))


def cliffs_delta(first: ArrayLike, second: ArrayLike) -> float:
    """From -1 to 1: how much more often a value of `first` exceeds one of `second` than the reverse."""
    return 2 * _chance_above(first, second) - 1


def magnitude(delta: float) -> str:
    """The customary name for the size of a Cliff's delta."""
    sizes = ((0.474, "large"), (0.33, "medium"), (0.147, "small"))
    return next((name for least, name in sizes if abs(delta) >= least), "negligible")
