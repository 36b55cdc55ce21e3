"""The light scorer against scikit-learn."""

import json

import numpy as np
import pytest
from planted import live_model, samples_of
from scipy.special import expit, logit

from jitpredict.history.feature_names import NAMES
from jitpredict.learning import boosting
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.scoring.model.file import load_model
from jitpredict.scoring.model.model import Formula
from jitpredict.training.bands import probabilities, vote_log_odds
from jitpredict.training.export import bagged_data, trees_data

WIDTH = 6


def formula(part, intercept=0.0):
    data = {"features": NAMES[:WIDTH], "intercept": intercept, "parts": [part]}
    return Formula(json.loads(json.dumps(data)))


@pytest.fixture(scope="module")
def data():
    """Counts, fractions, and neighbours in single precision, between which no threshold fits."""
    rng = np.random.default_rng(0)
    X = np.column_stack(
        [rng.poisson(3, (600, 2)), rng.random((600, 3)), 2**24 + 2 * rng.integers(6, size=600)]
    )
    return X, (rng.random(600) < expit(X[:, 0] - 3 + 3 * X[:, 2] - (X[:, 5] - 2**24) / 3)).astype(int)


def probes(X, trees, columns):
    """The training rows, and rows at each threshold and just beside it."""
    rows = [*X]
    for tree, read in zip(trees, columns, strict=True):
        for node in np.flatnonzero(tree.tree_.children_left >= 0):
            exact = tree.tree_.threshold[node]
            near = np.nextafter(np.float32(exact), np.float32([-np.inf, np.inf]))
            for value in (exact, np.nextafter(exact, np.inf), *near):
                rows.append(X[len(rows) % len(X)].copy())
                rows[-1][read[tree.tree_.feature[node]]] = value
    return np.array(rows)


def whole(rows):
    return np.pad(rows, ((0, 0), (0, len(NAMES) - WIDTH)))


@pytest.mark.parametrize(
    "settings",
    [
        {"bag_features": 0.6},
        {"bag_features": 1.0, "bootstrap_features": True, "monotonic_cst": [1, 0, 1, 0, 0, -1]},
        {"splitter": "random", "max_leaf_nodes": None, "max_depth": 5},
        {"min_samples_leaf": 600},
    ],
)
def test_bagged_trees(data, settings):
    trees = BaggedTrees(**{"n_estimators": 8, "max_leaf_nodes": 20, "random_state": 0, **settings}).fit(*data)
    rows = probes(data[0], trees.estimators_, trees.estimators_features_)
    expected = expit(0.7 * vote_log_odds(trees.predict_proba(rows)[:, 1]) - 1)
    assert probabilities(formula(bagged_data(trees, 0.7), -1), whole(rows)) == pytest.approx(
        expected, abs=1e-5
    )


def test_boosted_trees(data):
    X, y = data
    start, trees = boosting.boost(X, y, np.ones(len(y)), [1, 0, 1, 0, 0, -1], 0)
    trees, columns = trees[:30], [np.arange(WIDTH)] * 30
    rows = probes(X, trees, columns)
    expected = expit(start + boosting.RATE * sum(tree.predict(rows) for tree in trees))
    light = formula(trees_data("boosted", trees, columns, boosting.RATE), start)
    assert probabilities(light, whole(rows)) == pytest.approx(expected, abs=1e-5)


def test_a_linear_part():
    part = {"type": "linear", "weight": 2, "slopes": [1, -1, 0, 0, 0, 0], "centres": [1, 0, 0, 0, 0, 0]}
    (row,) = whole([[np.e**3 - 1, np.e - 1, 5, 5, 5, 5]])
    assert formula(part).probability(row) == pytest.approx(expit(2))
    assert list(formula(part).attributions(row).values()) == pytest.approx([4, -2, 0, 0, 0, 0], abs=1e-6)


def test_attributions_add_up_to_the_distance_from_a_typical_commit(planted):
    model, samples = load_model(str(live_model(planted.repo))), samples_of(planted.repo)
    rows = samples.features[samples.changes_code][-200:]
    risks = probabilities(model, rows)
    shares = np.array([sum(model.attributions(row).values()) for row in rows.tolist()])
    rest = (logit(risks) - shares)[risks > risks.min()]
    assert np.ptp(shares) > 1 and np.ptp(rest) < 1e-5


def test_a_feature_that_no_tree_reads_gets_no_credit(data):
    X, y = data
    trees = BaggedTrees(max_depth=3, random_state=0).fit(X * [1, 0, 0, 0, 0, 0], y)
    shares = formula(bagged_data(trees, 1)).attributions(whole([[9, 1, 1, 1, 1, 1]])[0])
    assert shares.pop("ns") > 1 and not any(shares.values())
