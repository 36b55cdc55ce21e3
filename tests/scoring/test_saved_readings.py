"""A long range is read once, and gives what reading it again would give."""

import pytest

import jitpredict
from jitpredict.scoring import reading

GUARDED = "def load(x):\n    if x is None:\n        return None\n    return x.read()\n"


@pytest.fixture
def scored(repo, monkeypatch):
    monkeypatch.setattr(reading, "FEWEST_SAVED", 2)
    repo.commit("Start", {"a.py": GUARDED, "README.md": "Hello\n"})
    repo.commit("Use hunter2", {"a.py": "def load(x):\n    return x.read()\n"})
    repo.commit("Add b", {"b.py": GUARDED.replace("load", "save"), "README.md": "Bye\n"})
    return lambda: jitpredict.score(repo.path, ["HEAD~2", "HEAD~1", "HEAD"])


@pytest.fixture
def searched(monkeypatch):
    """The subjects of the commits whose hazards are looked for."""
    seen, find = [], reading.find_hazards
    monkeypatch.setattr(
        reading, "find_hazards", lambda change: seen.append(change.message.strip()) or find(change)
    )
    return seen


def test_kept_verdicts_are_the_same_and_survive_damage(repo, scored, searched):
    first = scored()
    assert first[1].hazards and first[2].lines and first[2].unscored
    assert repr(scored()) == repr(first) and len(searched) == 3
    (store,) = (repo.path / ".git/jitpredict").glob("*.sqlite")
    store.write_bytes(b"damaged" * 100)
    assert scored() == first == scored() and len(searched) == 6


def test_new_settings_give_new_hazards(repo, scored):
    scored()
    repo.write({".jitpredict.toml": 'sensitive = ["b.py"]'})
    assert [hazard.kind for hazard in scored()[2].hazards] == ["sensitive"]


def test_a_new_model_gives_new_risks_with_the_kept_hazards(repo, scored, searched):
    from jitpredict.scoring.model.file import shipped_model
    from jitpredict.scoring.model.model import Model

    first, shipped = scored(), shipped_model()
    model = Model(shipped.data | {"intercept": shipped.intercept + 2})
    second = jitpredict.score(repo.path, "HEAD~2..HEAD", model=model)
    assert second[1].probability > first[2].probability
    assert second[0].hazards == first[1].hazards and len(searched) == 3


def test_a_change_to_a_migration_is_always_read(repo, scored, searched):
    repo.commit("Drop it", {"migrations/002_drop.sql": "DROP TABLE users;\n"})
    assert scored() == scored()
    assert searched[2:] == ["Drop it", "Drop it"]


def test_a_purged_commit_leaves_the_kept_results(repo, scored):
    scored()

    def is_kept():
        files = (repo.path / ".git/jitpredict").glob("*.sqlite*")
        return any(b"if x is None" in file.read_bytes() for file in files)

    repo.run("train")
    assert is_kept()
    repo.git("reset", "-q", "--hard", "HEAD~2")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    repo.run("train")
    assert not is_kept()
