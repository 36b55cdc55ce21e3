import subprocess

import pytest
from hooked import add_remote, harmless, pull_many, risky, script, shown, verdicts

from jitpredict.hook.push import MAX_COMMITS, MAX_SHOWN


@pytest.fixture
def pushing(started, tmp_path):
    add_remote(started, tmp_path / "origin")
    started.git("push", "-q", "origin", "main")
    started.run("install", "--hook", "pre-push")
    return started


def test_every_ref_is_scored_and_each_commit_once(pushing):
    pushing.commit("Docs", harmless())
    pushing.git("switch", "-qc", "topic")
    flagged = pushing.commit("Engine", risky())
    pushing.git("tag", "-am", "Release", "v1")
    pushing.git("tag", "blob", "HEAD:README.md")
    done = pushing.try_git("push", "origin", "main", "topic", "v1", "blob")
    assert verdicts(done) == ["buggy"]
    assert "pushing 2 commits: 1 flagged as buggy" in done.stderr and flagged[:10] in done.stderr


def test_published_commits_and_deleted_refs_are_quiet(pushing):
    for refspec in ("main:refs/heads/copy", ":copy", "main"):
        done = pushing.try_git("push", "origin", refspec)
        assert done.returncode == 0 and "jitpredict" not in done.stderr


def test_refs_that_a_step_does_not_read_cause_no_noise(pushing):
    """Git may run the hook with SIGPIPE ignored. These refs are more than a pipe holds."""
    head = pushing.git("rev-parse", "HEAD").strip()
    refs = "".join(f"(delete) {'0' * 40} refs/heads/old-{number} {head}\n" for number in range(1000))
    command = ["sh", "-c", "trap '' PIPE; .git/hooks/pre-push origin url"]
    done = subprocess.run(command, cwd=pushing.path, input=refs, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_merge_is_left_out_and_a_remote_commit_may_be_unknown(pushing):
    pushing.git("switch", "-qc", "topic")
    pushing.commit("Docs", harmless())
    pushing.git("switch", "-q", "main")
    head = pushing.merge("topic")
    done = pushing.run("hook", "pre-push", feed=f"refs/heads/main {head} refs/heads/main {'1' * 40}\n")
    assert done.stdout == "jitpredict: pushing 1 commit: clean\n"


def test_a_push_is_blocked_unless_the_risk_is_accepted(pushing):
    pushing.commit("Engine", risky() | {".jitpredict.toml": 'block = "buggy"'})
    done = pushing.try_git("push", "origin", "main")
    assert done.returncode == 1 and "git push --no-verify" in done.stderr
    pushing.git("commit", "--amend", "-m", "Engine\n\nRisk-Accepted: reviewed")
    assert verdicts(pushing.try_git("push", "origin", "main")) == ["buggy"]


def test_the_output_is_bounded(pushing):
    pull_many(pushing, MAX_COMMITS)
    for _ in range(MAX_SHOWN + 1):
        pushing.commit("Engine", risky())
    pushing.run("score", "HEAD")
    done = pushing.try_git("push", "origin", "main")
    assert shown(done) == ["buggy"] * MAX_SHOWN and f"only the newest {MAX_COMMITS}" in done.stderr


def test_an_earlier_hook_gets_the_same_input_and_arguments(started, tmp_path):
    add_remote(started, tmp_path / "origin")
    script(started.path / ".git/hooks/pre-push", 'echo "$1" > .git/seen; cat >> .git/seen')
    started.run("install", "--hook", "pre-push")
    head = started.commit("Engine", risky())
    assert "buggy" in verdicts(started.try_git("push", "origin", "main"))
    expected = f"origin\nrefs/heads/main {head} refs/heads/main {'0' * 40}\n"
    assert (started.path / ".git/seen").read_text() == expected
