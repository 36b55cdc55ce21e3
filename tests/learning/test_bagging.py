import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.space import table2

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 5))
Y = (X[:, 1] - X[:, 3] + RNG.normal(size=300) > 0.8).astype(int)


def expected_failures(_):
    return {"check_sample_weight_equivalence_on_dense_data": "repeating a row changes the random samples"}


@parametrize_with_checks([BaggedTrees(n_estimators=5)], expected_failed_checks=expected_failures)
def test_common_checks(estimator, check):
    check(estimator)


def test_has_all_17_parameters():
    assert set(BaggedTrees().get_params()) - {"monotonic_cst", "random_state"} == set(table2(5).dimensions)
    assert len(table2(5).dimensions) == 17


def test_one_tree_without_sampling_is_a_decision_tree():
    weights = np.arange(300) % 3
    ours = BaggedTrees(n_estimators=1, bootstrap=False, max_depth=2, class_weight=0.8).fit(X, Y, weights)
    plain = DecisionTreeClassifier(max_depth=2, class_weight={0: 0.2, 1: 0.8}).fit(X, Y, weights)
    assert ours.predict_proba(X) == pytest.approx(plain.predict_proba(X))


def test_probability_is_the_mean_of_trees_even_when_a_sample_lacks_a_class():
    model = BaggedTrees(max_samples=2, bag_features=3, random_state=0).fit(X, Y)
    each = [
        tree.predict_proba(X[:, columns])
        for tree, columns in zip(model.estimators_, model.estimators_features_, strict=True)
    ]
    assert any(not tree[:, 1].any() for tree in each)
    assert model.predict_proba(X) == pytest.approx(np.mean(each, axis=0))


@pytest.mark.parametrize(("bag_features", "repeats"), [(3, False), (3, True), (5, True), (5, False)])
def test_monotonic_constraints_follow_their_columns(bag_features, repeats):
    signs = [0, 1, 0, -1, 1]
    model = BaggedTrees(bag_features=bag_features, bootstrap_features=repeats, ccp_alpha=0.001)
    model.set_params(monotonic_cst=signs, random_state=0).fit(X, Y)
    for column in (1, 3, 4):
        change = model.predict_proba(X + np.eye(5)[column] * 0.3)[:, 1] - model.predict_proba(X)[:, 1]
        assert (signs[column] * change >= -1e-12).all()
        assert change.any()


def test_out_of_bag_score_is_of_unseen_rows():
    model = BaggedTrees(n_estimators=30, oob_score=True, random_state=0).fit(X, Y)
    assert 0.7 < model.oob_score_ < 0.9 < model.score(X, Y)


def test_a_seed_picks_the_same_columns_for_any_number_of_rows():
    few, many = (BaggedTrees(bag_features=2, random_state=0).fit(X[:n], Y[:n]) for n in (101, 300))
    assert np.array_equal(few.estimators_features_, many.estimators_features_)


def test_learns_from_gaps():
    gappy = np.where(Y[:, None], np.nan, X)
    assert BaggedTrees(random_state=0).fit(gappy, Y).score(gappy, Y) == 1


@pytest.mark.parametrize(
    "bad",
    [
        {"oob_score": True, "bootstrap": False},
        {"max_samples": 0.0},
        {"monotonic_cst": [1]},
        {"class_weight": 2.0},
        {"criterion": "luck"},
        {"n_estimators": 0},
    ],
)
def test_names_a_bad_parameter(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        BaggedTrees(**bad).fit(X, Y)
