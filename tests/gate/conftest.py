import json

import pytest
from github_server import GitHub
from repos import code


@pytest.fixture
def repo(repo):
    """Two commits on main, with the branch `topic` checked out."""
    repo.commit("Start", {"README.md": "Hello\n", "core.py": code("core", 30)})
    repo.commit("Add a helper", {"helper.py": code("helper", 5)})
    repo.git("checkout", "-q", "-b", "topic")
    return repo


@pytest.fixture
def hub():
    with GitHub() as server:
        yield server


@pytest.fixture
def github(tmp_path):
    """The variables of a runner that handles this event."""

    def environment(name, ref, sha, **event):
        path = tmp_path / "event.json"
        path.write_text(json.dumps({"repository": {"default_branch": "main"}, **event}))
        return {
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(path),
            "GITHUB_REF": ref,
            "GITHUB_SHA": sha,
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        }

    return environment
