import joblib
import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from jitpredict.errors import JitError
from jitpredict.learning import measures
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.harmony import HarmonySearchCV
from jitpredict.learning.race import balance_scorer
from jitpredict.learning.space import Choice, Interval, Space, default_space, steps, table2

RNG = np.random.default_rng(0)
X = RNG.normal(size=(240, 4))
Y = (X[:, 0] + RNG.normal(size=240) / 2 > 0.8).astype(int)
SMALL = default_space(4, 240).narrowed(n_estimators=Choice((2, 3)))
BOWL = Space({"a": Interval(0, 1), "b": steps(0, 20), "c": Interval(0, 1)})


class Knobs(ClassifierMixin, BaseEstimator):
    def __init__(self, a=0.0, b=0, c=0.0):
        self.a, self.b, self.c = a, b, c

    def fit(self, X, y, sample_weight=None):
        self.seen_ = X, sample_weight
        return self


def bowl(knobs, X, y):
    return 1 - abs(knobs.a - 0.3) - abs(knobs.b - 7) / 20 - abs(knobs.c - 0.8)


def on_bowl(**settings):
    return HarmonySearchCV(Knobs(), BOWL, scoring=bowl, cv=2, random_state=0).set_params(**settings)


def on_trees(**settings):
    return HarmonySearchCV(None, SMALL, cv=3, hms=4, max_improvisations=6, random_state=1).set_params(
        **settings
    )


@parametrize_with_checks(
    [
        HarmonySearchCV(
            BaggedTrees(n_estimators=3), Space({"max_depth": steps(3, 4)}), cv=2, hms=1, max_improvisations=1
        )
    ],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "repeating a row changes the random samples"
    },
)
def test_common_checks(estimator, check):
    check(estimator)


def test_beats_random_search_of_the_same_budget():
    searched, drawn = (on_bowl(hmcr=hmcr, max_improvisations=120).fit(X, Y) for hmcr in (0.9, 0))
    assert len(searched.history_) == len(drawn.history_) == 125
    assert searched.best_score_ > max(0.95, drawn.best_score_)
    assert searched.best_score_ == bowl(searched.best_estimator_, X, Y)


def test_a_small_space_is_covered_once_and_the_search_ends():
    search = on_bowl(space=Space({"b": steps(5, 10)}), hms=2, hmcr=1, par=0, max_improvisations=10**6).fit(
        X, Y
    )
    assert sorted(trial["harmony"]["b"] for trial in search.history_) == [5, 6, 7, 8, 9, 10]
    assert search.best_params_ == {"b": 7}


def test_every_repaired_harmony_of_table_2_can_be_fitted():
    space, rng = table2(4), np.random.default_rng(0)
    for _ in range(40):
        harmony = space.repair({name: values.draw(rng) for name, values in space.dimensions.items()})
        assert harmony["max_features"] <= harmony["bag_features"]
        assert len(BaggedTrees(**harmony | {"n_estimators": 1}).fit(X, Y).estimators_) == 1
    broken = {"oob_score": True, "bootstrap": False, "max_leaf_nodes": 1, "max_samples": 0.0}
    assert space.repair(broken) == broken | {"oob_score": False, "max_leaf_nodes": 2, "max_samples": 0.01}


def test_harmonies_that_make_the_same_trees_count_as_one():
    space = table2(4).narrowed(**dict.fromkeys(set(table2(4).dimensions) - {"oob_score"}))
    assert len(on_trees(space=space).fit(X, Y).history_) == 1


def test_work_is_bounded_on_a_large_table():
    harmony = {"n_estimators": 100, "max_features": 10, "max_samples": 1.0}
    assert default_space(14, 50_000).repair(harmony)["max_samples"] == 0.02
    shallow_effort = harmony | {"max_features": 1, "splitter": "random"}
    assert default_space(14, 50_000).repair(shallow_effort)["max_samples"] == 0.1
    assert default_space(14, 500).repair(harmony)["max_samples"] == 1


