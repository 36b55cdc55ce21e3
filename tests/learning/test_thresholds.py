import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import check_estimator

from jitpredict.learning.thresholds import ThresholdNaiveBayes, ThresholdVoting, varl

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize("kind", [ThresholdNaiveBayes, ThresholdVoting])


def files(rows=450):
    random = np.random.default_rng(0)
    size = random.gamma(2, 50, rows)
    faulty = random.random(rows) < expit((size - 150) / 40)
    metrics = {"size": size, "branches": size / 10 + random.random(rows), "ease": -size, "one": 1.0}
    return pd.DataFrame(metrics), faulty


@both
def test_passes_the_common_checks(kind):
    results = check_estimator(kind(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_varl_is_where_the_fitted_risk_equals_the_faulty_share(scale):
    metrics, faulty = files()
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(metrics[["size"]], faulty)
    expected = (logit(faulty.mean()) - fit.intercept_[0]) / fit.coef_[0, 0]
    assert varl(metrics["size"].to_numpy() * scale, faulty) == pytest.approx(expected * scale, rel=1e-4)


def test_significance_is_one_tailed():
    # 20 of 50 against 29 of 50: Wald's z is 1.79, so p is 0.037 in one tail and 0.073 in two.
    values = np.repeat([0.0, 1.0], 50)
    faulty = np.concatenate([np.arange(50) < 20, np.arange(50) < 29])
    assert 0 < varl(values, faulty) < 1
    assert np.isnan(varl(values, faulty, significance=0.03))


@pytest.mark.parametrize(
    ("clean", "faulty", "expected"),
    [
        ([1, 2, 3, 4] * 3, [10, 11, 12] * 3, 7),
        ([0] * 20, [0] * 5 + [4] * 10, 2),
        ([0] * 20 + [4], [4] * 10, 2),
        ([1], [2], np.nan),
        ([5] * 9, [5] * 9, np.nan),
        ([10, 11] * 9, [1, 2] * 9, np.nan),
        ([], [1, 2], np.nan),
    ],
    ids=["separated", "tie below", "tie above", "too few", "constant", "falling", "one class"],
)
def test_degenerate_metrics(clean, faulty, expected):
    labels = np.arange(len(clean + faulty)) >= len(clean)
    assert varl(np.array(clean + faulty, float), labels) == pytest.approx(expected, nan_ok=True)


def test_a_far_outlier_leaves_a_sound_threshold():
    metrics, faulty = files()
    size = metrics["size"].to_numpy()
    assert varl(np.append(size, 1e9), np.append(faulty, True)) == pytest.approx(varl(size, faulty), rel=0.01)


@both
def test_only_rising_metrics_get_thresholds(kind):
    metrics, faulty = files()
    model = kind().fit(metrics, faulty)
    assert list(model.named_thresholds()) == ["size", "branches"]
    large = pd.DataFrame({"size": [900], "branches": 90, "ease": 0, "one": 2})
    assert model.exceeded(large).tolist() == [[True, True, False, False]]
    assert model.predict(pd.concat([large, large * 0])).tolist() == [True, False]


def test_a_tied_vote_is_clean():
    model = ThresholdVoting().fit(*files())
    split = pd.DataFrame({"size": [900], "branches": 0, "ease": 0, "one": 1})
    assert model.predict_proba(split).tolist() == [[0.5, 0.5]]
    assert model.predict(split).tolist() == [False]


def test_bayes_takes_thresholds_from_seven_parts_and_probabilities_from_two():
    metrics, faulty = files()
    size = metrics["size"].to_numpy()
    model = ThresholdNaiveBayes(random_state=3).fit(size[:, None], faulty)
    seven, two = train_test_split(np.arange(450), test_size=100, stratify=faulty, random_state=3)
    assert model.thresholds_[0] == varl(size[seven], faulty[seven])
    above = size[two] > model.thresholds_[0]
    joint = [kind.mean() * (above[kind].sum() + 1) / (kind.sum() + 2) for kind in (~faulty[two], faulty[two])]
    assert model.predict_proba([[900]])[0, 1] == pytest.approx(joint[1] / sum(joint))


@both
def test_without_a_significant_metric_the_risk_is_the_faulty_share(kind):
    model = kind().fit(np.ones((40, 2)), np.arange(40) < 10)
    assert model.named_thresholds() == {}
    assert model.predict_proba([[5, 5]]).tolist() == [[0.75, 0.25]]


@both
def test_a_handful_of_faulty_rows_is_enough(kind):
    size = np.arange(40.0)[:, None]
    model = kind().fit(size, np.arange(40) > 36)
    assert model.named_thresholds() == {"x0": 36.5}
    assert model.predict([[0], [39]]).tolist() == [False, True]


@both
def test_one_class_is_refused(kind):
    with pytest.raises(ValueError, match="both clean and faulty"):
        kind().fit([[1], [2]], [0, 0])
