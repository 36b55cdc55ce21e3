import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from jitpredict.learning import measures

LABELS = [1, 1, 1, 1, 0, 0, 0, 0, 0]
FLAGGED = [1, 1, 1, 0, 1, 0, 0, 0, 0]


def test_measures_of_a_confusion_matrix():
    assert measures.pd(LABELS, FLAGGED) == 0.75
    assert measures.pf(LABELS, FLAGGED) == 0.2
    assert measures.balance(LABELS, FLAGGED) == pytest.approx(1 - math.sqrt((0.0625 + 0.04) / 2))
    assert measures.gm(LABELS, FLAGGED) == pytest.approx(math.sqrt(0.6))


@pytest.mark.parametrize("measure", [measures.pd, measures.balance, measures.gm, measures.auc])
def test_undefined_without_a_buggy_row(measure):
    assert math.isnan(measure([0, 0], [0, 1]))


@pytest.mark.parametrize("seed", range(5))
def test_auc_and_cutoff_match_the_slow_way_with_ties(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=80)
    scores = rng.integers(8, size=80) + 2 * labels
    assert measures.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    best = max(measures.balance(labels, scores >= cutoff) for cutoff in scores)
    assert measures.balance(labels, scores >= measures.best_cutoff(labels, scores)) == pytest.approx(best)


def test_cutoff_lies_midway():
    assert measures.best_cutoff([0, 0, 1], [1, 2, 4]) == 3


def test_inspection():
    found = measures.inspection([1, 1, 0, 0], effort=[10, 20, 30, 40], defects=[3, 0, 1, 0])
    assert found == pytest.approx((0.3, 0.75, 0.6))
    assert math.isnan(measures.inspection([0, 0], [1, 1], [1, 0]).cir)


def test_effect_sizes():
    assert measures.cohens_d([3, 4, 5], [1, 2, 3]) == pytest.approx(2)
    assert measures.cliffs_delta([3, 4, 5], [1, 2, 3]) == pytest.approx(8 / 9)
    assert [measures.magnitude(x) for x in (0.1, -0.2, 0.4, -1)] == ["negligible", "small", "medium", "large"]


def test_a_constant_column_correlates_with_nothing():
    matrix = measures.correlations([[1, 6, 0.1], [2, 4, 0.1], [3, 2, 0.1]])
    assert matrix[0] == pytest.approx([1, -1, 0])
