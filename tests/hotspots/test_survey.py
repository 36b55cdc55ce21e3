import json
import os

import numpy as np
import pytest
from mined import on_history
from repos import Repo, code, jitpredict

from jitpredict.errors import JitError
from jitpredict.hotspots import judging
from jitpredict.hotspots.snapshots import METRICS
from jitpredict.hotspots.survey import survey_files
from jitpredict.mining.dataset import load_dataset
from jitpredict.mining.walk import Selection

ODD = "src/\x1b[31mred.py"
TANGLED = ["src/moved.py", "src/b.py", "src/c.py", ODD]


def tangled(name, version):
    branches = "".join(f"    if x == {i}:\n        return {name}_{i}(x)\n" for i in range(12))
    return f"def {name}(x):\n{branches}    return limit_{name}({version})\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Four tangled files are fixed in turn. The first is renamed in the last period, and its name reused."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        repo = Repo(tmp_path_factory.mktemp("hotspots") / "repo")
        paths = ["src/a.py", *TANGLED[1:]]
        files = {path: tangled(f"f{i}", -1) for i, path in enumerate(paths)}
        files |= {f"src/calm{i}.py": code(f"calm{i}", 3 + i) for i in range(8)}
        repo.commit(files=files | {"tests/test_a.py": tangled("t", 0), "src/wide.js": "x" * 10_001})
        for fix in range(36):
            if fix == 28:
                repo.commit("Move a module", {"src/a.py": None, TANGLED[0]: tangled("f0", 24)})
                repo.commit("Add a module", {"src/a.py": code("new", 2)})
                paths = TANGLED
            repo.commit("Fix a crash", {paths[fix % 4]: tangled(f"f{fix % 4}", fix)})
            if fix in (7, 23):
                repo.git("tag", f"v{fix}")
    return repo


def survey(repo, rev="HEAD", **options):
    def job(history):
        return survey_files(history, load_dataset(history, Selection(rev)), jobs=1, **options)

    return on_history(repo, job)


def test_finds_the_files_that_keep_being_fixed_through_a_rename(project, monkeypatch):
    learnt, fitted = [], judging.fitted
    monkeypatch.setattr(judging, "fitted", lambda *a, **k: learnt.append(a[2]) or fitted(*a, **k))
    found = survey(project)
    assert sorted(file.path for file in found.files) == sorted(TANGLED)
    assert found.total == 14
    assert "complexity 13, threshold 6" in [item.describe() for item in found.files[0].exceeded]
    assert [(period.fixes, period.files, period.faulty) for period in found.periods] == [(12, 13, 4)] * 2
    assert found.later[:3] == (13, 4, 4)
    assert [score.found for score in (found.later.model, *found.later.baselines)] == [4, 4, 4]
    # The model on trial sees one snapshot, as it was then: three fixes to each tangled file.
    assert [len(rows) for rows in learnt] == [13, 26]
    for metric in ("past fixes", "fixes in the last period"):
        assert sorted(learnt[0][:, METRICS.index(metric)]) == [0] * 9 + [3] * 4


def test_a_rename_within_a_period_keeps_its_fixes(project):
    found = survey(project, classifier="tv", snapshot=project.git("rev-parse", "v7"))
    assert found.periods[0].commit == project.git("rev-parse", "v7")
    assert [(period.fixes, period.faulty) for period in found.periods] == [(14, 4), (14, 4)]
    moved = next(file for file in found.files if file.path == TANGLED[0])
    values = {item.metric: item.value for item in moved.exceeded}
    assert (values["past fixes"], values["fixes in the last period"]) == (9, 3)


def test_nothing_after_the_head_is_used(project, tmp_path):
    survey(project, classifier="tv")
    project.git("branch", "-f", "old", "v23")
    short = project.clone(tmp_path / "short", "--single-branch", "--branch", "old")
    assert survey(project, "v23", classifier="tnb") == survey(short, classifier="tnb")


def test_the_command_is_safe_and_answers_again_without_learning(project):
    first = project.run("files", "--snapshot", "2020-09-22", "--classifier", "tv")
    assert "Fault-prone: 4 of 14 files" in first.stdout and "2020-09-22 (" in first.stdout
    assert "src/?[31mred.py" in first.stdout and "\x1b" not in first.stdout
    assert "over 10,000 characters: 1, such as src/wide.js" in first.stderr
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    second = project.run("files", "--snapshot", "2020-09-22", "--classifier", "tv", env=env)
    assert second.stdout == first.stdout
    assert "src/wide.js" in second.stderr and "numpy" not in second.stderr
    other = project.json("files", "--snapshot", "v7", "--classifier", "tv", "--top", "1")
    assert (other["fault_prone"], len(other["files"])) == (4, 1)
    assert other["periods"][0]["commit"] == project.git("rev-parse", "v7")


def test_too_little_to_learn_from(project, repo):
    with pytest.raises(JitError, match=r"this history has 8; .*fix-patterns"):
        survey(project, "v7")
    with pytest.raises(JitError, match=r"12 fixes follow .* earlier --snapshot"):
        survey(project, snapshot=project.git("rev-parse", "v23"))
    assert "is no tag, commit or date" in project.run("files", "--snapshot", "v99", expect=2).stderr
    repo.commit(files={"a.py": code("a", 3)})
    with pytest.raises(JitError, match=r"this repository has 1; .*include"):
        survey(repo)


def test_rows_of_a_table_are_judged_unseen(tmp_path):
    """The labels are noise: a model that had seen a row would all but know its label."""
    chance = np.random.default_rng(0)
    rows = "".join(f"F{i}.java,{chance.integers(999)},{chance.integers(999)},{i % 2}\n" for i in range(60))
    (tmp_path / "t.csv").write_text(f"file,loc,wmc,bug\n{rows}")
    found = json.loads(jitpredict("files", "--data", tmp_path / "t.csv", "--format=json", "--jobs=1").stdout)
    assert found["total"] == 60 and found["later"]["model"]["auc"] < 0.7
    assert found["later"]["model"]["found"] == sum(int(file["path"][1:-5]) % 2 for file in found["files"])


def test_rows_of_a_table_come_with_thresholds(tmp_path):
    rows = "".join(f"{10 + i % 5 + 90 * (i % 2)},{i % 2}\n" for i in range(40))
    (tmp_path / "t.csv").write_text(f"loc,bug\n{rows}")
    out = jitpredict("files", "--data", tmp_path / "t.csv", "--classifier=tv", "--jobs=1").stdout
    assert out.startswith("Fault-prone: 20 of 40 rows.\n 100%  row 2\n       loc 101, threshold 57\n")
