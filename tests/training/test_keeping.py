"""What training and mining must keep, and what they must forget."""

import os

import pytest
from repos import Repo, code

from jitpredict.filesystem import write_atomically
from jitpredict.git.repository import Repository
from jitpredict.project import Project
from jitpredict.scoring.model.file import find_model


def test_an_orphan_branch_leaves_the_trained_model(work, tmp_path):
    path = work.path / ".git/jitpredict/model.json"
    trained = path.read_bytes()
    work.git("worktree", "add", "-q", "--detach", str(tmp_path / "pages"))
    pages = Repo(tmp_path / "pages", create=False)
    pages.git("switch", "-q", "--orphan", "pages")
    pages.commit("Start", {"a.py": code("a", 3)})
    assert "Kept the trained model" in pages.run("train").stdout and path.read_bytes() == trained


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o664])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    path = tmp_path / "out.csv"
    path.touch()
    path.chmod(mode)
    write_atomically(str(path), b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)


def test_a_purged_commit_leaves_every_store(repo):
    def traces():
        """Rows are compressed, so the commit's hash stands for its row."""
        files = [p for p in (repo.path / ".git/jitpredict").iterdir() if p.is_file()]
        return [p for p in files if b"hunter2" in p.read_bytes() or purged.encode() in p.read_bytes()]

    repo.commit("Start", {"a.py": code("a", 3)})
    purged = repo.commit("Use hunter2", {"b.py": code("b", 3)})
    repo.run("score", "HEAD")
    repo.write({".jitpredict.toml": 'exclude = ["b.py"]'})
    repo.run("score", "HEAD")
    assert len(traces()) == 2
    repo.git("reset", "-q", "--hard", "HEAD^")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    repo.run("train")
    assert traces() == []


def test_a_read_only_git_directory_uses_its_trained_model(work, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Root may write anywhere.
    project = Project(Repository(str(work.path)))
    assert ".cache" in project.repository.state_dir and find_model(project).origin == "local"
