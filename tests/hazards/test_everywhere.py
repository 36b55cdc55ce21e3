"""Hazards reach `score`, the hooks, the gate, the report and the API."""

import json
import sqlite3

import pytest
from hazarding import hazards_of
from hooked import START, add_remote, attempt, harmless, risky
from repos import code

import jitpredict
from jitpredict.errors import JitError, TimeUp
from jitpredict.hazards.hazard import Hazard
from jitpredict.hazards.kinds import sensitive
from jitpredict.hazards.text import distinct
from jitpredict.history import history
from jitpredict.report.hazards import Replayed, Tally, tally
from jitpredict.settings import load_settings

SETTINGS = 'sensitive = ["keys/"]\n'
KEY = {"keys/a.txt": "one\n"}
SAID = "keys/a.txt:1 is added"
STAGES = [f"--hook={stage}" for stage in ("pre-commit", "commit-msg", "post-commit", "pre-push")]


def start(repo, settings=""):
    repo.commit("Start", {**START, ".jitpredict.toml": SETTINGS + settings})
    return repo


def output(done):
    assert "Traceback" not in done.stderr and "not scored:" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def test_a_hazard_raises_the_band_and_not_the_probability(repo):
    start(repo).commit("Add a key", KEY | {"src/b.py": code("b", 2)})
    (flagged,) = repo.json("score")["commits"]
    assert list(flagged["hazards"][0]) == [
        "kind",
        "level",
        "path",
        "line",
        "message",
        "commit",
        "commits",
        "id",
        "accepted",
    ]
    text = repo.run("score").stdout.splitlines()
    assert text[0].endswith("flagged as buggy: it changes a sensitive path") and len(text) == 2
    assert jitpredict.score(repo.path)[0].hazards[0].path == "keys/a.txt"
    repo.write({".jitpredict.toml": SETTINGS + 'hazards.sensitive = "note"\n'})
    (noted,) = repo.json("score")["commits"]
    assert [(c["band"], c["verdict"]) for c in (flagged, noted)] == [("high", "buggy"), ("low", "clean")]
    assert flagged["probability"] == noted["probability"]
    assert f"\n  Note: {SAID}" in repo.run("score").stdout


def test_hazards_come_before_the_score(repo):
    start(repo).commit("Add much", KEY | risky())
    lines = repo.run("score").stdout.splitlines()
    assert SAID in lines[1] and "the model rates" in lines[2] and "Read first" in lines[-1]


def test_workers_find_what_one_process_does(repo, monkeypatch):
    start(repo)
    for n in range(4):
        repo.commit("Turn a key", {"keys/a.txt": f"{n}\n"} if n % 2 else harmless())
    alone = jitpredict.score(repo.path, "HEAD~4..HEAD")
    monkeypatch.setattr(history, "_PARALLEL_FROM", 2)
    assert jitpredict.score(repo.path, "HEAD~4..HEAD") == alone
    assert [verdict.band for verdict in alone] == ["low", "high", "low", "high"]


def test_a_failing_kind_is_an_error(repo, monkeypatch):
    start(repo).commit("Add a key", KEY)

    def fail_with(error):
        def find(change):
            raise error

        monkeypatch.setattr(sensitive, "KIND", sensitive.KIND._replace(find=find))

    monkeypatch.delenv("JITPREDICT_DEBUG", raising=False)
    fail_with(RecursionError())
    with pytest.raises(JitError, match=r"`sensitive` could not run.*RecursionError"):
        jitpredict.score(repo.path)
    for error in (TimeUp(), sqlite3.DatabaseError()):
        fail_with(error)
        with pytest.raises(type(error)):
            hazards_of(repo)


def fix_with_a_missing_list(repo):
    """Returns the files that undo the fix."""
    old = "def avg(items):\n    total = sum(items)\n    return total / len(items)\n"
    start(repo, 'block = "high"\nfix-commits = "fixes.txt"\nhazards.guard-removed = "off"\n')
    repo.commit("Add the average", {"avg.py": old})
    guarded = old.replace("    return", "    if not items:\n        return 0\n    return")
    repo.commit("Fix crash on empty list", {"avg.py": guarded})
    return {"avg.py": old}


@pytest.mark.parametrize("command", ["gate", "score", "review"])
def test_a_check_that_cannot_run_fails_the_command(repo, command):
    repo.commit("Tidy", fix_with_a_missing_list(repo))
    done = repo.run(command, "HEAD^..HEAD", expect=2)
    assert "`undoes-fix` could not run" in done.stderr and "fixes.txt" in done.stderr
    assert "clean" not in done.stdout


def test_a_hook_tells_of_a_check_that_cannot_run_and_the_others_still_block(repo):
    undoing = fix_with_a_missing_list(repo)
    repo.run("install")
    stopped = attempt(repo, undoing | KEY)
    assert stopped.returncode and SAID in output(stopped) and "fixes.txt" in output(stopped)
    repo.git("rm", "-qf", *KEY)
    done = attempt(repo, undoing)
    (line,) = output(done).splitlines()
    assert done.returncode == 0 and "`undoes-fix` could not run" in line


def test_a_push_is_not_called_clean_if_a_check_cannot_run(repo, tmp_path):
    repo.commit("Tidy", fix_with_a_missing_list(repo))
    repo.git("init", "-q", "--bare", str(tmp_path / "far.git"))
    repo.git("remote", "add", "far", str(tmp_path / "far.git"))
    repo.git("push", "-q", "far", "HEAD^:refs/heads/main")
    repo.run("install", "--hook=pre-push")
    said = output(repo.try_git("push", "-q", "far", "HEAD:refs/heads/main"))
    assert "`undoes-fix` could not run" in said and "clean" not in said


