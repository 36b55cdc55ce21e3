"""Merges and rebases are told of an undone fix, and of nothing else. A declared revert gets a note."""

import pytest
from hooked import add_remote, attempt, harmless, risky

BROKEN = """def load(path, limit):
    handle = open_archive(path)
    data = handle.read(limit)
    return parse_records(data)
"""
GUARD = "    if handle.size > limit:\n        raise ArchiveTooLarge(path, handle.size)\n"
FIXED = BROKEN.replace("    data =", GUARD + "    data =")
STALE = BROKEN.replace("handle.read(limit)", "handle.read_chunk(limit)")
STAGES = [f"--hook={stage}" for stage in ("pre-commit", "commit-msg", "post-commit")]
UNDOES = "flagged as buggy: it undoes a fix"


@pytest.fixture
def fix(repo):
    """Main has a fix. The branch `topic`, which is checked out, conflicts with it."""
    repo.commit("Start", {"load.py": BROKEN, **harmless()})
    repo.git("branch", "topic")
    fix = repo.commit("Fix a crash on archives that are too large", {"load.py": FIXED})
    repo.git("checkout", "-q", "topic")
    repo.commit("Read by chunks", {"load.py": STALE, **risky()})
    return fix


def said(done):
    assert "Traceback" not in done.stderr and "not scored:" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def merge(repo, content):
    assert repo.try_git("merge", "main").returncode == 1
    return attempt(repo, {"load.py": content}, message="Merge main")


@pytest.mark.parametrize("stages", [STAGES, *([stage] for stage in STAGES)], ids=" ".join)
def test_hooks_tell_once_of_a_merge_that_undoes_a_fix(repo, fix, stages):
    repo.run("install", *stages)
    text = said(merge(repo, STALE))
    assert (text.count(UNDOES), text.count(fix[:7])) == (1, 1) and "the model rates" not in text


def test_a_good_merge_has_no_verdict(repo, fix):
    repo.run("install", *STAGES)
    text = said(merge(repo, FIXED.replace(".read(", ".read_chunk(")))
    assert text.splitlines() == ["jitpredict: a merge is not scored as one change"]
    assert repo.json("score", "HEAD")["commits"] == []


def test_a_bad_merge_is_blocked(repo, fix):
    repo.commit("Block", {".jitpredict.toml": 'block = "high"\n'})
    repo.run("install")
    done = merge(repo, STALE)
    assert done.returncode == 1 and UNDOES in said(done)


def test_score_the_gate_and_a_push_tell_of_a_bad_merge(repo, fix, tmp_path):
    add_remote(repo, tmp_path / "remote")
    repo.git("push", "origin", "main", "topic")
    merge(repo, STALE)
    head = repo.git("rev-parse", "HEAD")
    (verdict,) = repo.json("score", "HEAD")["commits"]
    assert (verdict["band"], verdict["hazards"][0]["commit"]) == ("high", fix)
    judged = repo.json("gate", "main..HEAD", expect=1)
    assert [c["commit"] for c in judged["commits"] if c["hazards"]] == [head]
    assert judged["change"]["hazards"][0]["commit"] == fix
    repo.run("install", "--hook=pre-push")
    assert fix[:7] in said(repo.try_git("push", "origin", "topic"))


@pytest.mark.parametrize("undone", [True, False])
def test_a_rebase_speaks_only_of_an_undone_fix(repo, fix, undone):
    repo.run("install", *STAGES)
    assert repo.try_git("rebase", "main").returncode == 1
    repo.stage({"load.py": STALE if undone else FIXED})
    text = said(repo.try_git("rebase", "--continue", env={"GIT_EDITOR": "true"}))
    assert text.count("jitpredict") == text.count(UNDOES) == text.count(fix[:7]) == undone


def test_a_revert_is_declared_before_it_has_a_message(repo, fix):
    repo.git("checkout", "-q", "main")
    repo.commit("Block", {".jitpredict.toml": 'block = "buggy"\n'})
    repo.run("install")
    repo.git("revert", "--no-commit", fix)
    done = repo.try_git("commit", "-q", "--no-edit")
    assert done.returncode == 0 and said(done).count("Note: load.py:") == 1


def test_a_revert_in_a_range_excuses_only_itself(repo, fix):
    repo.git("checkout", "-q", "main")
    repo.commit("Add a constant", {"limits.py": "LIMIT = 5\n"})
    repo.git("revert", "--no-edit", fix)
    change = repo.json("gate", f"{fix}..HEAD")["change"]
    assert {hazard["level"] for hazard in change["hazards"]} == {"note"}
    repo.git("reset", "-q", "--hard", "HEAD^")
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit("Tidy up", {"load.py": BROKEN})
    assert repo.json("gate", f"{fix}..HEAD", expect=1)["change"]["hazards"][0]["commit"] == fix
