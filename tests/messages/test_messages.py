import random

import pytest

from jitpredict.messages.citations import issue_keys, references
from jitpredict.messages.fix_rules import FixRules


@pytest.mark.parametrize(
    "message",
    [
        "http: fix crash",
        "Fix #123",
        "fix(parser)!: keep the last token",
        "fix(dom): style binding on updates",
        "BUG/MINOR: log: fix a typo in the condition",
        "[BUG] disable the timeout",
        "ZK-12. NPE when the path is empty",
        "[CLI-3] Parser returns wrong value",
        "IO-7: ClassCastException in copy()",
        "MINOR: Fix the offset",
        "Avoid crash on exit",
        "pool: don't close twice",
        "Fix typo causing a crash",
        "Fix comment parsing",
        "Fix the parser, add tests",
        "Add missing lock",
        "fix: license key validation rejects valid keys",
        "fix(todo): cannot delete an item",
        "Fix CSV import dropping rows",
        "Fix date formatting in invoices",
        "Fix markdown rendering of nested lists",
        "Add fix for crash on start",
        "Resolved issue #546",
        "Version check rejects 3.10\n\nFixes #9",
        "Fix cs locale plural rules",
        "🐛 login loops",
        "修复登录崩溃",
        "Исправлена ошибка",
        'Revert "feat: cache lookups"',
        "url: keep the port\n\nReported-by: A",
        "url: keep the port\r\n\r\nFixes #12\r\n",
        'net: add a lock\n\nFixes: abc1234def ("net: go")',
    ],
)
def test_fixes(message):
    assert FixRules().is_fix(message)


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Add prefix option",
        "Add crash reporter",
        "Fix typo in docs",
        "feat: retry to fix crashes\n\nFixes #1",
        "refactor(core): fix names",
        "MINOR: ssl: fix the order",
        "docs: fix crash example",
        "fix(ci): pin node",
        "fix: lint",
        "test1234: fix the port",
        "Fix flaky test",
        "Fix memory leak in tests",
        "Fix compiler warnings",
        "Fix build on Windows",
        "Use a fixed size buffer",
        "Avoid unnecessary copy",
        "Throw IOException on close",
        "Add a flag\n\nFixes #4",
        "fixup! Fix crash",
        'Revert "docs: reword"',
        "url: tidy\n\nCloses #12",
        "Fix formatting in the parser",
        "Fix license headers",
        "fix: import order",
        "TODO: fix the parser",
        "Fix CS",
        "Add dark mode. Fixes #12",
        'Revert "Revert "Cache lookups""\n\nThis reverts commit abc1234.',
        'Reapply "Fix crash"\n\nThis reverts commit abc1234.',
        "2025.04.25, Version 1.51.0 (Stable)\n\n* unix: fix a leak",
        "Now working on version 1.51.1\n\nFixes: https://example.org/a/b/issues/1",
    ],
)
def test_not_fixes(message):
    assert not FixRules().is_fix(message)


@pytest.mark.parametrize(
    "wrapper",
    [
        "[release/8.0] ",
        "[release-1.27] ",
        "release-23.1: ",
        "[release-branch.go1.21] ",
        "[3.12] ",
        "[stable/2.x] [v1.2] ",
        "Merged PR 4711: ",
        "Pull request #12: ",
        "Backport #7: ",
        "🍒 ",
    ],
)
def test_a_wrapper_changes_nothing(wrapper):
    fixes = ["Fix crash on empty input", "fix: keep the port", "Avoid crash on exit"]
    others = ["feat: retry to fix crashes", "docs: fix crash example", "Add a flag", "Fix typo"]
    assert [subject for subject in fixes + others if FixRules().is_fix(wrapper + subject)] == fixes


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("✨ feat: retry when the upload fails", False),
        (":sparkles: Add crash reporter", False),
        ("♻️ Fix the names", False),
        ("🐛 Fix typo", False),
        (":ambulance: Use the local time zone", True),
        ("🚑️ Use the local time zone", True),
        ("🩹 Use the local time zone", True),
        ("⚡️ fix: stop the retry loop", True),
        ("Change the header\n\n- [ ] This fixes a bug, fixes #1\r\n- [x] New feature", False),
        ("Change the header\n\n<!-- Write\nFixes #123 if this fixes a bug -->", False),
        ("url: keep the port\n\n- [x] Fixes #1\n- [ ] New feature", True),
    ],
)
def test_gitmoji_and_templates(message, expected):
    assert FixRules().is_fix(message) is expected


