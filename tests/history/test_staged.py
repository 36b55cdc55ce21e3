"""A staged change, the commit that it becomes and its mined row are the same."""

import pytest
from generated import generate
from mined import fresh, mined, on_history, staged_row
from repos import DAY, code

from jitpredict.errors import JitError

MESSAGE = "Fix a crash"


@pytest.fixture
def staged(repo, monkeypatch):
    def measure():
        repo.now += DAY
        monkeypatch.chdir(repo.path)
        for name, value in repo.environment().items():
            monkeypatch.setenv(name, value)
        return on_history(repo, lambda history: staged_row(history, MESSAGE + "\n"))

    return measure


def committed(repo, *options):
    repo.git("commit", "-q", "-m", MESSAGE, *options)
    return mined(repo)[repo.git("rev-parse", "HEAD")]


def test_the_first_commit(repo, staged):
    repo.stage({"a.py": code("a", 3)})
    row = staged()
    assert row["la"] == 3
    assert row == committed(repo)


def test_before_and_after_a_merge(repo, staged):
    commits, hashes = generate(repo, 1, 50)
    at = max(range(40), key=lambda i: len(commits[i].tree))
    mined(repo)
    repo.git("checkout", "-q", "-b", "side", hashes[at])
    first, *others = sorted(commits[at].tree.items())
    repo.stage({first[0]: None, "moved.py": first[1]} | {p: code("b", 2) + text[40:] for p, text in others})
    row = staged()
    assert row["suspects"]
    assert row == committed(repo)
    commit = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "main")
    repo.merge("-s", "ours", "side")
    assert mined(repo)[commit] == row == fresh(repo)[commit]


@pytest.mark.parametrize(
    "command",
    [
        "update-index --split-index",
        "update-index --index-version 4",
        "sparse-checkout set --sparse-index src",
        "add --intent-to-add later.py",
    ],
)
def test_kinds_of_index(repo, staged, command):
    repo.commit(files={"src/a.py": code("a", 5), "lib/b.py": code("b", 5), ".gitattributes": "*.py -diff\n"})
    repo.stage({"src/a.py": code("a", 7), "src/a U": "text\n"})
    repo.write({"later.py": code("c", 5), "src/a.py": code("a", 9)})
    repo.git(*command.split())
    row = staged()
    assert (row["nf"], row["la"]) == (2, 3)
    assert row == committed(repo)


def test_the_temporary_index_of_commit_all(repo, staged, monkeypatch):
    repo.commit(files={"a.py": code("a", 5)})
    repo.write({"a.py": code("a", 7), ".git/next-index": (repo.path / ".git/index").read_bytes()})
    repo.git("add", "-u", env={"GIT_INDEX_FILE": ".git/next-index"})
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    row = staged()
    monkeypatch.delenv("GIT_INDEX_FILE")
    assert row["la"] == 2
    assert row == committed(repo, "-a")


def test_unresolved_conflicts_are_refused(repo, staged):
    repo.commit(files={"a.py": code("a", 5)})
    repo.git("branch", "side")
    repo.commit(files={"a.py": code("b", 5)})
    repo.git("checkout", "-q", "side")
    repo.commit(files={"a.py": code("c", 5)})
    repo.try_git("merge", "main")
    with pytest.raises(JitError, match="unresolved conflicts"):
        staged()
