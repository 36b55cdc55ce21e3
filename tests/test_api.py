import io
import json
import random
import re
import subprocess
import sys
from contextlib import chdir
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pydriller
import pytest
from planted import call, plant, scored
from repos import code

import jitpredict
from jitpredict import JitError
from jitpredict.scoring.verdict import as_data

DOCS = Path(__file__).parents[1] / "docs" / "api.md"


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The folder in which every example of the manual has run, and the names that they made."""
    folder = tmp_path_factory.mktemp("api")
    planted, rng = plant(folder / "project", count=300), random.Random(0)
    sizes = [rng.randint(1, 200) for _ in range(400)]
    rows = [f"{size},{rng.randint(0, 50)},{rng.random():.3f},{int(size > 140)}\n" for size in sizes]
    (folder / "changes.csv").write_text("Lines Added,deletions,coupling,bug\n" + "".join(rows))
    names = {"planted": planted, "folder": folder}
    with chdir(folder):
        for example in re.findall(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL):
            exec(example, names)
    return names


def small(repo):
    first = repo.commit(files={"a.py": code("a", 5)}, author="=cmd")
    second = repo.commit(files={"b.py": code("b", 5)})
    return first, second, repo.commit("Fix a crash", {"a.py": code("a", 4) + "mended = check(1)\n"})


def buggy(frame):
    return dict(zip(frame["commit"], frame["buggy"], strict=True))


def test_the_frame_is_the_csv(examples):
    planted, frame = examples["planted"], examples["commits"]
    text = io.StringIO(call(planted.repo, "mine", "--out", "-").out)
    csv = pd.read_csv(text, dtype=frame.dtypes.drop(["date", "found_at"]).to_dict())
    for name in ("date", "found_at"):
        csv[name] = pd.to_datetime(csv[name]).dt.as_unit("us")
    pd.testing.assert_frame_equal(frame, csv, check_exact=True)
    assert set(frame["commit"][frame["buggy"] == 1]) == planted.buggy
    python = frame[frame["code_la"] > 0].reset_index(drop=True)
    pd.testing.assert_frame_equal(examples["chosen"], python)


def test_types_authors_dates_and_urls(repo):
    first, second, _ = small(repo)
    config = (repo.path / ".git/config").read_bytes()
    frame = jitpredict.mine(repo.path)
    assert list(frame["author"][:2]) == ["=cmd@example.com", "ann@example.com"]
    types = frame.dtypes.astype(str)
    assert list(types[["la", "lt", "buggy", "found_at"]]) == [
        "int64",
        "float64",
        "int64",
        "datetime64[us, UTC]",
    ]
    for empty in (jitpredict.mine([]), jitpredict.mine(repo.path, since=date(2030, 1, 1))):
        assert empty.empty and empty.dtypes.equals(frame.dtypes)
    assert buggy(jitpredict.mine(repo.path, until=frame["date"][1].date())) == {first: 0, second: 0}
    pd.testing.assert_frame_equal(jitpredict.mine(repo.path.as_uri()), frame)
    assert (repo.path / ".git/config").read_bytes() == config


def test_pydrillers_commits_are_labelled_up_to_the_last_of_them(repo):
    first, second, fix = small(repo)
    commits = list(pydriller.Repository(str(repo.path)).traverse_commits())
    assert buggy(jitpredict.mine(commits[:2])) == {first: 0, second: 0}
    assert list(buggy(jitpredict.mine(commits[::-2])).items()) == [(first, 1), (fix, 0)]
    repo.git("switch", "-qc", "side", first)
    side = repo.commit(files={"c.py": code("c", 5)})
    repo.git("switch", "-q", "main")
    repo.merge("side")
    for no_merge in (True, False):
        walk = pydriller.Repository(str(repo.path), only_no_merge=no_merge).traverse_commits()
        assert buggy(jitpredict.mine(walk)) == {first: 1, second: 0, fix: 0, side: 0}


def test_pydrillers_clone_of_a_url_may_be_gone(repo, tmp_path, monkeypatch):
    small(repo)
    monkeypatch.setattr(pydriller.Repository, "_is_remote", staticmethod(lambda path: "://" in path))
    frame = jitpredict.mine(pydriller.Repository(repo.path.as_uri()).traverse_commits())
    pd.testing.assert_frame_equal(frame, jitpredict.mine(repo.path))
    with pytest.raises(JitError, match="is gone"):
        jitpredict.mine(list(pydriller.Repository(repo.path.as_uri()).traverse_commits()))
    both = [str(repo.path), str(repo.clone(tmp_path / "other").path)]
    with pytest.raises(JitError, match="several repositories"):
        jitpredict.mine(pydriller.Repository(both).traverse_commits())


def test_score_szz_and_evaluate_equal_the_commands(examples):
    repo = examples["planted"].repo
    assert [as_data(verdict) for verdict in examples["verdicts"]] == scored(repo, "HEAD~5..HEAD")
    assert examples["staged"] == jitpredict.score(repo.path, []) == jitpredict.szz(repo.path, []) == []
    fixes = json.loads(call(repo, "szz", "HEAD~50..HEAD", "--format", "json").out)["fixes"]
    assert fixes and examples["causes"] == {fix["commit"]: fix["inducing"] for fix in fixes}
    (result,) = json.loads(call(repo, "evaluate", "--classifier", "la", "--format", "json").out)["results"]
    row = examples["figures"].loc["la"]
    assert [row["auc"], row["auc_low"], row["auc_high"]] == [result["auc"], *result["intervals"]["auc"]]
    assert "unknown revision 'no-such-tag'" in examples["problem"]


def test_a_trained_model_scores_alike_everywhere_and_is_not_made_live(examples):
    repo, path = examples["planted"].repo, examples["folder"] / "model.json"
    assert examples["trained"].model.origin == "local"
    assert not (repo.path / ".git/jitpredict/model.json").exists()
    assert [as_data(v) for v in examples["later"]] == scored(repo, "HEAD~20..HEAD", "--model", path)
    predicted = jitpredict.predict(path, examples["commits"][-20:])
    assert list(predicted["probability"]) == pytest.approx([v.probability for v in examples["later"]])
    assert list(predicted["band"]) == [verdict.band for verdict in examples["later"]]


def test_the_staged_change(repo):
    *_, head = small(repo)
    assert [verdict.commit for verdict in jitpredict.score(repo.path)] == [head]
    repo.stage({"new.py": code("new", 7)})
    last, staged = jitpredict.score(repo.path, "HEAD", staged=True)
    assert (last.commit, staged.commit, staged.metrics["la"]) == (head, None, 7)


def test_a_tables_model_predicts_rows_by_column_name(examples):
    model, new, predicted = examples["model"], examples["new"], examples["predicted"]
    assert (predicted["buggy"] == new["bug"]).mean() > 0.9
    pd.testing.assert_frame_equal(jitpredict.predict(model, new.iloc[:, ::-1]), predicted)
    assert jitpredict.predict(model, new[:0]).empty
    broken = [new.assign(coupling=value) for value in (np.nan, "many", np.inf, None)]
    for frame in (new.drop(columns="coupling"), pd.concat([new, new["coupling"]], axis=1), *broken):
        with pytest.raises(JitError, match="coupling"):
            jitpredict.predict(model, frame)
    with pytest.raises(JitError, match="cannot score commits"):
        jitpredict.score(examples["planted"].repo.path, model=model)


def test_frames_are_read_as_tables_are(examples):
    folds = jitpredict.evaluate(data=examples["table"], classifiers="la", jobs=1)
    assert folds.loc["la", "auc"] == 1 and folds.attrs["protocol"] == "nested"
    mined = jitpredict.evaluate(data=examples["commits"], classifiers="la", jobs=1, seed=np.int64(0))
    assert mined.loc["la", "auc"] == examples["figures"].loc["la", "auc"]
    with pytest.raises(JitError, match=r"^data: "):
        jitpredict.train(data=examples["table"], label="absent")


def test_a_mined_frame_is_recognised_however_pandas_saves_it(examples, tmp_path):
    frame = examples["commits"].drop(index=[5, 9])
    frame.assign(project="p", stars=frame["la"] % 7).iloc[:, ::-1].to_csv(tmp_path / "a.csv")
    frame.to_parquet(tmp_path / "a.parquet")
    sources = (frame, tmp_path / "a.csv", tmp_path / "a.parquet")
    plain, *saved = (jitpredict.train(data=data, harmonies=1, jobs=1).model for data in sources)
    assert plain.origin == "local" and all(model.data == plain.data for model in saved)


def test_revisions_may_be_a_series_or_an_array(examples):
    path, last = examples["planted"].repo.path, examples["commits"]["commit"].tail(3)
    for function in (jitpredict.szz, jitpredict.score):
        for revisions in (last, last.to_numpy(), last[:0]):
            assert [each.commit for each in function(path, revisions)] == list(revisions)


def test_predict_reads_text_as_train_does(examples):
    flags = examples["table"].assign(fix=lambda table: table["bug"] == 1, deletions=0)
    words = flags.assign(fix=np.where(flags["fix"], " True", " False")).set_axis([7] * len(flags))
    model = jitpredict.train(data=words, harmonies=1, jobs=1).model
    assert "fix" in model.features
    assert (jitpredict.predict(model, words).to_numpy() == jitpredict.predict(model, flags).to_numpy()).all()
    assert jitpredict.predict(model, words[:0]).empty
    with pytest.raises(JitError, match="text or infinite values in fix"):
        jitpredict.predict(model, words.assign(fix=["maybe", *words["fix"][1:]]))


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        ("mine", {"jobs": 0}, "jobs is 0"),
        ("mine", {"since": "soon"}, "not a date"),
        ("mine", {"source": ["abc"]}, "no PyDriller commit"),
        ("mine", {"source": [], "rev": "v1"}, "its filters"),
        ("train", {"repo": []}, "is empty"),
        ("train", {"features": "some"}, "choose from"),
        ("train", {"harmonies": 0}, "harmonies is 0"),
        ("evaluate", {"seed": -1}, "seed is -1"),
        ("evaluate", {"protocol": "random"}, "choose from"),
        ("load_model", {"path": "absent.json"}, "no model"),
    ],
)
def test_bad_arguments(function, arguments, words):
    with pytest.raises(JitError, match=words):
        getattr(jitpredict, function)(**arguments)


SCRIPT = """
import sys
before, path = set(sys.modules), list(sys.path)
import jitpredict
assert set(sys.modules) - before == {"jitpredict"}
jitpredict.score()
assert not {"pandas", "sklearn", "typer"} & set(sys.modules)
assert not {"jitpredict.review", "jitpredict.suspects", "jitpredict.files"} & set(sys.modules)
print(len(jitpredict.mine(jobs=2)), jitpredict.train(jobs=2, harmonies=2).model.origin)
assert sys.path == path
"""


@pytest.mark.parametrize("as_file", [True, False])
def test_an_unguarded_script_in_an_untrusted_repository(examples, tmp_path, as_file):
    repo = examples["planted"].repo.clone(tmp_path / "untrusted")
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    modules = "lizard lizard_languages lizard_ext pydriller git pandas numpy joblib pygments pathspec random"
    repo.write({f"{name}.py": trap for name in modules.split()})
    (tmp_path / "script.py").write_text(SCRIPT)
    how = [tmp_path / "script.py"] if as_file else ["-P", "-c", SCRIPT]
    done = subprocess.run([sys.executable, *how], cwd=repo.path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("300 local\n", "")
    assert not (tmp_path / "ran").exists()


def test_no_subpackage_hides_a_function():
    from jitpredict.review import run  # noqa: F401
    from jitpredict.suspects import search  # noqa: F401

    assert all(callable(getattr(jitpredict, name)) for name in jitpredict.__all__)
