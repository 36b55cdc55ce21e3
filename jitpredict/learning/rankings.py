"""How good a ranking of commits, or a set of probabilities, is. What the labels leave undefined is NaN.

Tied scores count as if put in random order, so no figure depends on the order of the rows.
"""

import math

import numpy as np

from jitpredict.learning.measures import auc

_SIZE_GROUPS, _CALIBRATION_BINS = 10, 10


def gain_curve(labels: np.ndarray, scores: np.ndarray, effort: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the riskiest down: the share of the effort spent, and of the buggy rows found."""
    _, group = np.unique(-scores, return_inverse=True)
    spent, found = (
        np.concatenate([[0], np.cumsum(np.bincount(group, values))]) for values in (effort, labels)
    )
    return spent / spent[-1], found / (found[-1] or math.nan)


def caught(labels: np.ndarray, scores: np.ndarray, share: float, effort: np.ndarray | None = None) -> float:
    """The share of buggy rows within this share of the rows, or of the effort."""
    return float(
        np.interp(share, *gain_curve(labels, scores, np.ones(len(labels)) if effort is None else effort))
    )


def average_precision(labels: np.ndarray, scores: np.ndarray) -> float:
    rows, recall = gain_curve(labels, scores, np.ones(len(labels)))
    return float(np.sum(np.diff(recall) * recall[1:] / rows[1:]) * labels.mean())


def popt(labels: np.ndarray, scores: np.ndarray, effort: np.ndarray) -> float:
    """The area under the effort curve, from 0 for the worst order to 1 for the best."""
    curves = (gain_curve(labels, order, effort) for order in (scores, labels / effort, -labels / effort))
    own, best, worst = (np.sum(np.diff(x) * (y[1:] + y[:-1])) for x, y in curves)
    return float((own - worst) / (best - worst)) if best > worst else math.nan


def auc_within_size(labels: np.ndarray, scores: np.ndarray, sizes: np.ndarray) -> float:
    """AUC over pairs in the same tenth by size, among rows that have one: what is known beyond size."""
    sized = sizes > 0
    if not sized.any():
        return math.nan
    edges = np.quantile(sizes[sized], np.linspace(0, 1, _SIZE_GROUPS, endpoint=False))
    groups = np.searchsorted(edges, sizes, "right")
    total = pairs = 0.0
    for group in np.unique(groups[sized]):
        inside = groups == group
        if count := labels[inside].sum() * (1 - labels[inside]).sum():
            total, pairs = total + count * auc(labels[inside], scores[inside]), pairs + count
    return total / pairs if pairs else math.nan


def calibration(labels: np.ndarray, risks: np.ndarray) -> list[tuple[int, float, float]]:
    """For each tenth of the scale that has rows: their number, mean risk, and share that was buggy."""
    bins = np.minimum((risks * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    groups = (bins == number for number in np.unique(bins))
    return [(int(rows.sum()), float(risks[rows].mean()), float(labels[rows].mean())) for rows in groups]


def calibration_error(labels: np.ndarray, risks: np.ndarray) -> float:
    return sum(count * abs(said - seen) for count, said, seen in calibration(labels, risks)) / len(labels)
