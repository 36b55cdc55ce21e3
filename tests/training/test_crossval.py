import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from jitpredict.cli.app import build_app
from jitpredict.errors import JitError
from jitpredict.learning import preprocessing
from jitpredict.learning.classifiers import NAMES, Recipe, build_classifier, usual_names
from jitpredict.learning.file_model import FileClassifier
from jitpredict.learning.folds import inner_folds, outer_folds
from jitpredict.learning.harmony import HarmonySearchCV
from jitpredict.tables import Table
from jitpredict.training import crossval_text as evaluation
from jitpredict.training import plots
from jitpredict.training.crossval import evaluate_table

RNG = np.random.default_rng(0)
ROWS = 200
FEATURES = pd.DataFrame(RNG.integers(1, 100, (ROWS, 5)), columns=["nf", "la", "ld", "lt", "code_la"])
BUGGY = (FEATURES["code_la"] > 70).to_numpy(int)
TABLE = Table(FEATURES, BUGGY, "bug", dates=RNG.integers(50, size=ROWS), effort=None)
STARTS = [{"n_estimators": 2, "max_leaf_nodes": 10, "max_features": 5, "bag_features": 5}]
QUICK = Recipe(search={"hms": 1, "max_improvisations": 0, "initial": STARTS})


def test_paper_and_nested_share_ten_stratified_folds():
    paper, nested = (outer_folds(TABLE, protocol, 3) for protocol in ("paper", "nested"))
    assert [list(test) for _, test in paper] == [list(test) for _, test in nested]
    assert sorted(np.concatenate([test for _, test in paper])) == list(range(ROWS))
    assert len(paper) == 10 and np.ptp([BUGGY[test].sum() for _, test in paper]) <= 1


def test_time_never_learns_from_the_same_moment_or_later():
    folds = outer_folds(TABLE, "time", 0)
    assert len(folds) == 5
    for train, test in folds:
        dates = TABLE.dates[train]
        assert dates.max() < TABLE.dates[test].min()
        assert all(dates[a].max() < dates[b].min() for a, b in inner_folds(TABLE, train, "time", 0))


def test_paper_reports_the_fitness_that_chose_the_harmony_and_says_so():
    found = evaluate_table(TABLE, ["dt", "haspo", "default"], "paper", QUICK)
    plain, tuned, default = found.results
    assert tuned.means()["balance"] == pytest.approx(tuned.searches[0].best_score_)
    assert (plain.optimistic, tuned.optimistic) == (False, True)
    assert default.classifier == "default" and default.searches == tuned.searches
    assert "haspo*" in evaluation.as_text(found) and "Optimistic" in evaluation.as_text(found)


def test_nested_tunes_without_the_test_rows(monkeypatch):
    seen, fit = [], HarmonySearchCV.fit
    monkeypatch.setattr(HarmonySearchCV, "fit", lambda self, X, y: seen.append(X) or fit(self, X, y))
    assert not evaluate_table(TABLE, ["dt-hs"], "nested", QUICK).results[0].optimistic
    for rows, (train, _) in zip(seen, outer_folds(TABLE, "nested", 0), strict=True):
        assert (rows == FEATURES.to_numpy()[train]).all()


def test_every_name_gives_the_promised_json():
    found = json.loads(evaluation.as_json(evaluate_table(TABLE, NAMES, "time", QUICK)))
    results = {result["classifier"]: result for result in found["results"]}
    assert tuple(results) == NAMES
    for result in results.values():
        assert all(0 <= result[name] <= 1 for name in ("pd", "pf", "balance", "gm", "auc", "tpr", "tnr"))
        assert result["ci"] is None
    assert results["code-la"]["auc"] == 1 and results["la"]["auc"] < 0.7
    effect = next(each for each in found["effect_sizes"] if (each["first"], each["second"]) == ("dt", "la"))
    assert effect["magnitude"] == "large"


def test_la_counts_lines_on_a_normalised_table():
    counted = replace(TABLE, effort=(FEATURES["la"] + FEATURES["ld"]).to_numpy())
    divided = FEATURES.assign(la=FEATURES["la"] / FEATURES["lt"], ld=FEATURES["ld"] / FEATURES["lt"])
    first, second = (
        evaluate_table(table, ["la"], "paper", QUICK).results[0].means()
        for table in (counted, replace(counted, features=divided))
    )
    assert first == second


def test_default_depends_on_the_kind_of_table():
    assert isinstance(build_classifier("default", FEATURES.columns, BUGGY, QUICK), HarmonySearchCV)
    assert isinstance(build_classifier("default", ["loc", "wmc"], BUGGY, QUICK), FileClassifier)
    assert usual_names(FEATURES.columns) == ["la", "code-la", "dt", "dt-bg", "haspo"]


