import sqlite3

import pytest
from hooked import attempt, harmless, pull_many, risky, verdicts, wait_for_update

from jitpredict.git.diffs import staged_patches
from jitpredict.git.log import staged_commit
from jitpredict.git.repository import Repository
from jitpredict.history.store.files import writer_lock
from jitpredict.hook.assess import CATCH_UP_COMMITS, Change, assess
from jitpredict.project import Project
from jitpredict.scoring.model.file import save_model, shipped_model
from jitpredict.scoring.model.model import Model

BEHIND = "still reading the history"
WAIVED = "too little history to block"
BLOCK = {".jitpredict.toml": 'block = "buggy"\n'}


def store(repo):
    (path,) = (repo.path / ".git/jitpredict").glob("store-*.sqlite")
    return path


def test_a_small_history_is_simply_caught_up(hooked):
    pull_many(hooked, 20)
    assert BEHIND not in attempt(hooked, harmless()).stderr
    assert "22 commits" in hooked.run("doctor").stdout


@pytest.mark.parametrize("has_store", [False, True])
def test_far_behind_it_answers_at_once_and_catches_up_alone(hooked, has_store):
    if has_store:
        attempt(hooked, harmless())
    pull_many(hooked, CATCH_UP_COMMITS + 1)
    hooked.write({"src/app.py": next(iter(risky().values()))})
    done = hooked.try_git("commit", "-am", "With a temporary index")
    # If the history is read before post-commit runs, that may correct the band.
    assert verdicts(done) in (["buggy"], ["buggy", "buggy"]) and BEHIND in done.stderr
    assert wait_for_update(hooked) == ""
    assert BEHIND not in attempt(hooked, harmless()).stderr


def test_a_merge_that_cannot_be_checked_yet_says_so(hooked):
    hooked.git("branch", "side")
    pull_many(hooked, CATCH_UP_COMMITS + 1)
    hooked.git("switch", "-q", "side")
    hooked.stage({"side.py": "side = 1\n"})
    hooked.git("-c", "core.hooksPath=none", "commit", "-m", "Add a side")
    hooked.git("merge", "--no-commit", "main")
    assert "not checked for lost work" in hooked.try_git("commit", "-m", "Merge").stderr
    assert wait_for_update(hooked) == ""


def test_the_store_of_other_settings_stands_in(hooked):
    pull_many(hooked, CATCH_UP_COMMITS + 1)
    hooked.run("score", "HEAD")
    hooked.stage({"src/counter.py": "count = 0\n", ".mailmap": "Cy <cy@example.com> <old@example.com>\n"})
    repository = Repository(str(hooked.path))
    change = Change(staged_commit(repository, None), staged_patches(repository), Project(repository))
    found = assess([change], [repository.head])
    assert BEHIND in found.caveat and found.verdicts[0].metrics["ndev"] == 1
    assert wait_for_update(hooked) == ""


def test_a_writer_does_not_hold_up_a_commit(hooked):
    attempt(hooked, harmless())
    with writer_lock(f"{store(hooked)}.lock", None) as held:
        assert held and verdicts(attempt(hooked, risky())) == ["buggy"]


@pytest.mark.parametrize("damage", ["file", "values"])
def test_a_damaged_store_is_rebuilt_behind_the_commit(hooked, damage):
    attempt(hooked, harmless())
    if damage == "file":
        store(hooked).write_bytes(b"not a database" * 500)
        assert "unusable" in hooked.run("doctor", expect=2).stdout
    else:
        connection = sqlite3.connect(store(hooked), isolation_level=None)
        connection.execute("UPDATE commits SET node = x'0102030405'")
        connection.close()
    hooked.stage(risky())
    assert verdicts(hooked.run("hook", "pre-commit")) == ["buggy"]
    assert wait_for_update(hooked) == ""
    assert "2 commits" in hooked.run("doctor").stdout
    assert BEHIND not in attempt(hooked, {}).stderr


def test_a_stale_model_is_mentioned_once(hooked):
    data = shipped_model().data
    trained = data["trained"] | {"head": hooked.git("rev-parse", "HEAD"), "time": hooked.now, "commits": 1}
    model = Model(data | {"origin": "local", "trained": trained})
    save_model(model, str(hooked.path / ".git/jitpredict/model.json"))
    assert "behind" not in attempt(hooked, harmless()).stderr
    pull_many(hooked, 120)
    hooked.run("score", "HEAD")
    assert "the model is 121 commits behind" in hooked.run("doctor").stdout
    assert attempt(hooked, harmless()).stderr.count("jitpredict train") == 1
    assert "behind" not in attempt(hooked, harmless()).stderr


@pytest.mark.parametrize(("stored", "status"), [(0, 0), (20, 0), (2 * CATCH_UP_COMMITS, 1)])
def test_a_verdict_blocks_only_with_most_of_its_history(started, stored, status):
    if stored:
        pull_many(started, stored)
        started.run("score", "HEAD")
    pull_many(started, CATCH_UP_COMMITS + 1)
    started.stage(BLOCK | risky())
    said = started.run("hook", "pre-commit", expect=status).stdout
    assert BEHIND in said and (WAIVED in said) == (status == 0)
    assert wait_for_update(started) == ""
    assert BEHIND not in started.run("hook", "pre-commit", expect=1).stdout


def test_a_failed_update_gives_its_remedy(started, tmp_path):
    pull_many(started, CATCH_UP_COMMITS + 1)
    started.git("config", "uploadpack.allowFilter", "true")
    clone = started.clone(tmp_path / "clone", "--filter=blob:none")
    clone.stage(BLOCK | risky())
    clone.run("hook", "pre-commit")
    assert wait_for_update(clone)
    said = clone.run("hook", "pre-commit").stdout
    assert "--no-filter" in said and BEHIND not in said
    clone.git("-c", f"alias.remedy=!{said.split('`')[1]}", "remedy")
    clone.run("score")
    assert "failed" not in clone.run("hook", "pre-commit", expect=1).stdout


def test_a_shallow_clone_is_marked_and_never_blocks(started, tmp_path):
    pull_many(started, CATCH_UP_COMMITS + 1)
    clone = started.clone(tmp_path / "clone", "--depth=1")
    clone.run("install", "--hook=pre-commit", "--hook=pre-push")
    for done in (attempt(clone, BLOCK | risky()), clone.try_git("push", "origin", "main:topic")):
        assert verdicts(done) == ["buggy"] and f"`git fetch --unshallow`; {WAIVED}]" in done.stderr
    assert "git fetch --unshallow" in clone.run("score").stderr
    assert "git fetch --unshallow" in clone.run("doctor", expect=2).stdout
    clone.git("fetch", "-q", "--unshallow")
    clone.stage(risky())
    assert f"[{BEHIND}; {WAIVED}]" in clone.run("hook", "pre-commit").stdout  # From the shallow store.
    assert wait_for_update(clone) == ""
    assert "shallow" not in clone.run("hook", "pre-commit", expect=1).stdout + clone.run("doctor").stdout


def test_another_branch_that_is_shallow_changes_nothing(started, tmp_path):
    clone = started.clone(tmp_path / "clone")
    pull_many(started, 3)
    clone.git("fetch", "-q", "--depth=1")
    clone.stage(BLOCK | risky())
    assert (clone.path / ".git/shallow").exists()
    assert "shallow" not in clone.run("hook", "pre-commit", expect=1).stdout + clone.run("score").stderr
