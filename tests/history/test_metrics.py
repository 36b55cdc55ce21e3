import pytest
from generated import Reference, generate
from mined import forget, fresh, mined, on_history, pick
from repos import code

from jitpredict.history import history as history_module
from jitpredict.history.feature_names import KAMEI
from jitpredict.history.ownership import SHIFT
from jitpredict.history.store import revisions


@pytest.mark.parametrize("seed", range(4))
def test_all_metrics_equal_the_reference(repo, seed):
    commits, hashes = generate(repo, seed, 90)
    expected, rows = Reference(repo, commits, hashes).metrics, mined(repo)
    assert rows.keys() == expected.keys()
    for commit, metrics in expected.items():
        assert {name: rows[commit][name] for name in KAMEI} == pytest.approx(metrics), commit


def test_the_order_of_mining_the_caches_and_the_workers_change_nothing(repo, monkeypatch):
    _, hashes = generate(repo, 7, 150)
    expected = mined(repo)
    forget(repo)
    for commit in (hashes[60], hashes[20], hashes[110], hashes[95]):
        assert mined(repo, commit).items() <= expected.items()
    assert mined(repo) == expected
    monkeypatch.setattr(history_module, "_PARALLEL_FROM", 1)
    monkeypatch.setattr(history_module, "_SMALLEST_BATCH", 1)
    assert fresh(repo, jobs=2) == expected
    monkeypatch.setattr(history_module, "_SAVE_EVERY", 17)
    monkeypatch.setattr(revisions, "_NEWEST_LINES", 0)
    monkeypatch.setattr(revisions, "_SUPERSEDED_LINES", 0)
    assert fresh(repo) == expected
    monkeypatch.setattr(revisions, "_MAX_STEPS", 1)
    assert fresh(repo) == expected


@pytest.mark.parametrize("seed", range(2))
def test_the_stored_owners_are_those_that_were_mined(repo, seed):
    generate(repo, seed, 60)

    def both(history):
        history.update([repo.git("rev-parse", "HEAD")])
        kept = history.miner.revisions
        made = kept._newest.revisions | kept._superseded.revisions
        return made, {identity: revisions.Revisions(history.database)._load(identity) for identity in made}

    in_memory, stored = on_history(repo, both)
    assert in_memory
    assert stored == in_memory


def test_the_textbook_example(repo):
    repo.commit(files={"a/one.py": code("a", 10)}, author="x")
    repo.commit(files={"b/c/two.py": code("b", 20), "three.py": code("c", 60)}, author="x")
    repo.commit(files={"b/c/two.py": code("b", 21), "three.py": code("c", 59)}, author="y", days=400)
    files = {"a/one.py": code("a", 40), "b/c/two.py": code("b", 41), "three.py": code("c", 49)}
    last = repo.commit("Fix a crash", files, author="x", days=3)
    expected = (3, 3, 3, 1.459148, 50, 10, 30, 1, 2, (404 + 3 + 3) / 3, 2, 2, 1, 2)
    assert pick(mined(repo)[last], " ".join(KAMEI)) == pytest.approx(expected)


def test_lt_is_the_true_line_count_after_a_rename_and_a_deletion(repo):
    repo.commit(files={"old.py": code("a", 50)})
    repo.commit(files={"old.py": None, "new.py": code("a", 50)}, author="bob")
    repo.commit(files={"new.py": code("a", 30)}, author="cy")
    last = repo.commit(files={"new.py": code("a", 31)})
    assert pick(mined(repo)[last], "lt ndev") == (30, 3)


def test_both_authors_of_the_same_change_count(repo):
    repo.commit(files={"a.py": code("a", 5)})
    repo.git("branch", "side")
    first = repo.commit(files={"a.py": code("a", 6)}, author="bob")
    repo.git("checkout", "-q", "side")
    repo.commit(files={"a.py": code("a", 6)}, author="cy")
    repo.merge("main")
    last = repo.commit(files={"a.py": code("a", 5)})
    assert pick(mined(repo)[last], "ndev age") == (3, 2)
    assert list(mined(repo)[last]["suspects"]) == [first]


def test_owners_after_a_conflict_and_a_rename_are_those_of_git_blame(repo):
    repo.commit(files={"a.py": code("a", 20)})
    repo.git("branch", "side")
    repo.commit(files={"a.py": code("a", 10) + code("main", 2) + code("a", 10, 10)})
    repo.git("checkout", "-q", "side")
    repo.commit(files={"a.py": None, "b.py": code("a", 10) + code("side", 2) + code("a", 10, 10)})
    assert repo.try_git("merge", "main").returncode == 1
    merged = code("a", 10) + code("main", 2) + code("own", 1) + code("side", 2) + code("a", 10, 10)
    head = repo.commit("Merge", {"b.py": merged})

    def owners(history):
        history.update([head])
        revision = history.miner.revision(
            "b.py", repo.git("rev-parse", "@:b.py"), history.node(head).ancestry
        )
        return [history.numbered(owner >> SHIFT).hash for owner in revision.lineage.owners]

    blamed = [line.split()[0] for line in repo.git("blame", "--root", "-l", "-w", "b.py").splitlines()]
    assert len(set(blamed)) == 4
    assert on_history(repo, owners) == blamed


def test_an_update_equals_a_fresh_run(repo, tmp_path):
    _, hashes = generate(repo, 3, 40)
    clone = repo.clone(tmp_path / "clone")
    path = min(p.relative_to(repo.path).as_posix() for p in repo.path.rglob("*.py"))

    def pull():
        repo.commit(files={path: code("pulled", 9)})
        clone.git("pull", "-q")

    def amend():
        clone.stage({"own.py": code("own", 4)})
        clone.git("commit", "-q", "--amend", "-m", "Fix a crash", author="bob")

    def rebase():
        clone.git("reset", "-q", "--hard", "origin/main")
        clone.commit(files={"own.py": code("own", 5)})
        mined(clone)
        repo.commit(files={path: code("pulled", 7)})
        clone.git("pull", "-q", "--rebase")

    def force_push():
        repo.git("reset", "-q", "--hard", hashes[25])
        repo.commit(files={path: code("pulled", 9)}, author="bob")
        clone.git("fetch", "-q")
        clone.git("reset", "-q", "--hard", "origin/main")

    def collect():
        clone.git("reflog", "expire", "--expire=now", "--all")
        clone.git("gc", "-q", "--prune=now")
        clone.commit(files={path: code("pulled", 7)})

    def switch():
        clone.git("checkout", "-q", "-b", "other", "HEAD~3")
        clone.commit(files={path: code("pulled", 7)})

    mined(clone)
    for step in (pull, amend, rebase, force_push, collect, switch):
        step()
        assert mined(clone) == mined(clone.clone(tmp_path / step.__name__)), step.__name__
