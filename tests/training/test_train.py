import csv
import json
import random

import pytest
from hooked import attempt, harmless, verdicts
from planted import FRAGILE, call, import_changes, live_model, plant, refusal, scored, statements
from repos import Repo

from jitpredict.tables import read_table
from jitpredict.training.run import _locations
from jitpredict.training.samples import Samples


def test_the_summary_counts_what_was_planted(planted, summary):
    count = len(planted.buggy)
    assert f"Found 500 commits, {count} fixes (19%) and {count} buggy commits (19%)." in summary
    assert "Tested on 100 later commits" in summary and "lines added" in summary
    assert "jitpredict install" in summary


def test_training_touches_nothing_of_the_users(work):
    names = ("config", "index", "HEAD")
    before = [(work.path / ".git" / name).read_bytes() for name in names]
    call(work, "train", "--harmonies", "1")
    assert [(work.path / ".git" / name).read_bytes() for name in names] == before
    assert not work.git("status", "--porcelain", "--ignored")


def test_train_install_commit(work):
    work.run("install")
    assert verdicts(attempt(work, harmless())) == ["clean"]
    more = (work.path / FRAGILE).read_text() + "".join(statements(random.Random(0), 8))
    done = attempt(work, {FRAGILE: more})
    assert verdicts(done) == ["buggy"]
    assert f"Read first: {FRAGILE}:" in done.stderr + done.stdout and "shipped" not in done.stderr


def test_a_seed_gives_one_model_whatever_the_jobs(planted, work):
    call(work, "train", "--jobs", "2")
    assert live_model(work).read_bytes() == live_model(planted.repo).read_bytes()
    call(work, "train", "--jobs", "1", "--harmonies", "1")
    first = live_model(work).read_bytes()
    call(work, "train", "--jobs", "1", "--harmonies", "1", "--seed", "1")
    assert live_model(work).read_bytes() != first


def test_rev_equals_a_clone_that_ends_there(planted, work, tmp_path):
    work.git("branch", "old", planted.hashes[349])
    cut = work.clone(tmp_path / "cut", "--single-branch", "--branch", "old")
    call(cut, "train", "--harmonies", "2")
    call(work, "train", "--harmonies", "2", "--rev", "old", "--model", "../old.json")
    assert (tmp_path / "old.json").read_bytes() == live_model(cut).read_bytes()
    assert json.loads(live_model(cut).read_text())["origin"] == "local"
    assert live_model(work).read_bytes() == live_model(planted.repo).read_bytes()


def test_the_papers_model_has_the_14_metrics_alone(work):
    call(work, "train", "--features", "kamei", "--harmonies", "1")
    model = json.loads(live_model(work).read_text())
    assert " ".join(model["features"]) == "ns nd nf entropy la ld lt fix ndev age nuc exp rexp sexp"
    assert [part["type"] for part in model["parts"]] == ["bagged"]
    assert scored(work)[0]["model"] == "local"


@pytest.mark.parametrize(
    ("count", "message", "found"),
    [(1, "Add", "1 commit, 0 fixes"), (60, "Add", "60 commits, 0 fixes"), (60, "Fix a crash", "60 fixes")],
)
def test_too_few_labels_save_the_shipped_model(repo, count, message, found):
    import_changes(repo, [(message, {"a.py": f"x = step({n})\n"}) for n in range(count)])
    assert "too few labelled commits" in refusal(repo, "train", "--features", "kamei")
    assert "too few labelled commits" in refusal(repo, "evaluate")
    assert not live_model(repo).exists()
    (before,) = scored(repo)
    out = call(repo, "train").out
    assert "Using the shipped model" in out and found in out and live_model(repo).exists()
    (after,) = scored(repo)
    assert (after["model"], after["probability"]) == ("shipped", before["probability"])


