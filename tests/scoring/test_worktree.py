import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from repos import code

import jitpredict
from jitpredict.git.repository import Repository
from jitpredict.git.view import MAX_FILE_BYTES
from jitpredict.git.worktree import all_staged

GUARDED = "def f(a):\n    if a is None:\n        return 0\n    return a.size\n"


def git_files(repo):
    files = (path for path in (repo.path / ".git").rglob("*") if path.is_file())
    return {
        path: path.read_bytes() for path in files if "jitpredict" not in path.relative_to(repo.path).parts
    }


def as_if_staged(repo):
    """The work tree's verdict, which must be that of staging it all, and must leave git's files alone."""
    before = git_files(repo)
    [found] = repo.json("score", "--worktree")["commits"]
    assert git_files(repo) == before
    repo.git("add", "-A")
    assert repo.json("score", "--staged")["commits"] == [found]
    return found


@pytest.fixture
def base(repo):
    repo.commit(
        files={"a.py": code("a", 20), "lib/b.py": code("b", 9), "f.py": GUARDED, ".gitignore": "out*"}
    )
    return repo


def test_staged_unstaged_and_untracked_work_counts_and_ignored_files_do_not(base):
    base.git("config", "core.splitIndex", "true")
    base.stage({"lib/b.py": code("b", 11)})
    base.write({"a.py": None, "moved.py": code("a", 21), "new.py": code("n", 4), "out.py": code("o", 50)})
    base.write({"f.py": "def f(a):\n    return a.size\n"})
    [from_folder] = jitpredict.score(base.path / "lib", worktree=True)
    found = as_if_staged(base)
    assert found["metrics"]["la"] == from_folder.metrics["la"] == 7
    assert [hazard["kind"] for hazard in found["hazards"]] == ["guard-removed"]


def test_line_endings_are_converted_as_git_would(base):
    base.git("config", "core.autocrlf", "true")
    base.write({"a.py": code("a", 21).replace("\n", "\r\n")})
    assert as_if_staged(base)["metrics"]["la"] == 1


def test_a_repository_without_a_commit(repo):
    repo.write({"a.py": code("a", 3)})
    assert as_if_staged(repo)["metrics"]["la"] == 3


def test_new_attributes_apply(base):
    base.write({"lib/.gitattributes": "x.py linguist-generated\n", "lib/x.py": code("x", 30)})
    assert as_if_staged(base)["metrics"]["code_la"] == 0


def test_a_huge_file_is_reported_and_not_read(base):
    base.write({"big.py": b"x = 1\n" * (MAX_FILE_BYTES // 6 + 1)})
    assert [file["path"] for file in as_if_staged(base)["unscored"]] == ["big.py"]


def test_the_files_of_nested_repositories_are_not_scored(base):
    type(base)(base.path / "born").commit(files={"x.py": code("x", 30)})
    type(base)(base.path / "unborn").write({"y.py": code("y", 30)})
    base.write({"a.py": code("a", 22)})
    assert jitpredict.score(base.path / "lib", worktree=True)[0].metrics["code_la"] == 2


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(base):
    base.git("sparse-checkout", "set", "--cone", "other")
    base.write({"a.py": code("a", 22)})
    metrics = as_if_staged(base)["metrics"]
    assert (metrics["la"], metrics["ld"]) == (2, 0)


def test_plain_score_says_when_it_leaves_work_out(base):
    base.write({"out.py": "ignored"})
    assert base.run("score").stderr == ""
    assert "no uncommitted work" in base.run("score", "--worktree").stderr
    base.write({"new.py": code("n", 2)})
    assert "--worktree" in base.run("score").stderr
    assert base.run("score", "HEAD").stderr == ""
    assert base.run("score", "--worktree").stdout.startswith("worktree: ")
    base.git("add", "-A")
    assert base.run("score").stderr == ""


def test_plain_score_starts_no_filter(base):
    base.git("config", "filter.x.clean", "touch ran; cat")
    base.git("config", "filter.x.required", "true")
    base.write({".gitattributes": "*.py filter=x\n"})
    os.utime(base.path / "a.py", (1, 1))
    assert "--worktree" in base.run("score").stderr
    assert not (base.path / "ran").exists()


def test_requests_that_cannot_be_met_get_one_line(base, tmp_path):
    assert "one of the two" in base.run("score", "--worktree", "--staged", expect=2).stderr
    bare = base.clone(tmp_path / "bare", "--bare")
    assert "no work tree" in bare.run("score", "--worktree", expect=2).stderr


def test_a_huge_file_is_not_copied(base):
    base.write({"lib/dump, 1.bin": os.urandom(MAX_FILE_BYTES + 1), "a.py": os.urandom(MAX_FILE_BYTES + 2)})
    with all_staged(Repository(str(base.path / "lib"))) as scratch:
        copied = sum(path.stat().st_size for path in Path(scratch.view.directory).rglob("*"))
    assert copied < 1 << 20
    assert "a.py" in [file["path"] for file in as_if_staged(base)["unscored"]]


def test_a_huge_file_that_is_only_touched_or_moved_has_not_changed(base):
    base.commit(files={"big.py": b"x = 1\n" * (MAX_FILE_BYTES // 6 + 1)})
    os.utime(base.path / "big.py", (1, 1))
    assert "no uncommitted work" in base.run("score", "--worktree").stderr
    (base.path / "big.py").rename(base.path / "moved.py")
    assert as_if_staged(base)["metrics"]["la"] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("SIGTERM", ["-m", "jitpredict", "score", "--worktree"]),
        ("SIGHUP", ["-m", "jitpredict", "review", "--worktree"]),
        ("SIGTERM", ["-c", "import jitpredict; jitpredict.score('.', worktree=True)"]),
    ],
)
def test_a_signal_leaves_no_copy_and_no_git(base, tmp_path_factory, name, start):
    temporary, fifo = tmp_path_factory.mktemp("temporary"), tmp_path_factory.mktemp("pipe") / "reached"
    os.mkfifo(fifo)
    waits_for_git = f"echo $PPID > '{fifo}'; while kill -0 $PPID; do sleep 0.05; done"
    base.git("config", "filter.slow.clean", waits_for_git)
    base.write({".env": "TOKEN=1\n", ".gitattributes": "z.bin filter=slow\n", "z.bin": "data"})
    env = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, *start], cwd=base.path, env=env) as running:
        git = int(fifo.read_text())
        running.send_signal(getattr(signal, name))
    assert running.returncode == -getattr(signal, name)
    assert not list(temporary.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(git, 0)
