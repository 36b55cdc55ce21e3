import math

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from jitpredict.learning import rankings
from jitpredict.learning.logistic import fit_logistic, with_intercept

LABELS, SCORES, EFFORT = np.array([1, 0, 1, 0]), np.array([4.0, 3, 2, 1]), np.array([10.0, 20, 30, 40])


@pytest.mark.parametrize("distinct", [1, 3, 1000])
def test_average_precision_is_scikit_learns(distinct):
    rng = np.random.default_rng(distinct)
    labels, scores = (rng.random(200) < 0.2).astype(int), rng.integers(distinct, size=200)
    assert rankings.average_precision(labels, scores) == pytest.approx(
        average_precision_score(labels, scores)
    )


def test_caught_by_rows_and_by_effort():
    assert [rankings.caught(LABELS, SCORES, share) for share in (0.25, 0.5, 0.625, 1)] == [0.5, 0.5, 0.75, 1]
    assert rankings.caught(LABELS, SCORES, 0.45, EFFORT) == pytest.approx(0.75)
    assert rankings.caught(LABELS, np.zeros(4), 0.2) == pytest.approx(0.2)


def test_popt():
    # The areas are 0.75 for this order, 0.85 for the best and 0.15 for the worst.
    assert rankings.popt(LABELS, SCORES, EFFORT) == pytest.approx(0.6 / 0.7)
    assert rankings.popt(LABELS, LABELS / EFFORT, EFFORT) == 1
    assert rankings.popt(LABELS, -LABELS / EFFORT, EFFORT) == 0


def test_size_alone_knows_nothing_within_a_size():
    sizes, labels = np.repeat([0, 5, 50], 4), np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1])
    assert rankings.auc_within_size(labels, sizes, sizes) == 0.5
    right_when_small = np.where(sizes == 5, labels, 0)
    assert rankings.auc_within_size(labels, right_when_small, sizes) == 0.75


def test_calibration_error():
    risks = np.array([1.0, 0.9, 0.25, 0.25])
    assert rankings.calibration(LABELS, risks) == [(2, 0.25, 0.5), (2, 0.95, 0.5)]
    assert rankings.calibration_error(LABELS, risks) == pytest.approx(0.35)


def test_what_the_labels_leave_undefined_is_nan():
    none = np.zeros(4, int)
    assert math.isnan(rankings.average_precision(none, SCORES))
    assert math.isnan(rankings.caught(none, SCORES, 0.2))
    assert math.isnan(rankings.popt(none, SCORES, EFFORT))
    assert math.isnan(rankings.auc_within_size(none, SCORES, EFFORT))


def test_the_logistic_fit_is_scikit_learns_and_keeps_its_signs():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(300, 2)), rng.random(300)
    y = (rng.random(300) < expit(X @ [1, -2])).astype(int)
    theirs = LogisticRegression(C=0.5, tol=1e-8).fit(X, y, weights)
    ours = fit_logistic(with_intercept(X), y, weights, 0, np.array([0, 2, 2]), 0)
    assert ours == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-3)
    assert fit_logistic(with_intercept(X), y, weights, 0, 1, [0, 1, 1])[2] == 0
    assert fit_logistic(X, y, weights, [3, 4], 1e7, 0) == pytest.approx([3, 4], abs=1e-3)
