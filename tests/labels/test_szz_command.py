import pytest
from repos import code


@pytest.fixture
def story(repo):
    repo.commit("Start", {"a.py": code("a", 9)})
    bug = repo.commit("Add b \x1b[31m", {"b.py": "import os\nb = '\x1b[2J'\n"})
    return bug, repo.commit("Fix b", {"b.py": "import os\nb = 2\n"})


def answers(repo, *args):
    return {fix["commit"]: fix["inducing"] for fix in repo.json("szz", *args)["fixes"]}


def test_the_default_is_every_fix_with_its_lines(repo, story):
    bug, fix = story
    repo.commit("Add c", {"c.py": "c = 1\n"})
    (found,) = repo.json("szz")["fixes"]
    assert (found["commit"], found["inducing"], found["labelled"]) == (fix, [bug], [bug])
    line = {"path": "b.py", "line": 2, "text": "b = '\x1b[2J'", "role": "deleted"}
    assert [(cause["commit"], cause["lines"]) for cause in found["evidence"]] == [(bug, [line])]


def test_text_shows_the_lines_and_cannot_steer_a_terminal(repo, story):
    out = repo.run("szz").stdout
    assert all(commit[:10] in out for commit in story)
    assert "b.py:2" in out and "b = '?[2J'" in out and "\x1b" not in out


def test_a_range_gives_its_fixes_and_a_named_commit_is_one(repo, story):
    bug, fix = story
    other = repo.commit("Use three", {"b.py": "import os\nb = 3\n"})
    assert answers(repo, f"{bug}..") == {fix: [bug]}
    assert answers(repo, f"{fix}..") == {}
    assert answers(repo, "HEAD") == {other: [fix]}


def test_an_unreachable_commit_a_first_commit_and_an_empty_one(repo, story):
    bug, fix = story
    repo.git("reset", "-q", "--hard", bug)
    root, empty = repo.git("rev-parse", "HEAD~1"), repo.commit("Nothing")
    assert answers(repo, fix, root, empty) == {fix: [bug], root: [], empty: []}


def test_references_can_be_turned_off(repo, story):
    named = repo.commit("Add c", {"c.py": "c = 1\n"})
    fix = repo.commit(f"Fix b again\n\nBroken by {named[:8]}.", {"b.py": "import os\nb = 3\n"})
    assert answers(repo, fix) == {fix: [named]}
    assert answers(repo, fix, "--no-references") == {fix: [story[1]]}


def test_a_named_merge_stands_for_its_branch(repo, story):
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Try three", {"b.py": "import os\nb = 3\n"})
    repo.commit("Use four", {"b.py": "import os\nb = 4\n"})
    repo.git("checkout", "-q", "main")
    merge = repo.merge("topic")
    assert answers(repo, merge) == {merge: [story[1]]}


@pytest.mark.parametrize("path", ["data/app.yml", "vendor/app.py"])
def test_a_fix_of_what_is_not_scored_has_an_answer_but_no_label(repo, story, path):
    wrong = repo.commit("Configure", {path: "port: 80\n"})
    repo.commit("Fix the port", {path: "port: 8080\n"})
    (found,) = repo.json("szz", "HEAD")["fixes"]
    assert (found["inducing"], found["labelled"]) == ([wrong], [])
    assert found["evidence"][0]["lines"] == [{"path": path, "line": 1, "text": "port: 80", "role": "deleted"}]


def test_a_commit_that_only_deleted_is_found_by_what_the_fix_restores(repo):
    whole = code("a", 5) + "release_lock(handle)\n" + code("b", 5)
    repo.commit("Start", {"a.py": whole})
    bug = repo.commit("Simplify", {"a.py": code("a", 5) + code("b", 5)}, days=30)
    fix = repo.commit("Fix a deadlock", {"a.py": whole})
    assert answers(repo) == {fix: [bug]}


def test_classic_gives_every_owner(repo, story):
    both = repo.commit("Fix it all", {"b.py": "c = 1\n", ".jitpredict.toml": 'szz = "classic"\n'})
    assert set(answers(repo, both)[both]) == set(story)


def test_a_shallow_clone_blames_nobody_for_unknown_lines_and_gives_the_remedy(repo, story, tmp_path):
    shallow = repo.clone(tmp_path / "shallow", "--depth", "2")
    assert answers(shallow, "HEAD", "HEAD~1") == {story[1]: [], story[0]: []}
    assert "git fetch --unshallow" in shallow.run("szz").stderr


def test_an_unknown_revision_is_one_line(repo, story):
    assert "unknown revision 'nope'" in repo.run("szz", "nope", expect=2).stderr


def test_a_fix_to_a_binary_file_blames_its_last_change(repo, story):
    repo.commit("Add an icon", {"icon.png": b"\0one"})
    wrong = repo.commit("Redraw", {"icon.png": b"\0two"})
    fix = repo.commit("Fix the icon", {"icon.png": b"\0three"})
    assert answers(repo, fix) == {fix: [wrong]}
