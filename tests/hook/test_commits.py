import shutil

import pytest
from hooked import START, attempt, harmless, risky, script, shown, verdicts
from repos import Repo

from jitpredict.hook.limits import MAX_CHANGE_BYTES

BLOCK = {".jitpredict.toml": 'block = "high"\n'}


def test_each_commit_gets_one_verdict_and_a_clean_one_takes_one_line(fully_hooked):
    clean = attempt(fully_hooked, harmless())
    assert verdicts(clean) == ["clean"]
    assert clean.stderr.count("\n") == 1
    assert verdicts(attempt(fully_hooked, risky())) == ["buggy"]
    assert fully_hooked.git("status", "--porcelain") == ""


def test_the_first_commit_and_an_empty_one(repo):
    repo.run("install")
    assert verdicts(attempt(repo, risky())) == ["buggy"]
    assert verdicts(attempt(repo, {}, "--allow-empty")) == ["clean"]


def test_an_amend_gets_a_second_verdict_only_if_it_differs(hooked):
    attempt(hooked, harmless())
    assert verdicts(attempt(hooked, harmless(), "--amend")) == ["clean"]
    attempt(hooked, risky())
    assert verdicts(attempt(hooked, harmless(), "--amend")) == ["clean", "buggy"]
    assert verdicts(attempt(hooked, {}, "--amend", message="Reworded")) == ["buggy"]


def test_an_aborted_commit_does_not_silence_the_next(hooked):
    assert attempt(hooked, harmless(), message="").returncode == 1
    assert verdicts(attempt(hooked, {}, "--no-verify")) == ["clean"]


def test_commit_all_and_commit_path_are_scored_from_their_own_index(started):
    started.run("install", "--hook", "pre-commit")
    (code,) = risky().values()
    started.write({"src/app.py": code, **harmless()})
    assert verdicts(started.try_git("commit", "-m", "Docs", "README.md")) == ["clean"]
    assert verdicts(started.try_git("-C", "src", "commit", "-am", "Code")) == ["buggy"]


def test_the_hook_says_what_score_says_of_another_authors_commit(started):
    started.run("install", "--hook", "commit-msg")
    said = attempt(started, risky(), "--author", "Bo <bo@example.com>", message="#7 Fix a crash").stderr
    assert said.partition(" buggy")[2] == started.run("score", "HEAD").stdout.partition(" buggy")[2] != ""


def test_a_linked_work_tree_and_a_submodule(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert verdicts(attempt(Repo(tmp_path / "linked", create=False), risky())) == ["buggy"]
    hooked.git("-c", "protocol.file.allow=always", "submodule", "add", str(hooked.path), "part")
    part = Repo(hooked.path / "part", create=False)
    part.run("install")
    assert verdicts(attempt(part, risky())) == ["buggy"]
    assert verdicts(attempt(hooked, {})) == ["clean"]


def test_a_bare_path_an_old_console_and_no_colour(hooked, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    files = {"src/日本.py": next(iter(risky().values()))}
    done = attempt(hooked, files, env={"PATH": str(tmp_path / "bin"), "NO_COLOR": "1"})
    assert verdicts(done) == ["buggy"] and "\x1b" not in done.stderr
    old_console = hooked.run("hook", "post-commit", env={"PYTHONIOENCODING": "cp1252"})
    assert "src/??.py" in old_console.stdout


def test_a_rebase_is_quiet(hooked):
    hooked.git("switch", "-qc", "topic")
    attempt(hooked, risky())
    hooked.git("switch", "-q", "main")
    attempt(hooked, harmless())
    done = hooked.try_git("rebase", "main", "topic")
    assert done.returncode == 0 and "jitpredict" not in done.stdout + done.stderr


@pytest.mark.parametrize("conflict", [False, True])
def test_a_merge_is_passed_over_in_one_line(fully_hooked, conflict):
    repo = fully_hooked
    repo.git("switch", "-qc", "topic")
    attempt(repo, risky() | (harmless() if conflict else {}), "--no-verify")
    repo.git("switch", "-q", "main")
    attempt(repo, harmless() | BLOCK, "--no-verify")
    done = repo.try_git("merge", "--no-edit", "topic")
    if conflict:
        done = attempt(repo, harmless())
    assert verdicts(done) == [] and done.stderr == "jitpredict: a merge is not scored as one change\n"


@pytest.mark.parametrize("stage", ["pre-commit", "commit-msg"])
def test_a_blocked_commit_is_told_how_to_go_ahead(started, stage):
    started.run("install", "--hook", stage, "--hook", "post-commit")
    assert verdicts(attempt(started, BLOCK)) == ["clean"]
    head = started.git("rev-parse", "HEAD")
    done = attempt(started, risky())
    assert done.returncode == 1 and shown(done) == ["buggy"] and "git commit --no-verify" in done.stderr
    assert started.git("rev-parse", "HEAD") == head
    assert verdicts(attempt(started, {}, "--no-verify")) == ["buggy"]


def test_commit_msg_honours_an_accepted_risk_but_not_in_a_comment(started, tmp_path):
    started.run("install", "--hook", "commit-msg")
    started.stage(BLOCK | risky())
    editor = script(tmp_path / "editor", r'printf "$TEXT" | cat - "$1" > "$1.new"; mv "$1.new" "$1"')
    for text, status in (("Add\n\n# Risk-Accepted: reviewed\n", 1), ("Add\n\nRisk-Accepted: reviewed\n", 0)):
        done = started.try_git("commit", "-v", env={"GIT_EDITOR": str(editor), "TEXT": text})
        assert (done.returncode, shown(done)) == (status, ["buggy"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [({".jitpredict.toml": 'blok = "high"'}, "blok"), ({".git/jitpredict/model.json": "{"}, "damaged")],
)
def test_a_failure_is_one_line_and_the_commit_goes_ahead(fully_hooked, files, cause):
    done = attempt(fully_hooked, files | risky())
    assert verdicts(done) == [] and done.stderr.count("\n") == 1 and cause in done.stderr


def test_nothing_is_imported_from_the_repository(hooked):
    trap = "open('imported', 'w')\n"
    files = dict.fromkeys(["sqlite3.py", "sitecustomize.py", "jitpredict/__init__.py"], trap)
    assert len(verdicts(attempt(hooked, START | files, env={"PYTHONPATH": "."}))) >= 1
    assert not (hooked.path / "imported").exists()


def test_a_huge_change_is_never_clean_unless_it_holds_no_code(hooked):
    filler = ("# " + "x" * 1000 + "\n") * (MAX_CHANGE_BYTES // 1000)
    hooked.stage({"notes.txt": filler})
    assert shown(hooked.run("hook", "pre-commit")) == ["clean"]
    hooked.stage({"src/huge.py": filler})
    assert shown(hooked.run("hook", "pre-commit")) == ["buggy"]


def test_a_risk_may_be_accepted_in_the_subject(started):
    started.run("install", "--hook", "commit-msg")
    assert attempt(started, BLOCK | risky()).returncode == 1
    assert verdicts(attempt(started, {}, message="Risk-Accepted: reviewed")) == ["buggy"]