def test_a_run_that_learns_nothing_keeps_a_trained_model(work):
    path = live_model(work)
    trained = path.read_bytes()
    out = call(work, "train", "--from-tag", "HEAD~10").out
    assert "Kept the trained model" in out and "shipped" not in out and path.read_bytes() == trained
    path.write_text("damaged")
    for _ in ("damaged", "shipped"):
        assert "Saved the model" in call(work, "train", "--from-tag", "HEAD~10").out
    path.write_bytes(trained)
    work.git("reset", "-q", "--hard", "HEAD~490")
    assert "Kept the trained model" in call(work, "train").out and path.read_bytes() == trained


def test_a_repository_named_twice_counts_once(repo):
    repo.commit(files={"src/a.py": "x = 1\n"})
    places = [str(repo.path), str(repo.path / "src"), str(repo.path / ".git"), "absent"]
    assert _locations(places, None) == [str(repo.path.resolve()), "absent"]


def test_commits_of_one_second_are_learned_in_their_order(tmp_path):
    repo = plant(tmp_path / "rushed", count=300, step=0).repo
    assert "Tested on 60 later commits" in call(repo, "train", "--harmonies", "1").out
    assert scored(repo)[0]["model"] == "local"


def write_table(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def rows(work):
    return list(csv.DictReader(call(work, "mine", "--out", "-").out.splitlines()))


def train_on(work, rows, **options):
    write_table(work.path / "t.csv", rows)
    return call(
        work, "train", "--data", "t.csv", "--model", "t.json", "--harmonies", "2", "--jobs", "1", **options
    )


def test_a_mined_table_gives_the_repositorys_model_however_it_is_sorted(work, rows):
    def risks(*args):
        return [commit["probability"] for commit in scored(work, "HEAD~30..HEAD", *args)]

    call(work, "train", "--harmonies", "2")
    train_on(work, rows)
    assert risks("--model", "t.json") == pytest.approx(risks(), abs=0.02)
    in_order = (work.path / "t.json").read_bytes()
    train_on(work, sorted(rows, key=lambda row: row["buggy"]))
    assert (work.path / "t.json").read_bytes() == in_order


def test_another_tables_model_learns_but_scores_no_commit(work):
    rng = random.Random(0)
    sizes = [(rng.randrange(100), rng.randrange(100)) for _ in range(200)]
    out = train_on(work, [{"la": la, "age": age, "bug": int(age < 20)} for la, age in sizes]).out
    assert "Tested on 50 rows" in out and "cannot score commits" in out
    assert float(out.partition("(AUC ")[2][:4]) > 0.97
    assert "cannot score commits" in refusal(work, "score", "--model", "t.json")


def test_a_mined_table_without_one_of_its_features_scores_no_commit(work, rows):
    out = train_on(work, [{key: row[key] for key in row if key != "file_fixes"} for row in rows]).out
    assert "cannot score commits" in out


def test_a_number_too_large_for_trees_is_named(work, rows):
    rows[7]["file_heat"] = "1e300"
    assert "file_heat" in train_on(work, rows, expect=2).err.splitlines()[-1]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--rev HEAD~1", "need --model"),
        ("--data t.csv", "need --model"),
        ("--repo .", "need --model"),
        ("--rev nowhere --model m.json", "unknown revision"),
        ("--since soon", "not a date"),
        ("--label bug", "add --data"),
        ("--model src", "is a directory"),
        ("--model new/", "is a directory"),
        ("--model README.md/m.json", "cannot save"),
        ("--data README.md --model ./README.md", "would overwrite"),
        ("--data t.csv --rev main --model m.json", "takes the place"),
        ("--data t.csv --model m.json", "t.csv"),
        ("--repo . --features kamei --model m.json", "one repository"),
        ("--repos absent --model m.json", "cannot read absent"),
        ("--repos empty --model m.json", "lists no repository"),
        ("--repos wide --model m.json", "not UTF-8"),
        ("--repo . --jobs 1 --model m.json", "add repositories"),
    ],
)
def test_bad_requests_are_refused(repo, args, cause):
    repo.commit(
        files={"README.md": "Hi\n", "src/a.py": "", "empty": "# None\n", "wide": ".".encode("utf-16")}
    )
    assert cause in refusal(repo, "train", *args.split())
    assert not repo.git("status", "--porcelain")


