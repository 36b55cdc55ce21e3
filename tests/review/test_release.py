import json

import pytest
from repos import code

import jitpredict
from jitpredict.history.opening import with_history
from jitpredict.project import open_project
from jitpredict.review import known_bugs, later
from jitpredict.review.release import release_notes
from jitpredict.review.release_text import release_data, release_markdown, release_text

BROKEN = code("a", 10) + "size = count(items) + 1\n" + code("z", 10)
MENDED = BROKEN.replace(" + 1", "")


def notes(repo, head="release", base="v1"):
    verdicts = jitpredict.score(repo.path, f"{base}..{head}")
    ends = repo.git("rev-parse", base, head).split()
    return with_history(open_project(repo.path), lambda history: release_notes(history, *ends, verdicts))


def known(repo, head):
    ends = repo.git("rev-parse", "v1", head).split()
    return with_history(open_project(repo.path), lambda history: known_bugs.find_known_bugs(history, *ends))[
        0
    ]


def pairs(bugs):
    return [(bug.commit, bug.fix) for bug in bugs]


@pytest.fixture
def start(repo):
    repo.commit("Start", {"a.py": code("a", 10) + code("z", 10), "b.py": code("b", 10)})
    repo.git("tag", "v1")
    return repo


@pytest.fixture
def shipped(start):
    """`release` holds the cause, and `main` its fix."""
    start.cause = start.commit("Count the items", {"a.py": BROKEN})
    start.git("branch", "release")
    start.commit("Add more", {"c.py": code("c", 3)})
    start.fix = start.commit(f"Fix the count\n\nBroken by {start.cause[:8]}.", {"a.py": MENDED})
    start.git("checkout", "-q", "release")
    return start


def test_a_named_cause_is_known_and_its_fix_is_the_commit_to_pick(shipped):
    release = notes(shipped)
    assert (pairs(release.known_bugs), release.likely_bugs) == ([(shipped.cause, shipped.fix)], [])
    assert f'Pick {shipped.fix[:10]} "Fix the count" from main' in release_text(release)
    assert json.loads(json.dumps(release_data(release)))["known_bugs"][0]["fix"] == shipped.fix
    assert notes(shipped, "main").known_bugs == []
    assert notes(shipped, "main~1", base="release").known_bugs == []


def test_a_review_of_a_release_has_the_notes_in_every_form(shipped):
    shipped.commit("Add more", {"d.py": code("d", 3)})
    shipped.git("tag", "v2")
    release = jitpredict.review(shipped.path, "v1..v2").release
    assert pairs(release.known_bugs) == [(shipped.cause, shipped.fix)]
    assert shipped.json("review", "v1..v2")["release"] == release_data(release)
    assert release_text(release) in shipped.run("review", "v1..v2").stdout
    assert release_markdown(release) in shipped.run("review", "v1..v2", "--format", "markdown").stdout


def test_only_a_tagged_range_is_called_a_release(start):
    for number in range(1, 4):
        start.commit(f"Add a part (#{number})", {f"p{number}.py": code(f"p{number}", 3)})
    assert "review: the change " in start.run("review", "main~2..main").stdout
    assert "review: the range " in start.run("review", "main~3..main").stdout
    assert jitpredict.review(start.path, "main~3..main").release.areas
    assert "review: the release " in start.run("review", "v1..main").stdout
    start.git("tag", "v2")
    assert "review: the release " in start.run("review", "main~2..main").stdout


def test_another_range_has_the_notes_only_if_it_ships_a_bug(shipped):
    assert jitpredict.review(shipped.path, "release~1..release").release.known_bugs
    assert jitpredict.review(shipped.path, "main~3..main").release is None


def test_a_cause_that_the_fix_does_not_name_is_a_guess(start):
    start.commit("Count the items", {"a.py": MENDED})
    cause = start.commit("Count the header too", {"a.py": BROKEN})
    start.git("branch", "release")
    fix = start.commit("Fix the count of the header", {"a.py": MENDED})
    start.commit("Fix a crash in old code", {"b.py": code("b", 9)})
    release = notes(start)
    assert (release.known_bugs, pairs(release.likely_bugs)) == ([], [(cause, fix)])


def test_a_doubtful_guess_is_not_shown(start):
    cause = start.commit("Count the items", {"a.py": BROKEN})
    start.git("branch", "release")
    fix = start.commit("Fix the count", {"a.py": MENDED})
    (finding,) = jitpredict.szz(start.path, [fix])
    assert finding.inducing == [cause]
    assert 0.5 <= finding.evidence[0].probability < 0.9
    assert notes(start).likely_bugs == []


