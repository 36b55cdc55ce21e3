"""Time to reach the paper's balance, against pyHarmonySearch over scikit-learn's BaggingClassifier.

    pip install pyHarmonySearch
    python -m benchmarks.haspo_speed bugzilla.csv columba.csv

Both use the same ten folds and one core, and are timed by CPU time.
"""

import argparse
import contextlib
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from pyharmonysearch import ObjectiveFunctionInterface
from pyharmonysearch.harmony_search import HarmonySearch
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.haspo_table9 import PAPER_BALANCE
from jitpredict.learning.classifiers import Recipe, build_classifier
from jitpredict.learning.folds import outer_folds
from jitpredict.learning.harmony import PAPER_SETTINGS
from jitpredict.learning.race import balance_scorer
from jitpredict.learning.space import BAGGING_PARAMETERS, Choice, table2
from jitpredict.tables import Table, read_table

SEEDS = (0, 1, 2)
OUR_CAP = 300.0


class Stop(Exception):
    """The target is reached, or the time is up."""


class Watch:
    def __init__(self, target: float, cap: float) -> None:
        self.target, self.cap, self.best, self.harmonies = target, cap, 0.0, 0
        self.start, self.seconds = time.process_time(), 0.0

    def report(self, harmonies: int, fitness: float) -> None:
        self.harmonies, self.best = harmonies, max(self.best, fitness)
        self.seconds = time.process_time() - self.start
        if self.reached or self.seconds >= self.cap:
            raise Stop

    @property
    def reached(self) -> bool:
        return self.best >= self.target


class Objective(ObjectiveFunctionInterface):
    """Table 2 without min_impurity_decrease, and Table 6's settings, in pyHarmonySearch's terms."""

    def __init__(self, table: Table, seed: int, watch: Watch) -> None:
        self.X, self.y = table.features.to_numpy(float), table.labels
        self.folds, self.seed, self.watch = outer_folds(table, "paper", seed), seed, watch
        self.space = table2(self.X.shape[1]).narrowed(min_impurity_decrease=None)
        self.ranges: list[Any] = list(self.space.dimensions.values())

    def get_fitness(self, vector: list[Any]) -> float:
        tree = self.space.repair(dict(zip(self.space.dimensions, vector, strict=True)))
        bag = {name.replace("bag_", "max_"): tree.pop(name) for name in BAGGING_PARAMETERS}
        bag["oob_score"] = False  # It costs time and changes no prediction.
        tree["class_weight"] = {0: 1 - tree["class_weight"], 1: tree["class_weight"]}
        model = BaggingClassifier(DecisionTreeClassifier(**tree), **bag, random_state=self.seed)
        fitness = statistics.mean(
            balance_scorer(model.fit(self.X[train], self.y[train]), self.X[test], self.y[test])
            for train, test in self.folds
        )
        self.watch.report(self.watch.harmonies + 1, fitness)
        return fitness

    def get_value(self, i: int, j: int | None = None) -> Any:
        if not self.is_discrete(i):
            return random.uniform(self.ranges[i].low, self.ranges[i].high)
        return random.choice(self.ranges[i].values) if j is None else self.ranges[i].values[j]

    def get_index(self, i: int, v: Any) -> int:
        return self.ranges[i].values.index(v)

    def get_num_discrete_values(self, i: int) -> int:
        return len(self.ranges[i].values)

    def get_lower_bound(self, i: int) -> float:
        return self.ranges[i].low

    def get_upper_bound(self, i: int) -> float:
        return self.ranges[i].high

    def is_variable(self, i: int) -> bool:
        return True

    def is_discrete(self, i: int) -> bool:
        return isinstance(self.ranges[i], Choice)

    def get_num_parameters(self) -> int:
        return len(self.ranges)

    def use_random_seed(self) -> bool:
        return True

    def get_random_seed(self) -> int:
        return self.seed

    def get_max_imp(self) -> int:
        return 10**9

    def get_hms(self) -> float:
        return PAPER_SETTINGS["hms"]

    def get_hmcr(self) -> float:
        return PAPER_SETTINGS["hmcr"]

    def get_par(self) -> float:
        return PAPER_SETTINGS["par"]

    def get_mpai(self) -> float:
        return PAPER_SETTINGS["fw_steps"]

    def get_mpap(self) -> float:
        return PAPER_SETTINGS["fw"]

    def maximize(self) -> bool:
        return True


def ours(table: Table, seed: int, watch: Watch) -> None:
    search = {
        "cv": outer_folds(table, "paper", seed),
        "max_improvisations": 10**9,
        "progress": lambda done, budget, best: watch.report(done, best),
    }
    model = build_classifier("haspo", table.features.columns, table.labels, Recipe(seed, search=search))
    model.fit(table.features.to_numpy(float), table.labels)


def peer(table: Table, seed: int, watch: Watch) -> None:
    HarmonySearch(Objective(table, seed, watch)).run()


def median_time(
    run: Callable[[Table, int, Watch], None], table: Table, target: float, cap: float
) -> tuple[float, bool]:
    """The median over the seeds, and whether that is only a lower bound."""
    times, capped = [], 0
    for seed in SEEDS:
        watch = Watch(target, cap)
        with contextlib.suppress(Stop):
            run(table, seed, watch)
        outcome = "reached" if watch.reached else "stopped at"
        print(
            f"  {run.__name__} seed {seed}: {outcome} {watch.best:.4f} "
            f"after {watch.seconds:.1f} s, {watch.harmonies} harmonies",
            flush=True,
        )
        times.append(watch.seconds if watch.reached else np.inf)
        capped += not watch.reached
        if capped > len(SEEDS) / 2:
            return cap, True  # No further seed can bring the median under the cap.
    return statistics.median(times), False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="named as in the paper, such as bugzilla.csv")
    parser.add_argument("--cap", type=float, default=12, help="stop the peer at this multiple of our time")
    arguments = parser.parse_args()
    for path in arguments.tables:
        table, target = read_table(path), PAPER_BALANCE[path.stem]
        print(f"{path.stem}: to a balance of {target} (protocol paper, optimistic)")
        our_time, missed = median_time(ours, table, target, OUR_CAP)
        if missed:
            print(f"  not reached in {OUR_CAP:.0f} s")
            continue
        peer_time, bound = median_time(peer, table, target, arguments.cap * our_time)
        more = "more than " if bound else ""
        print(f"  median {our_time:.1f} s against {more}{peer_time:.1f} s: {more}{peer_time / our_time:.1f}x")


if __name__ == "__main__":
    main()
