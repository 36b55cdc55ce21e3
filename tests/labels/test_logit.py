"""The conditional logit, and its fitting."""

import pytest

from benchmarks.logit import Choice, fit
from jitpredict.labels.ranking import probabilities


def test_the_logit_converges_on_a_feature_that_few_options_have():
    options = [{"any": 1.0, "rare": float(at == 0)} for at in range(5000)]
    outcomes = [(0, 900), (1, 50), (None, 50)]
    choices = [Choice(options, [at == right for at in range(5000)], weight) for right, weight in outcomes]
    chances = probabilities(fit(choices, penalty=0.01), options)
    assert (chances[0], sum(chances)) == pytest.approx((0.9, 0.95), abs=0.01)


def test_the_logit_learns_how_often_each_option_is_right():
    options = [{"any": 1.0, "sign": 1.0}, {"any": 1.0, "sign": 0.0}]
    outcomes = [([True, False], 600), ([False, True], 100), ([False, False], 300)]
    weights = fit([Choice(options, right, weight) for right, weight in outcomes], penalty=0.1)
    assert probabilities(weights, options) == pytest.approx([0.6, 0.1], abs=0.01)
