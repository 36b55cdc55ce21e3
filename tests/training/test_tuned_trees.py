"""`train` always searches and saves its trees, and they count wherever a commit is scored."""

import json
import random
import re

import numpy as np
import pytest
from hooked import attempt, verdicts
from planted import FRAGILE, call, live_model, scored, statements

from jitpredict.history.feature_names import NAMES
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.scoring.model.checked_data import encode
from jitpredict.scoring.model.file import load_model, save_model, shipped_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.model.parts import Trees
from jitpredict.training.export import bagged_data
from jitpredict.training.local import LEAST_SHARE, Options, fit_blend
from jitpredict.training.repository import train_samples
from jitpredict.training.samples import NEVER, Samples


@pytest.mark.parametrize("count", [300, 3000])
def test_trees_are_tuned_and_saved_even_if_the_labels_are_noise(count):
    rng, landed = np.random.default_rng(0), np.arange(count)
    features = rng.integers(1, 50, (count, len(NAMES))).astype(float)
    samples = Samples(features, landed, np.where(rng.random(count) < 0.3, landed, NEVER), landed)
    trained = train_samples(samples, shipped_model(), Options(harmonies=3))
    trees, *others = trained.model.data["parts"]
    assert len(trained.search.fitness) == 3
    assert trees["type"] == "bagged" and trees["weight"] > 0 and len(others) == 2
    assert trained.share > 0.33


@pytest.mark.parametrize(("edge", "least", "most"), [(-1, 0, 0.34), (0, 0, 0.34), (1, 0.4, 0.6), (4, 0.6, 1)])
def test_the_folds_move_the_share_but_never_below_a_third(edge, least, most):
    rng = np.random.default_rng(0)
    labels = rng.random(600) < 0.2
    blend = fit_blend(rng.normal(edge * labels - 2.0), rng.normal(labels - 2.0), labels, np.ones(600))
    assert max(least, LEAST_SHARE - 1e-9) <= blend.share <= most


def test_trees_grown_on_another_scale_are_saved_on_the_features_own():
    rng = np.random.default_rng(0)
    values = rng.lognormal(2, 2, (300, 4)).round().astype(np.float32)
    forest = BaggedTrees(splitter="random", random_state=0).fit(
        np.arcsinh(values), values[:, 0] > values[:, 1]
    )
    saved = Trees(bagged_data(forest, 1.0, np.sinh), 4)
    votes = [saved.total(row) / forest.n_estimators for row in values.tolist()]
    assert votes == pytest.approx(forest.predict_proba(np.arcsinh(values))[:, 1], abs=1e-6)


def test_the_summary_tells_the_search_and_the_saved_share(planted, summary):
    trees, boosted, _ = json.loads(live_model(planted.repo).read_text())["parts"]
    shipped = boosted["weight"] / shipped_model().data["parts"][0]["weight"]
    assert f"These trees give {trees['weight'] / (trees['weight'] + shipped):.0%} of the score" in summary
    leaves = re.search(r"Harmony search tried 12 settings .*\n.*up to (\d+) leaves", summary)[1]
    assert max(trees["sizes"]) < 2 * int(leaves)


def test_the_hook_and_the_gate_score_with_the_trees(work):
    def gate_risk():
        out = call(work, "gate", "HEAD~1..HEAD", "--format", "json", expect=None).out
        return float(re.search(r'"probability": ([\d.e-]+)', out)[1])

    def commit_steps():
        more = (work.path / FRAGILE).read_text() + "".join(statements(random.Random(0), 8))
        return verdicts(attempt(work, {FRAGILE: more}))

    work.run("install")
    assert commit_steps() == ["buggy"]
    risk = gate_risk()
    assert risk == pytest.approx(scored(work)[0]["probability"], abs=0.05)

    path = str(live_model(work))
    data = load_model(path).data
    trees, *others = data["parts"]
    all_clean = trees | {"weight": 5.0, "value": encode("f", [0.0] * sum(trees["sizes"]))}
    save_model(Model(data | {"parts": [all_clean, *others]}), path)
    assert gate_risk() < risk / 3
    work.git("reset", "-q", "--hard", "HEAD~1")
    assert commit_steps() == ["clean"]
