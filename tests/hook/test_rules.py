import shutil
import signal
import sys
from pathlib import Path

import pytest
from hooked import add_remote, attempt, harmless, pull_many, risky, shown

from jitpredict.filesystem import bundled
from jitpredict.hook import background
from jitpredict.hook.limits import OutOfTime, time_limit
from jitpredict.hook.push import MAX_COMMITS

BLOCK = 'block = "buggy"\n'
EXCUSES = [
    {".gitattributes": "src/** linguist-generated\n"},
    {"src/.gitattributes": "* linguist-vendored\n"},
    {".jitpredict.toml": BLOCK + 'exclude = ["src/"]'},
    {".jitpredict.toml": BLOCK + 'model = "README.md"'},
    {".jitpredict.toml": 'block = "never"'},
    {".jitpredict.toml": "not toml"},
    {".jitpredict.toml": None},
]


@pytest.fixture
def blocking(started, tmp_path):
    started.commit("Block", {".jitpredict.toml": BLOCK})
    add_remote(started, tmp_path / "origin")
    started.git("push", "-q", "origin", "main")
    started.run("install", "--hook=pre-commit", "--hook=pre-push")
    return started


@pytest.mark.parametrize("excuse", EXCUSES)
def test_a_change_does_not_choose_its_own_rules(blocking, excuse):
    done = attempt(blocking, risky() | excuse)
    assert (done.returncode, shown(done)) == (1, ["buggy"])
    attempt(blocking, {}, "--no-verify")
    assert "push stopped" in blocking.try_git("push", "origin", "main").stderr


def test_a_mark_in_an_earlier_commit_counts(blocking):
    for files in (EXCUSES[0], risky()):
        assert attempt(blocking, files).returncode == 0
    assert blocking.try_git("push", "origin", "main").returncode == 0


@pytest.mark.parametrize("excuse", [{}, {".jitpredict.toml": None}])
def test_a_long_push_is_scored_whole(blocking, excuse):
    attempt(blocking, risky() | excuse, "--no-verify")
    pull_many(blocking, 4 * MAX_COMMITS)
    done = blocking.try_git("push", "origin", "main")
    assert done.returncode == 1 and "push stopped" in done.stderr and "only the newest" not in done.stderr


def test_the_update_leaves_a_deleted_clone_deleted(started, monkeypatch):
    started.run("score", "HEAD")
    monkeypatch.chdir(started.path)
    monkeypatch.setattr("os.nice", lambda _: 0)
    monkeypatch.setattr(sys, "argv", ["update", started.commit("Docs", harmless())])
    update = background._update
    monkeypatch.setattr(background, "_update", lambda *args: (shutil.rmtree(started.path), update(*args)))
    background.main()
    assert not started.path.exists()


def test_the_time_limit_needs_no_timer(monkeypatch):
    monkeypatch.delattr(signal, "setitimer")
    with pytest.raises(OutOfTime), time_limit(0.01):
        sum(1 for _ in range(10**9))


def test_doctor_names_the_patterns_that_match_nothing(hooked):
    hooked.commit("Add", {"old/a.py": "a = 1\n"})
    hooked.commit("Remove", {"old/a.py": None})
    hooked.write({".jitpredict.toml": 'exclude = ["old/", "!src/app.py", "scr/"]\ninclude = ["*.zig"]'})
    faults = [line for line in hooked.run("doctor", expect=2).stdout.splitlines() if "FAULT" in line]
    assert [line.split('"')[1] for line in faults] == ["*.zig", "scr/"]


@pytest.mark.parametrize(
    "unstaged",
    [
        {".jitpredict.toml": 'blok = "buggy"'},
        {".jitpredict.toml": None},
        {".gitattributes": "* linguist-generated\n"},
        {"model.json": "{"},
        {"fixes.txt": "not a hash\n"},
    ],
)
def test_the_work_tree_does_not_choose_the_rules(blocking, unstaged):
    settings = BLOCK + 'model = "model.json"\nfix-commits = "fixes.txt"\n'
    model = Path(bundled("models", "shipped.json")).read_text()
    attempt(blocking, {".jitpredict.toml": settings, "model.json": model, "fixes.txt": ""}, "--no-verify")
    blocking.run("install", "--hook=commit-msg")
    blocking.stage(risky())
    blocking.write(unstaged | {".git/message": "Add"})
    blocking.run("hook", "commit-msg", ".git/message", expect=1)
    done = blocking.try_git("commit", "-m", "Add")
    assert (done.returncode, shown(done)) == (1, ["buggy"])
    blocking.git("commit", "-m", "Add", "--no-verify")
    assert "push stopped" in blocking.try_git("push", "origin", "main").stderr


def test_settings_that_are_not_committed_can_block(hooked):
    hooked.write({".jitpredict.toml": BLOCK, ".git/info/exclude": ".jitpredict.toml\n"})
    assert attempt(hooked, risky() | EXCUSES[0]).returncode == 1


def test_the_update_reads_the_rules_of_the_hook_that_started_it(blocking, monkeypatch):
    head = blocking.git("rev-parse", "HEAD")
    blocking.write({".jitpredict.toml": "not toml", ".git/jitpredict/update.outcome": "failed"})
    monkeypatch.chdir(blocking.path)
    monkeypatch.setattr("os.nice", lambda _: 0)
    monkeypatch.setattr(sys, "argv", ["update", head])
    monkeypatch.setenv(background._RULES_OF, head)
    background.main()
    assert (blocking.path / ".git/jitpredict/update.outcome").read_text() == ""
