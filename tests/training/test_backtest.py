import json
from dataclasses import replace

import numpy as np
import pytest
from planted import call, refusal, samples_of

from jitpredict.history.feature_names import NAMES as FEATURES
from jitpredict.learning.classifiers import NAMES, Recipe
from jitpredict.scoring.model.file import shipped_model
from jitpredict.training.backtest import Backtest, Prediction, run_backtest
from jitpredict.training.backtest_text import as_text
from jitpredict.training.local import Options
from jitpredict.training.samples import NEVER, Samples

QUICK = ("--hms", "1", "--mi", "0", "--jobs", "1")


def backtest(samples, *names):
    return run_backtest(samples, names, shipped_model(), Options(jobs=1, harmonies=2), Recipe())


def test_labels_are_the_planted_ones_and_known_from_their_fix(planted):
    samples = samples_of(planted.repo)
    assert {planted.hashes[row] for row in np.flatnonzero(samples.labels)} == planted.buggy
    subjects = planted.repo.git("log", "--reverse", "--format=%s").splitlines()
    for row in np.flatnonzero(samples.labels):
        fix = subjects.index(f"Fix a crash in step {row}")
        assert not samples.before(fix).labels[row]
        assert fix == len(samples) - 1 or samples.before(fix + 1).labels[row]


def test_the_past_of_a_history_is_the_history_as_it_stood(planted, work):
    work.git("reset", "-q", "--hard", planted.hashes[299])
    then, rewound = samples_of(work), samples_of(planted.repo).before(300)
    for name in ("features", "landed", "found", "clock"):
        assert np.array_equal(getattr(then, name), getattr(rewound, name))


def test_later_commits_and_fixes_leave_earlier_predictions_alone(planted, monkeypatch):
    monkeypatch.setattr("jitpredict.training.backtest.PERIODS", 2)
    samples, names = samples_of(planted.repo), ("default", "code-la", "dt-bg", "tnb")
    real = backtest(samples, *names)
    start, end = real.bounds[:2]
    rng = np.random.default_rng(0)
    features = samples.features.copy()
    features[end:] = rng.permutation(features[end:])
    # From the first period on, other fixes blame other commits, old ones too.
    invented = np.maximum(rng.integers(start, len(samples), len(samples)), samples.landed)
    later = np.where(rng.random(len(samples)) < 0.2, invented, NEVER)
    found = np.where(samples.found < start, samples.found, later)
    other = backtest(replace(samples, features=features, found=found), *names)
    assert other.bounds == real.bounds
    for name in names:
        for mine, theirs in zip(real.predictions[name], other.predictions[name], strict=True):
            assert np.array_equal(mine[: end - start], theirs[: end - start])
        assert not np.array_equal(real.predictions[name].risks, other.predictions[name].risks)


def test_a_fault_prone_file_is_learned_and_beats_counting_lines(planted, monkeypatch):
    """The shipped model is said to know this history, so only what is learned here counts."""
    monkeypatch.setattr("jitpredict.training.backtest.PERIODS", 2)
    samples = samples_of(planted.repo)
    result = backtest(replace(samples, roots=tuple(shipped_model().roots)), "default", "code-la")
    model, counting = result.figures("default"), result.figures("code-la")
    assert result.notes and model["auc"] > max(0.8, counting["auc"] + 0.1)
    assert model["ap"] > 1.5 * counting["ap"] and model["auc_same_size"] > 0.7


@pytest.mark.parametrize("protocol", ["time", "paper", "nested"])
def test_every_classifier_gives_the_contracts_json(work, protocol, monkeypatch):
    monkeypatch.setattr("jitpredict.training.backtest._RESAMPLES", 10)
    monkeypatch.setattr("jitpredict.training.backtest.PERIODS", 1)
    asked = [word for name in NAMES for word in ("--classifier", name)]
    out = call(
        work, "evaluate", *asked, *QUICK, "--rev", "HEAD~200", "--protocol", protocol, "--format", "json"
    ).out
    results = {result["classifier"]: result for result in json.loads(out)["results"]}
    assert tuple(results) == NAMES
    for result in results.values():
        assert all(0 <= result[key] <= 1 for key in ("pd", "pf", "balance", "gm", "auc"))
    assert results["default"]["auc"] > results["code-la"]["auc"]
    if protocol == "time":
        pd, pf = results["la"]["pd"], results["la"]["pf"]
        assert results["la"]["balance"] == pytest.approx(1 - np.hypot(1 - pd, pf) / np.sqrt(2))
        assert results["la"]["gm"] == pytest.approx(np.sqrt(pd * (1 - pf)))


def test_the_text_shows_each_measure_with_its_interval(work):
    out = call(work, "evaluate", "--classifier", "la").out
    assert "200 commits" in out and "in 4 periods" in out and out.count(" +-") == 13
    assert "the tested commits hold none" in out and out.endswith("against 10% for a random tenth.\n")


def test_the_text_ends_by_comparing_the_model_with_counting_lines():
    rows = np.arange(400)
    labels, features = rows % 10 == 0, np.ones((400, len(FEATURES)))
    samples = Samples(
        features, rows, np.where(labels, rows, NEVER), rows, (), np.where(rows % 20, NEVER, rows)
    )
    right, blind = (Prediction(scores, scores, scores > 0.5) for scores in (labels * 0.9, np.full(400, 0.1)))
    for own, counted, sentence in (
        (right, blind, "is better than counting lines (`la`): its riskiest tenth held 100% of the buggy"),
        (blind, right, "is worse than counting lines"),
        (right, right, "does about as well as counting lines"),
    ):
        last = as_text(Backtest(samples, [0, 400], {"la": counted, "default": own}, [], []), 0).split("\n")[
            -1
        ]
        assert last.startswith(f"Here `default` {sentence}") and "of the named causes against" in last


def test_an_unknown_classifier_or_revision_is_refused(work):
    assert "unknown classifier 'best'" in refusal(work, "evaluate", "--classifier", "best")
    assert "unknown revision" in refusal(work, "evaluate", "--rev", "nowhere")
