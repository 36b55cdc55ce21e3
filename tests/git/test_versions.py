"""Old and new releases of git, and how git is found and read on each system."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from repos import code, jitpredict

from jitpredict.errors import JitError
from jitpredict.git import process, version
from jitpredict.git.process import find_git
from jitpredict.git.repository import Repository

needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")


@pytest.fixture
def git_that_claims(tmp_path, monkeypatch):
    """Puts on PATH a git that works as usual but gives another version."""

    def install(release):
        script = tmp_path / "bin" / "git"
        script.parent.mkdir()
        script.write_text(
            f'#!/bin/sh\ncase "$*" in version | *" version") echo "git version {release}"; exit; esac\n'
            f'[ -z "$GIT_TRACE2" ] || echo "version {release}" >&2\n'
            f'unset GIT_TRACE2; exec "{shutil.which("git")}" "$@"\n'
        )
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    return install


@needs_a_shell
@pytest.mark.parametrize("release", ["1.8.3.1", "2.9.5", "2.33.8"])
def test_an_old_git_is_refused_in_one_line_and_stops_no_commit(repo, git_that_claims, release):
    repo.commit()
    git_that_claims(release)
    refusal = f"git {'.'.join(release.split('.')[:2])} is too old; install git 2.34 or later"
    for said in (repo.run("score", "HEAD", expect=2).stderr, repo.run("hook", "pre-commit").stderr):
        assert refusal in said and said.count("\n") == 1


@needs_a_shell
@pytest.mark.parametrize("release", ["2.34.0", "2.39.5 (Apple Git-154)", "2.50.0.windows.1", "3.0.0-rc1"])
def test_a_later_git_is_accepted(repo, git_that_claims, release):
    head = repo.commit()
    git_that_claims(release)
    assert Repository(str(repo.path)).head == head


def test_opening_a_repository_takes_one_process(repo, monkeypatch):
    started, start = [], process.start
    monkeypatch.setattr(process, "start", lambda args, *rest: started.append(args[0]) or start(args, *rest))
    Repository(str(repo.path))
    assert started == ["rev-parse"]


@needs_a_shell
@pytest.mark.parametrize("oldest", [False, True])
@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_the_remedy_for_a_partial_clone_works(repo, tmp_path, git_that_claims, oldest, left_out):
    for step in range(4):
        repo.commit(files={f"src{step % 2}/app.py": code("a", 5 + step)})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", f"--filter={left_out}", "--no-checkout")
    if oldest:
        git_that_claims("2.34.1")
    remedy = re.search("`(.*?)`", clone.run("mine", "--out", "-", expect=2).stderr)[1]
    assert ("--refetch" in remedy) == (version.installed() >= (2, 36))
    subprocess.run(remedy, shell=True, cwd=clone.path, check=True, capture_output=True)
    assert clone.rows() == repo.rows()


def test_urls_and_bare_repositories_open_under_safe_bare_repository(repo, tmp_path):
    repo.commit(files={"app.py": code("a", 5)})
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    repo.git("config", "--global", "safe.bareRepository", "explicit")
    expected = repo.run("mine", "--out", "-").stdout
    url = repo.path.as_uri()
    for location in (tmp_path / "bare.git", tmp_path / "bare.git" / "refs", repo.path / ".git", url, url):
        assert jitpredict("-C", location, "mine", "--out", "-").stdout == expected


def test_a_bare_repository_that_a_checkout_supplies_stays_forbidden(repo, monkeypatch):
    head = repo.commit()
    repo.git("clone", "-q", "--bare", ".", "vendor/inner")
    repo.commit()
    repo.git("config", "--global", "safe.bareRepository", "explicit")
    if repo.try_git("-C", "vendor/inner", "rev-parse").returncode == 0:
        pytest.skip("this git has no safe.bareRepository")
    monkeypatch.chdir(repo.path / "vendor/inner")
    with pytest.raises(JitError, match=r"GIT_DIR=\."):
        Repository()
    monkeypatch.setenv("GIT_DIR", ".")
    assert Repository().head == head


def test_git_is_never_taken_from_the_current_folder(tmp_path, monkeypatch):
    real = find_git()
    (tmp_path / os.path.basename(real)).touch(mode=0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", os.path.dirname(real)]))
    assert find_git() == real


def test_output_in_any_encoding_survives():
    assert process.encode(process.decode(bytes(range(256)))) == bytes(range(256))