def test_new_work_that_names_a_commit_is_a_fix_only_if_it_tells_of_a_regression(start):
    cause = start.commit("Count the items", {"a.py": BROKEN})
    start.git("branch", "release")
    start.commit(f"Add a total\n\nFollow-up to {cause[:8]}.", {"c.py": code("c", 3)})
    fix = start.commit(f"Support empty lists\n\nRegression since {cause[:8]}.", {"a.py": MENDED})
    assert pairs(notes(start).known_bugs) == [(cause, fix)]


def test_a_fix_to_comments_and_tests_is_no_bug_of_the_release(start):
    cause = start.commit("Count the items", {"a.py": BROKEN})
    start.git("branch", "release")
    files = {"a.py": "# Counts.\n" + BROKEN, "tests/test_a.py": code("t", 2)}
    start.commit(f"Fix a crash\n\nBroken by {cause[:8]}.", files)
    assert notes(start).known_bugs == []


def test_a_fix_may_name_a_squashed_pull_request(start):
    cause = start.commit("Count the items (#12)", {"a.py": BROKEN})
    start.git("branch", "release")
    fix = start.commit("Fix the count (#14)\n\nRegressed in #12.", {"a.py": MENDED})
    assert pairs(notes(start).known_bugs) == [(cause, fix)]


def test_a_fix_may_name_a_merged_pull_request(start):
    start.git("checkout", "-q", "-b", "count")
    start.commit("Count the items", {"a.py": BROKEN})
    start.commit("Add more", {"c.py": code("c", 3)})
    start.git("checkout", "-q", "main")
    start.git("merge", "-q", "--no-ff", "-m", "Merge pull request #12 from a/count", "count")
    start.git("branch", "release")
    fix = start.commit("Fix a crash\n\nRegressed in #12.", {"b.py": code("b", 9)})
    assert pairs(notes(start).known_bugs) == [(start.git("rev-parse", "release"), fix)]


def test_fixes_are_sought_only_on_the_trunk_and_on_release_branches(start):
    cause = start.commit("Count the items", {"a.py": BROKEN})
    start.git("branch", "v2-candidate")
    start.git("checkout", "-q", "-b", "try")
    start.commit(f"Fix the count\n\nBroken by {cause[:8]}.", {"a.py": MENDED})
    kept = [
        "develop",
        "stable",
        "release/spring",
        "release-1.2",
        "REL_16_STABLE",
        "7-1-stable",
        "v2",
        "1.2.x",
    ]
    side = ["fix-count", "ann/main", "1234", "issue-12", "bump/lib-1.2", "release-notes"]
    searched = []
    for name in [*kept, *side]:
        start.git("branch", "-m", name)
        searched += [bug.branch for bug in known(start, "v2-candidate")]
    assert searched == kept


def test_a_trunk_of_any_name_is_searched(shipped, tmp_path):
    shipped.git("branch", "-m", "main", "tip")
    shipped.git("checkout", "-q", "tip")
    assert [bug.branch for bug in known(shipped, "release")] == ["HEAD"]
    clone = shipped.clone(tmp_path / "clone")
    clone.git("checkout", "-q", "release")
    assert [bug.branch for bug in known(clone, "release")] == ["origin/tip"]


def test_a_fix_on_remote_branches_is_told_once(shipped, tmp_path):
    shipped.git("checkout", "-q", "-b", "1.x")
    shipped.git("cherry-pick", shipped.fix)
    shipped.git("checkout", "-q", "release")
    [bug] = notes(shipped.clone(tmp_path / "clone")).known_bugs
    assert bug.branch in ("origin/main", "origin/1.x")


@pytest.mark.parametrize("way", ["merge", "pick", "trailer", "subject", "patch", "squash"])
def test_a_fix_that_the_release_holds_is_not_asked_for(shipped, way):
    reworded = {"a.py": BROKEN.replace("count(items) + 1", "len(items)")}
    if way == "merge":
        shipped.merge("main")
    elif way == "pick":
        shipped.git("cherry-pick", shipped.fix)
    elif way == "trailer":
        shipped.commit(f"Backport\n\n(cherry picked from commit {shipped.fix})", reworded, author="bob")
    elif way == "subject":
        shipped.commit("Fix the count", reworded)
    elif way == "patch":
        shipped.commit("Backport", {"a.py": MENDED}, author="bob")
        shipped.commit("Use len", reworded)
    else:
        shipped.commit("Backport all", {"a.py": MENDED, "d.py": code("d", 2)}, author="bob")
    assert notes(shipped).known_bugs == []


