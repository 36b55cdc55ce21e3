import pytest
from repos import Repo

from jitpredict.errors import JitError
from jitpredict.git.log import read_log
from jitpredict.git.repository import Repository


def test_revisions_and_ranges(repo):
    first, second, third = (repo.commit(f"Step {name}") for name in ("one", "two", "three"))
    repo.git("tag", "-a", "-m", "Release", "v1", first)
    repository = Repository(str(repo.path))
    assert repository.resolve(["v1", ":/two", third[:8]]) == [first, second, third]
    assert repository.expand(["v1..", "HEAD", "v1"]) == [second, third, first]
    for name in ("nothing", "HEAD^{tree}", "--all", "", "HEAD\nHEAD", "@{upstream}"):
        with pytest.raises(JitError, match="unknown revision"):
            repository.resolve([name])


def test_a_hooks_variables_do_not_reach_another_repository(repo, tmp_path, monkeypatch):
    other = Repo(tmp_path / "other")
    head = other.commit()
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    assert Repository(str(other.path)).head == head


def test_a_repository_that_git_distrusts_is_refused_with_the_remedy(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    if repo.try_git("status").returncode == 0:
        pytest.skip("this git does not check owners")
    with pytest.raises(JitError, match=r"safe\.directory"):
        Repository(str(repo.path))


def test_a_commit_in_a_declared_encoding(repo):
    repo.git("config", "i18n.commitEncoding", "latin1")
    head = repo.commit("Caf\udce9\n\nBody", author="ren\udce9")
    (commit,) = read_log(Repository(str(repo.path)).view, [head])
    assert (commit.name, commit.message, commit.authored) == ("rené", "Café\n\nBody\n", repo.now)
