"""Textbook histories: the labels and `szz` must both give exactly the bug's commit."""

import pytest
from repos import code

from jitpredict.git.repository import Repository
from jitpredict.history.opening import with_history
from jitpredict.labels.szz import find_causes
from jitpredict.project import Project

BODY = """int parse(char *text, int *p)
{
    int size = measure(text);
    prepare(size);
    *p = 1;
    finish(text, size);
    return size;
}
"""
HEAD = "#include <stdio.h>\n#define N 2\n\n"
OTHER = "".join(f"\nint other_{i}(void)\n{{\n    return compute({i});\n}}\n" for i in range(8))
GOOD = HEAD + BODY.replace("*p = 1", "*p = 0") + OTHER
BAD = HEAD + BODY + OTHER


def blamed(repo, fix):
    (found,) = with_history(Project(Repository(str(repo.path))), lambda history: find_causes(history, [fix]))
    assert found.labelled == found.inducing
    return found.inducing


@pytest.fixture
def bug(repo):
    repo.commit("Start", {"a.c": GOOD})
    return repo.commit("Count from one", {"a.c": BAD}, author="bob")


def repair(text):
    return text.replace("*p = 1", "*p = 2")


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"a.c": BAD.replace("    ", "\t").replace("\n", "\r\n")}, id="reformat"),
        pytest.param({"a.c": BAD.replace("*p = 1;", "*p = 1; /* one */")}, id="comment"),
        pytest.param({"a.c": None, "src/b.c": BAD}, id="rename"),
        pytest.param({"a.c": HEAD + OTHER + BODY}, id="function moved down"),
        pytest.param({"a.c": HEAD + OTHER, "b.c": BODY}, id="function moved to another file"),
        pytest.param({"a.c": BAD.replace("prepare(size)", "prepare(size, p)")}, id="next line changed"),
    ],
)
def test_a_change_between_bug_and_fix_is_not_blamed(repo, bug, files):
    repo.commit("Tidy", files, days=400)
    path, text = next((path, text) for path, text in files.items() if text and "*p = 1" in text)
    assert blamed(repo, repo.commit("Fix the count", {path: repair(text)})) == [bug]


def test_a_define_is_code(repo, bug):
    wrong = repo.commit("Grow", {"a.c": BAD.replace("N 2", "N 3")})
    assert blamed(repo, repo.commit("Fix the limit", {"a.c": BAD.replace("N 2", "N 4")})) == [wrong]


def test_a_comment_changed_with_the_fix_is_not_blamed(repo, bug):
    repo.commit("Explain", {"a.c": BAD.replace("    *p", "    /* counts\n     * from one */\n    *p")})
    assert blamed(repo, repo.commit("Fix the count", {"a.c": repair(BAD)})) == [bug]


def test_a_fix_that_only_adds_a_check_blames_the_code_around_it(repo):
    repo.commit("Start", {"a.c": HEAD + OTHER})
    bug = repo.commit("Add a parser", {"a.c": HEAD + BODY + OTHER}, author="bob")
    later = BAD.replace("compute(0)", "compute(0, p)")
    repo.commit("Pass p", {"a.c": later})
    fix = repo.commit(
        "Fix a crash", {"a.c": later.replace("    *p", "    if (!p)\n        return 0;\n    *p")}
    )
    assert blamed(repo, fix) == [bug]


def test_indentation_is_code_in_python(repo):
    repo.commit("Start", {"a.py": code("a", 9)})
    loop = code("a", 9) + "for item in items:\n    use(item)\n    close(items)\n"
    bug = repo.commit("Use the items", {"a.py": loop})
    assert blamed(repo, repo.commit("Fix early close", {"a.py": loop.replace("    close", "close")})) == [bug]


def test_ignored_revisions_are_seen_through(repo, bug):
    renamed = BAD.replace("*p = 1", "*ptr = 1")
    ignored = repo.commit("Call it ptr", {"a.c": renamed})
    fix = repo.commit("Fix the count", {"a.c": renamed.replace("ptr = 1", "ptr = 2")})
    (found,) = with_history(Project(Repository(str(repo.path))), lambda history: find_causes(history, [fix]))
    assert found.labelled == [ignored]
    repo.commit("Ignore it", {".git-blame-ignore-revs": f"# A mass change\n{ignored}\n"})
    assert blamed(repo, fix) == [bug]


def test_a_missing_ignore_revs_file_changes_nothing(repo, bug):
    repo.git("config", "blame.ignoreRevsFile", "no-such-file")
    assert blamed(repo, repo.commit("Fix the count", {"a.c": repair(BAD)})) == [bug]


def test_a_merge_is_not_blamed_for_its_branch(repo):
    repo.commit("Start", {"a.c": GOOD})
    repo.git("checkout", "-q", "-b", "topic")
    bug = repo.commit("Count from one", {"a.c": BAD})
    repo.git("checkout", "-q", "main")
    repo.commit("Tune", {"a.c": GOOD.replace("compute(7)", "compute(70)")})
    repo.merge("topic")
    fix = repo.commit("Fix the count", {"a.c": repair((repo.path / "a.c").read_text())})
    assert blamed(repo, fix) == [bug]


def test_a_check_between_old_and_new_code_blames_the_new(repo):
    repo.commit("Start", {"a.c": BAD.replace("    *p = 1;\n", "")})
    bug = repo.commit("Count", {"a.c": BAD})
    fix = repo.commit("Fix a crash", {"a.c": BAD.replace("    *p", "    if (!p)\n        return 0;\n    *p")})
    assert blamed(repo, fix) == [bug]
