"""scikit-learn's trees as the plain data of `model.parts.Trees`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.tree import BaseDecisionTree

from jitpredict.learning.bagging import BaggedTrees
from jitpredict.scoring.model.checked_data import encode

Unscale = Callable[[np.ndarray], np.ndarray]
"""From the scale that trees were grown on back to the features' own. It must keep their order."""


def trees_data(
    kind: str,
    trees: Sequence[BaseDecisionTree],
    columns: Sequence[np.ndarray],
    weight: float,
    unscale: Unscale = np.asarray,
) -> dict[str, Any]:
    """`columns`: for each tree, the model's features that it reads."""
    feature, skip, threshold, value, sizes = [], [], [], [], []
    for estimator, read in zip(trees, columns, strict=True):
        tree = estimator.tree_
        left, right = tree.children_left, tree.children_right
        order, stack = [], [0]
        while stack:
            order.append(node := stack.pop())
            if left[node] >= 0:
                stack += (right[node], left[node])
        place, splits = np.argsort(order), left[order] >= 0
        feature += np.where(splits, read[np.maximum(tree.feature[order], 0)], 0).tolist()
        skip += np.where(splits, place[right[order]] - np.arange(len(order)), 0).tolist()
        threshold += _rounded_down(np.where(splits, unscale(tree.threshold[order]), 0)).tolist()
        value += tree.value[order, 0, -1].tolist()
        sizes.append(len(order))
    packed = {"feature": encode("H", feature), "skip": encode("H", skip)}
    packed |= {"threshold": encode("f", threshold), "value": encode("f", value)}
    return {"type": kind, "weight": weight, "sizes": sizes, **packed}


def _rounded_down(thresholds: np.ndarray) -> np.ndarray:
    """Features are single precision, so this sends each of them the same way as the exact threshold does."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def bagged_data(forest: BaggedTrees, weight: float, unscale: Unscale = np.asarray) -> dict[str, Any]:
    return trees_data("bagged", forest.estimators_, forest.estimators_features_, weight, unscale)
