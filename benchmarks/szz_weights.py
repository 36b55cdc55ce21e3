"""Fit the weights in `jitpredict.labels.ranking` to fixes whose message names their cause.

python -m benchmarks.szz_weights CLONE...
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.labelling import opened
from jitpredict.history.graph import landing_order
from jitpredict.labels.finder import changes_code
from jitpredict.labels.labeller import Labeller
from jitpredict.labels.likeliest_cause import CauseFinder

_PENALTY = 7.0
_FULL_WEIGHT = 125
"""A repository with more fixes than this counts as much as one with this many."""


class Choice(NamedTuple):
    features: list[dict[str, float]]
    right: list[bool]
    weight: float


def choices(clone: Path) -> list[Choice]:
    with opened(clone, None) as history:
        database, head = history.database, history.project.repository.require_head()
        history.update([head])
        labeller = Labeller(history)
        named = {}
        for number in landing_order([history.node(head).number], lambda n: database.node(n).parents):
            row = database.row(number)
            if row.fix and changes_code(row) and not row.subject.lower().startswith("revert"):
                named[number] = labeller.named(database.node(number), row)
        examiner = CauseFinder(history, labeller)
        cases = list(examiner.cases([database.node(n) for n, causes in named.items() if len(causes) == 1]))
        weight = min(1, _FULL_WEIGHT / max(1, len(cases)))
        return [
            Choice(features, [node.number in named[case.fix.number] for node in case.suspects], weight)
            for case, features in zip(cases, examiner.described(cases), strict=True)
        ]


def fit(data: Sequence[Choice]) -> dict[str, float]:
    data = [choice for choice in data if choice.features]
    names = list(data[0].features[0])
    table = np.array([[row[name] for name in names] for choice in data for row in choice.features], float)
    right = np.array([is_right / max(1, sum(choice.right)) for choice in data for is_right in choice.right])
    group = np.repeat(np.arange(len(data)), [len(choice.right) for choice in data])
    weight = np.array([choice.weight for choice in data])
    spread = table.std(axis=0)
    scale = np.where(spread > 0, spread, 0.1)  # The constant is all but free of the penalty.
    table /= scale

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        odds = np.exp(np.minimum(scores, 50))
        totals = 1 + np.bincount(group, odds)
        value = weight @ np.log(totals) - (weight[group] * right) @ scores + _PENALTY * weights @ weights / 2
        return value, table.T @ (weight[group] * (odds / totals[group] - right)) + _PENALTY * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / scale
    return {name: round(float(value), 2) for name, value in zip(names, best, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    print(fit([choice for clone in parser.parse_args().clones for choice in choices(clone)]))


if __name__ == "__main__":
    main()