def test_starting_harmonies_come_first_and_the_hopeless_are_dropped():
    starts = [{"a": 0.3, "b": 7, "c": 0.8}, {"a": 1.0, "b": 20}, {"a": 0.301, "b": 7, "c": 0.8}]
    heard = []
    search = on_bowl(initial=starts, hms=3, max_improvisations=0, cv=5, progress=lambda *x: heard.append(x))
    history = search.fit(X, Y).history_
    assert [trial["harmony"]["a"] for trial in history] == [0.3, 1.0, 0.301]
    assert [(trial["pruned"], len(trial["scores"])) for trial in history] == [
        (False, 5),
        (True, 1),
        (False, 5),
    ]
    assert heard == [(1, 3, 1.0), (2, 3, 1.0), (3, 3, 1.0)]
    assert not any(trial["pruned"] for trial in search.set_params(prune_margin=None).fit(X, Y).history_)


def test_fitness_is_the_cross_validated_balance():
    folds = StratifiedKFold(3)
    search = on_trees(cv=folds).fit(X, Y)
    scores = cross_val_score(search.best_estimator_, X, Y, cv=folds, scoring=balance_scorer)
    assert search.best_score_ == pytest.approx(scores.mean())


def test_a_tuned_cutoff_makes_up_for_a_bad_class_weight():
    lopsided = Space({"class_weight": Choice((0.02,)), "min_weight_fraction_leaf": Choice((0.2,))})
    plain, tuned = (on_trees(space=lopsided, scoring=name).fit(X, Y) for name in ("balance", "tuned-balance"))
    assert plain.cutoff_ is None and tuned.cutoff_ < 0.1
    assert measures.balance(Y, tuned.predict(X)) > 0.7 > measures.balance(Y, plain.predict(X))


def test_time_ordered_folds_and_weights_reach_the_estimator():
    order, tested = np.arange(240.0), []

    def scorer(knobs, X, y):
        rows, weights = knobs.seen_
        assert rows.max() < X.min() and (weights == rows[:, 0] + 1).all()
        tested.append(X.min())
        return 0.0

    labels = np.where(order < 60, 0, Y)  # The first fold has no buggy row to learn from.
    search = on_bowl(cv=TimeSeriesSplit(3), scoring=scorer, hms=1, max_improvisations=0, refit=False)
    search.fit(order[:, None], labels, sample_weight=order + 1)
    assert tested == [120, 180]
    assert not hasattr(search, "best_estimator_")


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_one_result_on_any_back_end(backend):
    with joblib.parallel_config(backend=backend):
        assert on_trees(n_jobs=2).fit(X, Y).history_ == on_trees(n_jobs=1).fit(X, Y).history_


def interrupt(done, budget, best):
    if done > 4:
        raise KeyboardInterrupt


def test_resumes_after_an_interruption_and_a_torn_line(tmp_path, monkeypatch):
    path, whole = tmp_path / "search.jsonl", on_trees().fit(X, Y)
    with pytest.raises(KeyboardInterrupt):
        on_trees(checkpoint=path, progress=interrupt).fit(X, Y)
    path.write_bytes(path.read_bytes()[:-20])
    resumed = on_trees(checkpoint=path, refit=False)
    assert resumed.fit(X, Y).history_ == whole.history_

    monkeypatch.setattr(BaggedTrees, "fit", lambda *_: 1 / 0)
    assert resumed.fit(X, Y).history_ == whole.history_
    for other, data in ((resumed, X + 1), (clone(resumed).set_params(scoring="tuned-balance"), X)):
        with pytest.raises(ZeroDivisionError):
            other.fit(data, Y)


def test_another_file_is_not_taken_for_a_checkpoint(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("a,b\n")
    with pytest.raises(JitError, match="not the checkpoint"):
        on_trees(checkpoint=path).fit(X, Y)
    assert path.read_text() == "a,b\n"