@pytest.mark.parametrize("command", ["train", "evaluate", "score"])
def test_no_repository_and_no_commits(repo, tmp_path, command):
    assert "no commits" in refusal(repo, command)
    assert "not in a git repository" in refusal(Repo(tmp_path, create=False), command)


@pytest.mark.parametrize(
    "named",
    ["a.py", "package.json", "empty.txt", "out", "config", "../victim", ".git/config", "up/victim", "src"],
)
def test_the_model_setting_overwrites_nothing_else(repo, tmp_path, named):
    files = {
        "a.py": "x = 1\n",
        "package.json": '{"format": 1}',
        "empty.txt": "",
        "src/b.py": "",
        "../victim": "1",
    }
    repo.commit(files=files | {".jitpredict.toml": f'model = "{named}"'})
    for link, target in {"out": "../victim", "config": ".git/config", "up": ".."}.items():
        (repo.path / link).symlink_to(target)
    before = {name: (repo.path / name).read_bytes() for name in [*files, ".git/config"]}
    assert "model" in refusal(repo, "train")
    assert {name: (repo.path / name).read_bytes() for name in before} == before


def test_the_model_setting_names_where_to_save(repo):
    repo.commit(files={"a.py": "x = 1\n", ".jitpredict.toml": 'model = "ci/model.json"'})
    assert "Saved the model to ci/model.json" in call(repo, "train").out
    path = repo.path / "ci/model.json"
    saved = path.read_bytes()
    path.write_text(json.dumps(json.loads(saved) | {"checksum": 0}, sort_keys=True, indent=4))
    call(repo, "train")
    assert path.read_bytes() == saved and not live_model(repo).exists()


def test_until_gives_the_model_of_that_day(work, tmp_path):
    old, date = work.git("log", "-1", "--format=%H %cI", "HEAD~100").split()
    for option, value in (("--until", date), ("--rev", old)):
        call(work, "train", option, value, "--harmonies", "1", "--model", tmp_path / option)
    assert (tmp_path / "--until").read_bytes() == (tmp_path / "--rev").read_bytes()


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("train", "--until", "2000-01-01", "--model", "m.json"), "no commit up to 2000-01-01"),
        (("mine", "--rev", "", "--out", "-"), "a revision is empty"),
        (("evaluate", "--data", "a.csv", "--rev", "HEAD~"), "--data takes the place of a repository"),
        (("evaluate", "--label", "bug"), "--label names a column of a table"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(work, args, cause):
    assert cause in refusal(work, *args)


def test_a_mined_table_outlives_a_respelt_header_and_a_wrong_date(work, tmp_path):
    path = tmp_path / "mined.csv"
    call(work, "mine", "--out", path)
    clean = Samples.of_table(read_table(path))
    header, *rows = csv.reader(path.read_text().splitlines())
    row = next(row for row in rows[100:] if row[header.index("buggy")] == "0")
    row[header.index("date")] = "2037-01-01T00:00:00+00:00"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([[name.replace("_", " ").title() for name in header], *rows])
    changed = Samples.of_table(read_table(path))
    assert changed.mature == clean.mature and abs(changed.found - clean.found).max() <= 3


def test_a_file_is_called_fault_prone_only_after_the_training(work):
    work.commit("Add a step", {FRAGILE: "".join(statements(random.Random(0), 80))}, days=31)
    now, first = scored(work, "HEAD", work.git("rev-list", "--max-parents=0", "HEAD"))
    assert "fault-prone" in now["reasons"][-1]
    assert first["reasons"] and "fault-prone" not in str(first["reasons"])
