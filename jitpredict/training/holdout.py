"""How a model did on commits that it never saw, beside counting lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jitpredict.learning import measures, rankings

TOP_SHARE = 0.2


class RankingScore(NamedTuple):
    name: str
    caught: float
    """The share of the buggy commits that are in its riskiest `TOP_SHARE`."""
    auc: float


class HoldoutResult(NamedTuple):
    commits: int
    buggy: int
    standings: list[RankingScore]


def holdout_result(labels: np.ndarray, scores: dict[str, np.ndarray]) -> HoldoutResult | None:
    """None unless there are both buggy and clean commits."""
    if len(set(labels)) < 2:
        return None
    standings = [
        RankingScore(name, rankings.caught(labels, values, TOP_SHARE), measures.auc(labels, values))
        for name, values in scores.items()
    ]
    return HoldoutResult(len(labels), int(labels.sum()), standings)


def beside_baselines(
    risks: np.ndarray, code_la: np.ndarray | None, la: np.ndarray | None
) -> dict[str, np.ndarray]:
    scores = {"this model": risks, "code lines added": code_la, "lines added": la}
    return {name: values for name, values in scores.items() if values is not None}


def mean_result(trials: Sequence[HoldoutResult]) -> HoldoutResult | None:
    standings = [
        RankingScore(same[0].name, *np.mean([standing[1:] for standing in same], axis=0).tolist())
        for same in zip(*(each.standings for each in trials), strict=True)
    ]
    return (
        HoldoutResult(sum(t.commits for t in trials), sum(t.buggy for t in trials), standings)
        if trials
        else None
    )
