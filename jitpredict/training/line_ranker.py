"""Learning which of a commit's lines a later fix blames."""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from jitpredict.change.line_features import LINE_NAMES, line_features
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.ownership import SHIFT
from jitpredict.labels.dataset import Dataset
from jitpredict.labels.fixed_files import blamed_lines

FEWEST_LINES = 20
_RIDGE = 10.0


class BlamedCommit(NamedTuple):
    lines: np.ndarray
    """A row of `LINE_NAMES` for each fresh line of code."""
    blamed: np.ndarray


def blamed_commits(history: History, dataset: Dataset, most: int, longest: float) -> list[BlamedCommit]:
    """Up to `most` buggy commits, evenly spread, of `FEWEST_LINES` to `longest` lines of code."""
    column = NAMES.index("code_la")
    nodes = [
        example.node
        for example in dataset.examples
        if example.label and FEWEST_LINES <= np.frombuffer(example.row.features)[column] <= longest
    ]
    nodes = nodes[:: max(1, -(-len(nodes) // most))]
    wanted = {node.number for node in nodes}
    owners: dict[int, set[int]] = defaultdict(set)
    for blame in blamed_lines(history, [fix for fix in dataset.fixes if wanted.intersection(fix.blamed)]):
        for number, lines in blame.items():
            owners[number].update(lines)
    found = []
    for node, files in zip(nodes, history.reader.commits([n.hash for n in nodes]), strict=True):
        firsts = list(
            accumulate((f.extent() if f.patch.blob else 0 for f in files.files), initial=node.number << SHIFT)
        )
        rows = list(line_features(files))
        blamed = np.array([firsts[file] + line in owners[node.number] for file, line, _ in rows])
        if blamed.any():
            found.append(BlamedCommit(np.array([values for *_, values in rows], np.float32), blamed))
    return found


def fit_line_weights(commits: list[BlamedCommit]) -> dict[str, float]:
    """A softmax over each commit's lines, so that only differences within a commit count."""
    lines = np.concatenate([commit.lines for commit in commits]).astype(float)
    group = np.repeat(np.arange(len(commits)), [len(commit.blamed) for commit in commits])
    shares = np.array([commit.blamed.mean() for commit in commits])
    # The choice of lines matters little in a commit where nearly none, or nearly all, are blamed.
    matters = 3 * np.sqrt(shares * (1 - shares))[group]
    target = matters * np.concatenate([commit.blamed / commit.blamed.sum() for commit in commits])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(lines @ weights)
        chance = odds / np.bincount(group, odds)[group]
        value = -target @ np.log(chance) + _RIDGE * weights @ weights / 2
        return value, lines.T @ (matters * chance - target) + _RIDGE * weights

    bounds = [(-3, 3)] * len(LINE_NAMES)
    weights = minimize(loss, np.zeros(len(LINE_NAMES)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(LINE_NAMES, weights.round(4).tolist(), strict=True))
