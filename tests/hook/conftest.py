import pytest
from hooked import START


@pytest.fixture(autouse=True)
def _cached_bytecode(monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture
def started(repo):
    repo.commit("Start", START)
    return repo


@pytest.fixture
def hooked(started):
    started.run("install")
    return started


@pytest.fixture
def fully_hooked(started):
    started.run("install", "--hook=pre-commit", "--hook=commit-msg", "--hook=post-commit")
    return started
