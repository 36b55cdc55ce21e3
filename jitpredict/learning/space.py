"""The parameters that a harmony search may choose, and their ranges."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

Harmony = dict[str, Any]

# Trees x rows a tree x columns a split, which the time of a fit follows: this much takes about a second.
_WORK = 1_000_000

BAGGING_PARAMETERS = (
    "n_estimators",
    "max_samples",
    "bag_features",
    "bootstrap",
    "bootstrap_features",
    "oob_score",
)


@dataclass(frozen=True)
class Choice:
    """One of some values (None, bool, int, float or str), listed so that neighbours are alike."""

    values: tuple[Any, ...]

    def draw(self, rng: np.random.Generator) -> Any:
        return self.values[rng.integers(len(self.values))]

    def adjust(self, value: Any, rng: np.random.Generator, fw: float, fw_steps: int) -> Any:
        """Another value, at most `fw_steps` places away."""
        if value not in self.values or len(self.values) == 1:
            return self.draw(rng)
        at = self.values.index(value)
        near = self.values[max(0, at - fw_steps) : at] + self.values[at + 1 : at + 1 + fw_steps]
        return near[rng.integers(len(near))]


@dataclass(frozen=True)
class Interval:
    """A real number. A `skew` above 1 spends more of the search near `low`."""

    low: float
    high: float
    skew: float = 1.0

    def _at(self, position: float) -> float:
        return round(self.low + (self.high - self.low) * min(max(position, 0.0), 1.0) ** self.skew, 6)

    def draw(self, rng: np.random.Generator) -> float:
        return self._at(rng.random())

    def adjust(self, value: float, rng: np.random.Generator, fw: float, fw_steps: int) -> float:
        """A value at most the share `fw` of the range away."""
        position = max(0.0, (value - self.low) / (self.high - self.low)) ** (1 / self.skew)
        return self._at(position + rng.uniform(-fw, fw))


Dimension = Choice | Interval


def steps(low: int, high: int, step: int = 1, *, unlimited: bool = False) -> Choice:
    """Whole numbers from `low` to `high`, then None if there may be no limit."""
    return Choice((*range(low, high + 1, step), *([None] if unlimited else [])))


@dataclass(frozen=True)
class Space:
    """Dimensions by parameter name. `prefix` reaches into a pipeline, as in "model__"."""

    dimensions: Mapping[str, Dimension]
    prefix: str = ""

    def narrowed(self, **dimensions: Dimension | None) -> Self:
        """This space with some dimensions replaced. One given as None keeps the estimator's own value."""
        merged = {**self.dimensions, **dimensions}
        return replace(self, dimensions={name: kept for name, kept in merged.items() if kept is not None})

    def repair(self, harmony: Harmony) -> Harmony:
        """The nearest harmony that is valid."""
        return harmony

    def effective(self, harmony: Harmony) -> Harmony:
        """The part of a harmony that shapes predictions. Harmonies equal in it are evaluated once."""
        return harmony

    def parameters(self, harmony: Harmony) -> Harmony:
        """A harmony as arguments to `set_params`."""
        return {self.prefix + name: value for name, value in harmony.items()}


