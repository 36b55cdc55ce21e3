import random

import pytest
from repos import code

import jitpredict
from jitpredict.messages.pull_requests import blamed_requests, landed_request


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Regressed in #9345", ["#9345"]),
        ("This was introduced by #12.", ["#12"]),
        ("It has been broken since !45", ["#45"]),
        ("Fixes #7. A regression from\nPR #12 and #13.", ["#12", "#13"]),
        ("PR #12 introduced a crash", ["#12"]),
        ("Caused by pull request 12", ["#12"]),
        ("Broken in #12 and reported in #14", ["#12"]),
        ("Regressed in https://example.org/Acme/App/pull/12/files", ["#12 acme/app"]),
        ("Regressed in [#12](https://example.org/acme/app/pull/12)", ["#12 acme/app"]),
        ("Broken by https://example.org/acme/app/-/merge_requests/12", ["#12 acme/app"]),
        ("Broken by other/lib#12", ["#12 other/lib"]),
        ("Fixes #12", []),
        ("Fixes regression #12", []),
        ("Fixes #12 caused by a race", []),
        ("The regression was reported in #12", []),
        ("It was reverted in #12", []),
        ("Follow-up to #12", []),
        ("* Stop reverting (#12)\n* Tidy", []),
        ('Revert "Revert "Merge pull request #12 from a/b""', []),
    ],
)
def test_the_requests_that_a_fix_blames(body, expected):
    assert blamed_requests(f"Fix the count (#99)\n\n{body}") == expected


def test_new_work_may_build_on_a_request():
    assert blamed_requests("Add a page\n\nIt uses the helper introduced in #12.") == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Count (#12)\n\n* Part (#11)", 12),
        ('Revert "Count (#11)" (#12)', 12),
        ("Merge pull request #12 from a/b", 12),
        ("Merged PR 12: Count", 12),
        ("Merge branch 'a' into 'main'\n\nCount\n\nSee merge request acme/app!12", 12),
        ('Revert "Count (#12)"', None),
        ("Count\n\n* Part (#11)", None),
        ("Fix #12", None),
    ],
)
def test_the_request_that_a_commit_lands(message, expected):
    assert landed_request(message) == expected


def test_any_jumble_blames_only_numbers_that_it_holds():
    parts = ["broken by ", "#12", "!12", "/pull/12", "a/b", "(", ")", "\n", " and ", "http", "[", "](", '"']
    generator = random.Random(0)
    for _ in range(500):
        message = " ".join(generator.choices(parts, k=8))
        assert {each.split()[0] for each in blamed_requests(message)} <= {"#12"}


@pytest.fixture
def start(repo):
    repo.first = repo.commit("Start", {"a.py": code("a", 10)})
    return repo


def blamed(repo, body, files=None, **options):
    fix = repo.commit(f"Fix the count\n\n{body}", files or {"a.py": code("a", 9)})
    (finding,) = jitpredict.szz(repo.path, [fix], **options)
    repo.git("reset", "-q", "--hard", "HEAD~1")
    return finding


def test_a_squashed_request_is_the_cause_and_gets_the_label(start):
    cause = start.commit("Count (#12)", {"b.py": code("b", 5)})
    finding = blamed(start, "Regressed in #12")
    assert (finding.basis, finding.inducing, finding.labelled) == ("named", [cause], [cause])
    assert blamed(start, "Regressed in #12", references=False).inducing == [start.first]
    assert blamed(start, "Fixes #12").inducing == [start.first]


def test_only_the_projects_own_numbers_count(start):
    cause = start.commit("Count (#12)", {"b.py": code("b", 5)})
    start.git("remote", "add", "origin", "git@example.org:acme/app.git")
    assert blamed(start, "Broken by https://example.org/acme/app/pull/12").inducing == [cause]
    assert blamed(start, "Broken by https://example.org/other/lib/pull/12").inducing == [start.first]
    assert blamed(start, "Broken by other/lib#12").inducing == [start.first]


def test_a_number_that_two_commits_carry_names_neither(start):
    start.commit("Count (#12)", {"b.py": code("b", 5)})
    start.commit("Count more (#12)", {"c.py": code("c", 5)})
    assert blamed(start, "Regressed in #12").inducing == [start.first]


def test_a_merged_request_is_narrowed_by_the_lines_of_the_fix(start):
    start.git("checkout", "-q", "-b", "count")
    cause = start.commit("Count", {"b.py": code("b", 5)})
    start.commit("Count more", {"c.py": code("c", 5)})
    start.git("checkout", "-q", "main")
    start.git("merge", "-q", "--no-ff", "-m", "Merge pull request #12 from a/count", "count")
    merge = start.git("rev-parse", "HEAD").strip()
    assert blamed(start, "Regressed in #12", {"b.py": code("b", 4)}).inducing == [cause]
    assert blamed(start, "Regressed in #12").inducing == [merge]
