"""Whether a commit is a fix. One commit's answer must agree with the whole history's."""

import json

import pytest

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.labels.fixes import Fixes
from jitpredict.messages.fix_rules import FixRules
from jitpredict.project import Project

EXPORT = json.dumps([{"number": 1, "labels": ["bug"]}, {"number": 2, "labels": ["enhancement"]}])


def is_fix(repo, commit, at="HEAD"):
    def job(history):
        dataset, number = load_dataset(history, Selection(at)), history.node(commit).number
        answer = Fixes(history).is_fix(number, dataset.head)
        assert answer == (number in {fix.number for fix in dataset.fixes})
        return answer

    return with_history(Project(Repository(str(repo.path))), job)


@pytest.fixture
def start(repo):
    return repo.commit("Start", {"a.py": "a = 1\n", "CHANGES.md": "# Changes\n"})


@pytest.mark.parametrize(
    ("message", "setting", "expected"),
    [
        ("Fix the value", "", True),
        ("Add a value", "", False),
        ("Add a value", 'fix-patterns = ["^Add"]', True),
        ("Fix the value", 'not-fix-patterns = ["value"]', False),
        ("fix: resolve test failures on Windows", 'fix-commits = "fixes.txt"', True),
        ("Add a value for #1", 'issues = "issues.json"', True),
        ("Fix the value for #2", 'issues = "issues.json"', False),
    ],
)
def test_every_setting_counts(repo, start, message, setting, expected):
    commit = repo.commit(message, {"a.py": "a = 2\n"})
    repo.write({".jitpredict.toml": setting, "fixes.txt": commit[:9], "issues.json": EXPORT})
    assert is_fix(repo, commit) == expected


def test_a_changelog_shows_a_quiet_fix(repo, start):
    commit = repo.commit("Another value", {"a.py": "a = 2\n", "CHANGES.md": "# Changes\n- Fixed a crash\n"})
    assert is_fix(repo, commit)


@pytest.mark.parametrize("message", ["Merge branch 'bugfix/value'", "Merge the work on #1"])
def test_a_merge_speaks_for_its_branch_once_it_has_landed(repo, start, message):
    repo.git("checkout", "-b", "work")
    commit = repo.commit("Another value", {"a.py": "a = 2\n"})
    repo.git("checkout", "-")
    repo.git("merge", "--no-ff", "-m", message, "work")
    repo.write({".jitpredict.toml": 'issues = "issues.json"', "issues.json": EXPORT})
    assert is_fix(repo, commit)
    assert not is_fix(repo, commit, at="work")


@pytest.mark.parametrize("files", [{}, {"fixes.txt": "not a hash\n"}])
def test_a_missing_or_malformed_list_raises(repo, start, files):
    repo.write({".jitpredict.toml": 'fix-commits = "fixes.txt"', **files})
    with pytest.raises(JitError, match=r"fixes\.txt"):
        with_history(Project(Repository(str(repo.path))), Fixes)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("* add a toggle\n\n* fix: crash when the theme is null", False),
        ("* feat: toggle\n\n* fix: wrong colour, fixes #3\n\n* docs: toggle", False),
        ("* fix: crash when the theme is null\n\n* fix: wrong colour, fixes #3", True),
    ],
)
def test_a_squash_is_a_fix_only_if_most_of_its_commits_are(body, expected):
    assert FixRules().is_fix(f"Dark mode (#12)\n\n{body}") == expected
