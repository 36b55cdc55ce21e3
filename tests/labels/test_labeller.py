"""The labels that `mine` writes."""

import json
import time

import pytest
from repos import code

from jitpredict.git.repository import Repository
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.labels.labeller import MOST_BLAMED
from jitpredict.project import Project


def labels(repo):
    """Each buggy commit, with the commit that made that known."""

    def job(history):
        node, found = history.numbered, {}
        for fix in load_dataset(history, Selection()).fixes:
            for number in fix.blamed:
                found.setdefault(node(number).hash, node(fix.known).hash)
        return found

    return with_history(Project(Repository(str(repo.path))), job)


def settings(repo, text, **files):
    repo.write({".jitpredict.toml": text, **files})


@pytest.fixture
def bug(repo):
    repo.commit("Start", {"a.py": code("a", 9), "README.md": "Hello\n", "CHANGES.md": "# Changes\n"})
    return repo.commit("Add b", {"b.py": "b = 1\n"})


def test_every_owner_of_the_replaced_code_is_labelled(repo, bug):
    second = repo.commit("Add c", {"b.py": "b = 1\nc = 1\n"})
    fix = repo.commit("Fix b and c", {"b.py": "b = 2\nc = 2\n"})
    assert labels(repo) == {bug: fix, second: fix}
    assert {commit for commit, row in repo.rows().items() if row["buggy"]} == {bug, second}


@pytest.mark.parametrize("path", ["docs/guide.md", "tests/test_a.py", "data/towns.csv"])
def test_a_fix_or_revert_of_what_is_not_scored_labels_nothing(repo, bug, path):
    first = repo.commit("Add a file", {path: "x = 1\n"})
    repo.commit(f"Fix the value\n\nFixes: {first}", {path: "x = 2\n"})
    repo.git("revert", "--no-edit", "HEAD")
    assert labels(repo) == {}


def test_a_revert_labels_what_it_reverts(repo, bug):
    removal = repo.commit("Drop a line", {"a.py": code("a", 8)})
    repo.git("revert", "--no-edit", "HEAD")
    assert list(labels(repo)) == [removal]


def test_a_named_commit_settles_it_unless_references_are_off(repo, bug):
    named = repo.commit("Add c", {"c.py": "c = 1\n"})
    repo.commit(f"Fix b\n\nFixes: {named[:12]}", {"b.py": "b = 2\n"})
    assert list(labels(repo)) == [named]
    settings(repo, "references = false")
    assert list(labels(repo)) == [bug]


def test_a_wide_fix_blames_few_and_classic_blames_all(repo):
    writers = [repo.commit("Add a part", {"a.py": code("a", n)}) for n in range(1, MOST_BLAMED + 4)]
    repo.commit("Fix everything", {"a.py": code("b", 5)})
    assert set(labels(repo)) == set(writers[-MOST_BLAMED:])
    settings(repo, 'szz = "classic"')
    assert set(labels(repo)) == set(writers)


def test_a_huge_fix_blames_the_three_largest_owners(repo):
    writers = [repo.commit("Add a part", {f"m{n}.py": code(f"m{n}", 90 - n)}) for n in range(5)]
    repo.commit("Fix everything", {f"m{n}.py": "pass\n" for n in range(5)})
    assert set(labels(repo)) == set(writers[:3])


def test_code_that_has_stood_for_years_is_not_labelled(repo, bug):
    for _ in range(20):
        repo.git("commit", "-q", "--allow-empty", "-m", "Wait")
    newer = repo.commit("Add c", {"b.py": "b = 1\nc = 1\n"}, days=7 * 365)
    repo.commit("Fix b and c", {"b.py": "b = 2\nc = 2\n"})
    repo.commit("Fix a crash", {"a.py": "check()\n" + code("a", 9)})
    assert list(labels(repo)) == [newer]


def test_the_first_commit_of_a_fix_is_not_its_cause_but_new_work_is(repo, bug):
    feature = repo.commit("ABC-1: Add c", {"c.py": "c = 1\n"})
    repo.commit("ABC-1: Fix c", {"c.py": "c = 2\n"})
    repo.commit("ABC-2: Fix b", {"b.py": "b = 2\n"})
    repo.commit("ABC-2: Fix b better", {"b.py": "b = 3\n"})
    assert set(labels(repo)) == {feature, bug}


def test_a_merge_marks_its_branch_as_a_fix(repo, bug):
    repo.git("checkout", "-q", "-b", "bugfix/count")
    repo.commit("Use two", {"b.py": "b = 2\n"})
    repo.git("checkout", "-q", "main")
    merge = repo.merge("bugfix/count", message="Merge branch 'bugfix/count'")
    assert labels(repo) == {bug: merge}


def test_a_list_of_fixes(repo, bug):
    fix = repo.commit("Use two", {"b.py": "b = 2\n"})
    assert labels(repo) == {}
    settings(repo, 'fix-commits = "fixes"', fixes=fix[:9])
    assert labels(repo) == {bug: fix}