def test_one_cause_is_said_once():
    undoing = Hazard(
        "undoes-fix", "high", "a.py", 7, "", "f" * 40, covers=(("a.py", 4, 10), ("test_a.py", 1, 9))
    )
    guard = Hazard("guard-removed", "elevated", "a.py", 8, "", None)
    test = Hazard("test-weakened", "elevated", "test_a.py", 1, "", None)
    others = [guard._replace(line=40), test._replace(path="test_b.py"), guard._replace(kind="sensitive")]
    assert distinct([undoing, guard, test, *others]) == [undoing, *others]
    assert distinct([guard, undoing._replace(level="note")])[0] == guard


def test_hooks_show_three_hazards_once(repo, tmp_path):
    add_remote(start(repo), tmp_path / "remote")
    repo.run("install", *STAGES)
    text = output(attempt(repo, {f"keys/{name}.txt": name for name in "abcde"}))
    assert (text.count("flagged as buggy"), text.count(" is added"), text.count("2 more")) == (1, 3, 1)
    text = output(repo.try_git("push", "origin", "main"))
    assert "flagged as buggy" in text and " is added" not in text


def test_a_push_shows_three_hazards_that_no_hook_has(repo, tmp_path):
    add_remote(start(repo), tmp_path / "remote")
    for name in "abcd":
        repo.commit("Add a key", {f"keys/{name}.txt": name})
    repo.run("install", "--hook=pre-push")
    text = output(repo.try_git("push", "origin", "main"))
    assert "4 flagged as buggy" in text and text.count(" is added") == 3


def test_a_hazard_blocks_by_the_earlier_settings_until_accepted(repo):
    start(repo, 'block = "high"\n').run("install", "--hook=commit-msg")
    done = attempt(repo, KEY | {".jitpredict.toml": 'block = "high"\nhazards.sensitive = "off"\n'})
    assert done.returncode == 1 and SAID in output(done)
    assert attempt(repo, {}, message="Add a key\n\nRisk-Accepted: it is public").returncode == 0


def test_a_hazard_blocks_in_a_shallow_clone(repo, tmp_path):
    start(repo, 'block = "high"\n').commit("More", harmless())
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    clone.run("install")
    assert attempt(clone, risky()).returncode == 0
    done = attempt(clone, KEY)
    assert done.returncode == 1 and "too little history" not in output(done)


def test_doctor_names_a_sensitive_pattern_that_matches_nothing(repo):
    start(repo).run("install")
    assert '"keys/" matches no file' in repo.run("doctor", expect=2).stdout
    repo.commit("Add a key", KEY)
    repo.run("doctor")


def test_the_gate_marks_a_hazard_once_in_every_format(repo):
    start(repo).commit("Add a key", KEY)
    repo.commit("Hide it", {".jitpredict.toml": "", "keys/a.txt": "zero\none\n"})

    def gate(form):
        return repo.run("gate", "HEAD~2..HEAD", "--format", form, expect=1).stdout

    data = json.loads(gate("json"))
    assert [len(c["hazards"]) for c in (*data["commits"], data["change"])] == [1, 1, 1]
    assert data["findings"][0]["lines"] == [{"path": "keys/a.txt", "line": 1}]
    assert [gate(form).count(SAID) for form in ("text", "markdown")] == [1, 1]
    assert gate("github").count("::error file=keys/a.txt,line=1,") == 1
    (item,) = json.loads(gate("gitlab"))
    assert (item["check_name"], item["severity"]) == ("jitpredict/sensitive", "critical")
    (run,) = json.loads(gate("sarif"))["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["sensitive"]
    assert "sensitive" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]


def test_a_trailer_accepts_the_hazards_of_its_own_commit(repo):
    start(repo).commit("Add a key\n\nRisk-Accepted: it is public", KEY)
    assert repo.json("gate", "HEAD~1..HEAD")["outcome"] == "accepted"
    repo.commit("Add another", {"keys/b.txt": "two\n"})
    assert repo.json("gate", "HEAD~2..HEAD", expect=1)["outcome"] == "failed"


def test_a_hazard_that_the_branch_takes_back_only_warns(repo):
    start(repo).commit("Add a key", KEY)
    repo.commit("Drop it", {"keys/a.txt": None})
    assert SAID in repo.run("gate", "HEAD~2..HEAD").stdout


def test_a_path_stays_text(repo):
    repo.commit("Start", {**START, ".jitpredict.toml": 'sensitive = ["*.txt"]\n'})
    repo.commit("Add a key", {"::error::<b>\x1b[2J.txt": "one\n"})
    log = repo.run("gate", "HEAD~1..HEAD", "--format", "github", expect=1).stdout
    assert "\x1b" not in log and sum(line.lstrip().startswith("::") for line in log.splitlines()) == 1
    assert "<b>" not in repo.run("gate", "HEAD~1..HEAD", "--format", "markdown", expect=1).stdout
    page = repo.run("report", "--out", "-").stdout
    assert "hazards would have flagged 1." in page and "::error::&lt;b&gt;?[2J.txt:1" in page


def test_flagged_commits_are_compared_with_others_of_their_size():
    hazard = Hazard("sensitive", "high", "a", 1, "", None)
    rows = [(5, True, [hazard]), (900, False, [hazard]), (6, True, []), (7, False, []), (200, True, [])]
    rows.append((1, False, [hazard._replace(level="note")]))
    assert tally([Replayed("", "", 0, *row) for row in rows]) == Tally(2, 1, 1, 1.5)


@pytest.mark.parametrize("line", ['sensitive = ["keys/"]', 'block = "high"'])
def test_a_setting_below_the_table_of_hazards_is_named(line):
    with pytest.raises(jitpredict.JitError, match="move it above"):
        load_settings(lambda _: f"[hazards]\n{line}\n".encode())