@dataclass(frozen=True)
class TreeSpace(Space):
    """Parameters of `BaggedTrees`. `max_work` bounds trees x `max_samples` x columns tried at a split."""

    max_work: float | None = None

    def repair(self, harmony: Harmony) -> Harmony:
        fixed = dict(harmony)
        if fixed.get("oob_score") and not fixed.get("bootstrap", True):
            fixed["oob_score"] = False
        if fixed.get("max_leaf_nodes") == 1:
            fixed["max_leaf_nodes"] = 2
        if isinstance(fixed.get("max_features"), int) and isinstance(fixed.get("bag_features"), int):
            fixed["max_features"] = min(fixed["max_features"], fixed["bag_features"])
        if isinstance(fixed.get("class_weight"), float):
            fixed["class_weight"] = min(max(fixed["class_weight"], 0.01), 0.99)
        if isinstance(fixed.get("max_samples"), float):
            fixed["max_samples"] = min(max(fixed["max_samples"], 0.01), self._affordable_share(fixed))
        return fixed

    def _affordable_share(self, harmony: Harmony) -> float:
        trees, columns = harmony.get("n_estimators"), harmony.get("max_features")
        if self.max_work is None or trees is None or not isinstance(columns, int):
            return 1.0
        # A random split needs no sorting, but growing and pruning a tree cost as much as two columns do.
        effort = max(2.0, columns * (0.3 if harmony.get("splitter") == "random" else 1.0))
        return min(1.0, round(self.max_work / (trees * effort), 6))

    def effective(self, harmony: Harmony) -> Harmony:
        kept = {name: value for name, value in harmony.items() if name != "oob_score"}
        if "min_samples_split" in kept and "min_samples_leaf" in kept:
            kept["min_samples_split"] = max(kept["min_samples_split"], 2 * kept["min_samples_leaf"])
        return kept


def table2(n_features: int) -> TreeSpace:
    """All 17 parameters, with the ranges and steps of the paper's Table 2."""
    flag = Choice((False, True))
    return TreeSpace(
        {
            "criterion": Choice(("gini", "entropy")),
            "splitter": Choice(("best", "random")),
            "max_depth": steps(5, 50, 5, unlimited=True),
            "min_samples_split": steps(2, 10),
            "min_samples_leaf": steps(1, 10),
            "min_weight_fraction_leaf": Interval(0.0, 0.5),
            "max_features": steps(1, n_features),
            "max_leaf_nodes": steps(10, 100, 10, unlimited=True),
            "min_impurity_decrease": Interval(0.0, 1.0),
            "class_weight": Interval(0.0, 1.0),
            "ccp_alpha": Interval(0.0001, 0.001),
            "n_estimators": steps(10, 100, 5),
            "max_samples": Interval(0.0, 1.0),
            "bag_features": steps(1, n_features),
            "bootstrap": flag,
            "bootstrap_features": flag,
            "oob_score": flag,
        }
    )


def default_space(n_features: int, n_rows: int) -> TreeSpace:
    """Table 2 without `min_impurity_decrease`, which stops nearly every tree from splitting.

    Large leaves do the same, so small ones are drawn more often. The time of one fit is bounded whatever
    the size of the table, by giving each tree fewer rows.
    """
    space = table2(n_features).narrowed(
        min_impurity_decrease=None, min_weight_fraction_leaf=Interval(0.0, 0.5, skew=6)
    )
    return replace(space, max_work=_WORK / n_rows)


def forest_harmonies(n_features: int, buggy_share: float) -> list[Harmony]:
    """Starting points for a search: random forests with classes weighted equally, the cheapest first."""
    root = max(1, round(n_features**0.5))
    narrow = max(1, root // 2)
    forest = {
        "criterion": "entropy",
        "splitter": "best",
        "max_depth": None,
        "min_samples_split": 2,
        "min_samples_leaf": 5,
        "min_weight_fraction_leaf": 0.0,
        "max_features": root,
        "max_leaf_nodes": None,
        "min_impurity_decrease": 0.0,
        "class_weight": round(1 - float(buggy_share), 6),
        "ccp_alpha": 0.0001,
        "n_estimators": 100,
        "max_samples": 1.0,
        "bag_features": n_features,
        "bootstrap": True,
        "bootstrap_features": False,
        "oob_score": False,
    }
    wide = {"max_features": min(n_features, 2 * root), "max_samples": 0.3, "min_samples_leaf": 3}
    subspace = {"bag_features": max(root, n_features * 2 // 3), "bootstrap": False, "max_samples": 0.4}
    return [
        forest | {"n_estimators": 50, "max_features": narrow},
        forest,
        forest | wide,
        forest | subspace | {"criterion": "gini", "min_samples_leaf": 3, "ccp_alpha": 0.0003},
        forest | {"criterion": "gini", "max_features": narrow, "min_samples_leaf": 2},
    ]