def test_the_tracker_gives_types_and_report_dates(repo, bug):
    reported = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(repo.now + 60))
    repo.commit("Add c", {"b.py": "b = 1\nc = 1\n"})
    fix = repo.commit("Use two (#1)", {"b.py": "b = 2\nc = 2\n"})
    repo.commit("Fix a (#2)", {"a.py": code("a", 8)})
    issues = [{"number": 1, "labels": ["bug"], "createdAt": reported}, {"number": 2, "labels": ["feature"]}]
    settings(repo, 'issues = "issues"', issues=json.dumps(issues))
    assert labels(repo) == {bug: fix}


@pytest.mark.parametrize(
    ("subject", "entry", "is_fix"),
    [
        ("Double b", "- Fixed the value of b", True),
        ("Double b", "### Bug fixes\n\n- b is two", True),
        ("Double b", "### Added\n\n- b is two", False),
        ("Double b", "- Fix a typo", False),
        ("Remove a redundant line", "- Fixed the value of b", False),
        ("1.2.3", "- Fixed the value of b", False),
    ],
)
def test_a_changelog_entry_shows_a_fix(repo, bug, subject, entry, is_fix):
    repo.commit(subject, {"b.py": "b = 2\n", "CHANGES.md": f"# Changes\n{entry}\n"})
    assert list(labels(repo)) == [bug] * is_fix


@pytest.mark.parametrize("kind", ["fix", "add"])
def test_an_issue_logged_later_is_known_only_then(repo, bug, kind):
    repo.commit("Start a log", {"changes.xml": "<body>\n</body>\n"})
    repo.commit("ABC-7", {"b.py": "b = 2\n"})
    entry = f'<body>\n<action dev="ann"\n  type="{kind}" issue="ABC-7">b</action>\n</body>\n'
    logged = repo.commit("Log it", {"changes.xml": entry})
    assert labels(repo) == ({bug: logged} if kind == "fix" else {})


def test_a_small_tested_change_for_an_issue_is_a_fix_unless_overruled(repo, bug):
    fix = repo.commit("ABC-7: value of b", {"b.py": "b = 2\n", "tests/test_b.py": "assert b == 2\n"})
    repo.commit("ABC-8: Add a tenth", {"a.py": code("a", 10), "tests/test_a.py": "assert a_9\n"})
    assert labels(repo) == {bug: fix}
    settings(repo, "not-fix-patterns = ['ABC-7']")
    assert labels(repo) == {}


def test_where_defects_have_issues_a_fix_without_one_must_be_typed(repo, bug):
    for n in range(10):
        repo.commit(f"ABC-{n}: Fix a", {"a.py": code("a", 8) + f"last = {n}\n"})
    crashing = repo.commit("Add c", {"c.py": "c = 1\n"})
    repo.commit("Fix b", {"b.py": "b = 2\n"})
    repo.commit("fix: crash in c", {"c.py": "c = 2\n"})
    assert crashing in labels(repo) and bug not in labels(repo)
    settings(repo, "fix-patterns = ['^Fix']")
    assert bug in labels(repo)


def fix_branch(repo, subject, merge_message):
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit(subject, {"b.py": "b = 2\n"})
    repo.git("checkout", "-q", "main")
    return repo.merge("topic", message=merge_message)


@pytest.mark.parametrize("subject", ["PROJ-1 Use two", "Use two [nobug]", "Fix a typo"])
def test_a_merge_does_not_overrule_what_a_commit_is_known_to_be(repo, bug, subject):
    fix_branch(repo, subject, "Merge branch 'bugfix/count'")
    text = "issues = 'issues'\nnot-fix-patterns = ['nobug']"
    settings(repo, text, issues="Issue key,Issue Type\nPROJ-1,New Feature\n")
    assert labels(repo) == {}


@pytest.mark.parametrize(("days_before", "blamed"), [(0, True), (1, False)])
def test_a_report_counts_to_the_end_of_its_day_also_when_the_merge_cites_it(repo, bug, days_before, blamed):
    day = time.strftime("%Y-%m-%d", time.gmtime(repo.now - days_before * 86_400))
    merge = fix_branch(repo, "Use two", "PROJ-1 Count")
    settings(repo, "issues = 'issues'", issues=f"Issue key,Issue Type,Created\nPROJ-1,Bug,{day}\n")
    assert labels(repo) == ({bug: merge} if blamed else {})
    assert repo.json("szz")["fixes"][0]["inducing"] == [bug] * blamed


def test_a_list_of_foreign_fixes_gets_a_notice(repo, bug):
    settings(repo, 'fix-commits = "fixes"', fixes="0123456789")
    assert "`fix-commits` lists no commit of this history" in repo.run("mine", "--out", "-").stderr


def test_a_revert_gives_lines_back_to_their_writer(repo, bug):
    tried = repo.commit("Try another way", {"b.py": "b = 3\n"})
    repo.git("revert", "--no-edit", "HEAD")
    revert = repo.git("rev-parse", "HEAD")
    fix = repo.commit("Fix b", {"b.py": "b = 2\n"})
    assert labels(repo) == {tried: revert, bug: fix}


@pytest.mark.parametrize(("text", "is_fix"), [("b = 1  # Counts.\n", 0), ("b = 2\n", 1)])
def test_the_diff_tells_what_a_comment_fix_is(repo, bug, text, is_fix):
    commit = repo.commit("Fix nested comments", {"b.py": text})
    assert repo.rows()[commit]["fix"] == is_fix