def test_the_papers_search_and_the_seventeenth_parameter():
    default = build_classifier("haspo", FEATURES.columns, BUGGY, Recipe())
    paper = build_classifier("haspo", FEATURES.columns, BUGGY, Recipe(as_paper=True, all_parameters=True))
    assert (len(default.space.dimensions), len(paper.space.dimensions)) == (16, 17)
    assert (paper.hms, paper.hmcr, paper.par, paper.fw, paper.fw_steps) == (10_000, 0.75, 0.5, 0.25, 10)
    assert (paper.scoring, paper.initial, paper.space.max_work) == ("balance", None, None)


@pytest.mark.parametrize(("buggy", "ratio"), [(30, 20), (30, 100), (3, 40)])
def test_resampling_reaches_the_ratio(buggy, ratio):
    labels = np.array([0] * 100 + [1] * buggy)
    _, resampled = preprocessing.resample(FEATURES.to_numpy(float)[: len(labels)], labels, ratio, 0)
    assert list(np.bincount(resampled)) == [100, ratio]


def test_oversampling_and_selection_cannot_find_signal_in_noise():
    rng = np.random.default_rng(1)
    noise = Table(pd.DataFrame(rng.random((400, 6))).add_prefix("m"), np.arange(400) % 8 // 7, "bug")
    recipe = replace(QUICK, preprocess=tuple(preprocessing.STEPS))
    results = evaluate_table(noise, ["dt", "haspo"], "paper", recipe, ratios=[100]).results
    assert [result.title for result in results] == ["dt 100:100", "haspo 100:100"]
    assert all(result.means()["auc"] < 0.6 for result in results)


def test_column_selection():
    X = np.column_stack([FEATURES["nf"], FEATURES["nf"] ** 2, FEATURES["code_la"], np.ones(ROWS)])
    assert preprocessing.STEPS["collinear"]().fit(X).kept_ == [0, 2, 3]
    assert preprocessing.STEPS["select"]().fit(X[:, 1:3], BUGGY).kept_ == [1]


def test_correlation_with_fitness():
    result = evaluate_table(TABLE, ["dt-hs"], "paper", QUICK).results[0]
    result.searches[0].history_ = [
        {"harmony": {"max_depth": depth, "splitter": splitter}, "fitness": fitness}
        for depth, splitter, fitness in ((5, "random", 0.1), (10, "best", 0.2), (None, "best", 0.4))
    ]
    names, matrix = plots.parameter_correlations(result)
    assert names == ["max_depth", "splitter", "fitness"]
    assert matrix[-1, 0] == pytest.approx(1) and matrix[-1, 1] < -0.7


@pytest.mark.parametrize(
    ("table", "name", "protocol", "message"),
    [
        (TABLE, "forest", "paper", "unknown classifier 'forest'"),
        (replace(TABLE, features=FEATURES[["la"]]), "code-la", "paper", "column code_la"),
        (replace(TABLE, dates=None), "dt", "time", "needs a date column"),
        (replace(TABLE, dates=np.zeros(ROWS)), "dt", "time", "no later period"),
        (replace(TABLE, defects=np.arange(ROWS) < 4), "dt", "nested", "one kind has 4"),
    ],
)
def test_refusals(table, name, protocol, message):
    with pytest.raises(JitError, match=message):
        evaluate_table(table, [name], protocol, QUICK)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FEATURES.assign(bug=BUGGY).to_csv("table.csv", index=False)
    start = ["evaluate", "--data", "table.csv", "--jobs", "1"]
    return lambda options: CliRunner().invoke(build_app("evaluate"), start + options.split())


def test_command_prints_json_and_draws(run, tmp_path):
    done = run(
        "--protocol paper --classifier dt-hs --hms 2 --mi 1 --format json --checkpoint search.jsonl "
        "--plot box.svg --correlation-plot dots.png"
    )
    (result,) = json.loads(done.stdout)["results"]
    assert result["optimistic"] and result["balance"] > 0.9 and result["searches"][0]["harmonies"] == 3
    assert "Protocol paper" in (tmp_path / "box.svg").read_text()
    assert (tmp_path / "dots.png").read_bytes().startswith(b"\x89PNG")


def test_command_sweeps_class_ratios(run):
    lines = run("--classifier nb --sweep").stdout.splitlines()
    assert lines[0].startswith("Protocol nested")
    assert [line.split()[1] for line in lines if line.startswith("nb")] == [
        f"100:{n}" for n in range(20, 101, 20)
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--plot box.doc", "end its name with"),
        ("--plot nowhere/box.png", "no directory"),
        ("--classifier nb --correlation-plot dots.png", "add --classifier haspo"),
        ("--preprocess wash", "unknown preprocessing step"),
    ],
)
def test_command_refuses_before_it_starts(run, options, message):
    error = run(options).exception
    assert isinstance(error, JitError) and message in str(error)