def test_own_patterns():
    rules = FixRules((r"behoben$",), (r"^\[bot\]",))
    messages = ["Absturz Behoben\r\n", "Fix crash", "[bot] Fix crash, behoben", "Neu"]
    assert [rules.is_fix(message) for message in messages] == [True, True, False, False]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Merge branch 'fix/login' into main", True),
        ("Merge branch 'bugfix-12'", True),
        ("Merge branch 'hotfix/1.2.1'", True),
        ("Merge pull request #1 from a/patch-1\n\nFix crash on exit", True),
        ("Merge pull request #1 in P/r from bugfix/P-1 to master", True),
        ("Merged PR 12: Fix crash", True),
        ("Merge pull request #1 from a/fix-1\n\nFix typo", False),
        ("Merge pull request #1 from fix/cache\n\nCache lookups", False),
        ("Merge branch 'fix/docs'", False),
        ("Merge branch 'prefix-option'", False),
        ("Merge branch 'main' into fix/login", False),
        ("Merge remote-tracking branch 'origin/2.3.x'\n\nFix crash", False),
        ("Merge branch '0.12-maintenance'\n\nFix crash", False),
        ("Merge branch 'fix/a' of example.org:r into fix/a", False),
        ("Merge tag 'fixes-6.1'", False),
    ],
)
def test_merges(message, expected):
    assert FixRules().marks_branch(message) is expected


@pytest.mark.parametrize(
    "body",
    [
        'Fixes: abc1234 ("net: revert 0123abc")',
        "This reverts commit abc1234.",
        "Regression from abc1234, fixed in def5678 upstream",
        "This was introduced in 2.4 with\ncommit abc1234",
        "Broken since curl-7_1-12-gabc1234",
        "Bug: https://example.org/a/b/commit/abc1234#r1",
        'Commit abc1234 ("go\nfaster") broke it.\n\n(cherry picked from commit def5678)',
    ],
)
def test_the_commit_at_fault(body):
    assert references(f"net: change\n\n{body}") == ["abc1234"]


@pytest.mark.parametrize(
    "body",
    [
        "(cherry picked from commit abc1234)",
        "Backport of abc1234",
        "See also abc1234",
        "Fixed in abc1234",
        "Commit abc1234 revealed this.",
        "Fixes #1234567",
        "Bug: https://example.org/show?id=1234567",
        "A regression.\n\nabc1234",
    ],
)
def test_other_commits(body):
    assert references(f"net: fix crash\n\n{body}") == []


def test_weaker_words_count_only_in_a_fix():
    assert references("a: fix leak\n\nFollow-up to abc1234 and def5678") == ["abc1234", "def5678"]
    assert references("a: tidy\n\nFollow-up to abc1234") == []


def test_issue_keys():
    message = "AB-12: UTF-8 (#3), GH-4, https://example.org/a/b/issues/5, other/repo#6, &#38; #3"
    assert issue_keys(message) == ["AB-12", "#3", "#4", "#5 a/b"]
    links = 'Fixes [#1](https://x.org/A/b/-/issues/1), <a href="https://x.org/CD-3/e/issues/2">#2</a>'
    assert issue_keys(links) == ["#1 a/b closed", "CD-3", "#2 cd-3/e"]


def test_any_text_is_read():
    tokens = [
        "fix",
        "Merge ",
        "branch ",
        'Revert "',
        "abc1234",
        "A-1",
        "🐛",
        "<!--",
        "1.2",
        "\udce9",
        "é",
        *"[]():/'\"#. \n",
    ]
    chance = random.Random(0)
    for _ in range(5000):
        message = "".join(chance.choices(tokens, k=chance.randrange(10)))
        assert {FixRules().is_fix(message), FixRules().marks_branch(message)} <= {True, False}
        assert all(found in message for found in references(message))