def test_the_same_subject_on_other_files_is_no_copy(shipped):
    shipped.commit("Fix the count", {"b.py": code("b", 9)})
    assert pairs(notes(shipped).known_bugs) == [(shipped.cause, shipped.fix)]


def test_a_pick_that_was_reverted_is_asked_for_again(shipped):
    shipped.git("cherry-pick", "-x", shipped.fix)
    shipped.git("revert", "--no-edit", "HEAD")
    assert pairs(notes(shipped).known_bugs) == [(shipped.cause, shipped.fix)]


def test_a_reverted_cause_is_not_shipped_until_it_is_applied_again(shipped):
    shipped.git("revert", "--no-edit", "HEAD")
    assert notes(shipped).known_bugs == []
    shipped.git("revert", "--no-edit", "HEAD")
    assert pairs(notes(shipped).known_bugs) == [(shipped.cause, shipped.fix)]


def test_a_backported_cause_is_found_by_the_fix_of_its_original(shipped):
    shipped.git("checkout", "-q", "-b", "stable", "v1")
    shipped.git("cherry-pick", shipped.cause)
    assert pairs(notes(shipped, "stable").known_bugs) == [(shipped.git("rev-parse", "HEAD"), shipped.fix)]


def test_a_range_without_descendants_mines_no_other_branch(start):
    start.git("branch", "release")
    other = start.commit("Fix a crash", {"b.py": code("b", 9)}, days=5)
    start.git("checkout", "-q", "release")
    start.commit("Count the items", {"a.py": BROKEN}, days=-2)
    assert notes(start).limits == []
    assert with_history(open_project(start.path), lambda history: history.database.number(other)) is None


@pytest.mark.parametrize(
    ("module", "limit"), [(later, "MOST_BRANCHES"), (later, "MOST_COMMITS"), (known_bugs, "MOST_RANKED")]
)
def test_a_bounded_search_says_so(shipped, monkeypatch, module, limit):
    shipped.git("checkout", "-q", "-b", "stable")
    shipped.commit("Fix a crash in the count", {"a.py": BROKEN.replace("+ 1", "- 1")})
    monkeypatch.setattr(module, limit, 0)
    assert "Not searched" in release_text(notes(shipped))


def test_migrations_and_dependencies_are_net_over_the_range(repo):
    repo.commit("Start", {"requirements.txt": "flask==1.0\nclick==7.0\n", "a.py": code("a", 3)})
    repo.git("tag", "v1")
    repo.commit(
        "Upgrade", {"requirements.txt": "flask==2.0\nclick==8.0\n", "migrations/3_try.sql": "SELECT 1;\n"}
    )
    repo.commit("Again", {"requirements.txt": "flask==3.0\nclick==7.0\n", "migrations/3_try.sql": None})
    repo.commit("Migrate", {"migrations/4_add.sql": "CREATE TABLE t (a int);\n"})
    repo.commit("Migrate", {"migrations/5_drop.sql": "DROP TABLE users;\n"})
    release = notes(repo, "main")
    assert [(m.path, m.status, len(m.dangers)) for m in release.migrations] == [
        ("migrations/5_drop.sql", "added", 1),
        ("migrations/4_add.sql", "added", 0),
    ]
    [jump] = release.dependencies
    assert "`flask` from `==1.0` to `==3.0`" in jump.message


def test_areas_hold_production_code_and_their_text_stays_text(start):
    for n in range(3):
        files = {"core/x.py": code("x", 80 * (n + 1)), f"tests/test_{n}.py": code("t", 5)}
        start.commit("Add <img src=x> for @ann \x1b[2J", files)
    start.commit("Add a label", {"ui/y.py": "y = 1\n"})
    release = notes(start, "main")
    assert [(area.path, area.commits) for area in release.areas] == [("core/x.py", 3), ("ui/", 1)]
    assert sum(area.share for area in release.areas) == pytest.approx(1)
    assert not any(text in release_markdown(release) for text in ("<img", "@ann", "\x1b"))
    assert "\x1b" not in release_text(release)
