"""How a model did on commits that it never saw, beside counting lines."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jitpredict.learning import measures, rankings

TOP_SHARE = 0.2
_BASELINES = {"code lines added": "code_la", "lines added": "la"}


class RankingScore(NamedTuple):
    name: str
    caught: float
    """The share of the buggy commits that are in its riskiest `TOP_SHARE`."""
    auc: float


class HoldoutResult(NamedTuple):
    commits: int
    buggy: int
    standings: list[RankingScore]


def holdout_result(
    labels: np.ndarray, risks: np.ndarray, columns: Mapping[str, np.ndarray]
) -> HoldoutResult | None:
    """Beside each baseline that is among the `columns`. None unless there are buggy and clean commits."""
    if len(set(labels)) < 2:
        return None
    scores = {"this model": risks} | {title: columns[c] for title, c in _BASELINES.items() if c in columns}
    standings = [
        RankingScore(name, rankings.caught(labels, values, TOP_SHARE), measures.auc(labels, values))
        for name, values in scores.items()
    ]
    return HoldoutResult(len(labels), int(labels.sum()), standings)


def mean_result(trials: Sequence[HoldoutResult]) -> HoldoutResult:
    standings = [
        RankingScore(same[0].name, *np.mean([standing[1:] for standing in same], axis=0).tolist())
        for same in zip(*(each.standings for each in trials), strict=True)
    ]
    return HoldoutResult(sum(t.commits for t in trials), sum(t.buggy for t in trials), standings)
