"""What a merge would add, and how much of it a trailer covers."""

import pytest
from changes import branchy, harmless, on_main, risky
from repos import code

RANGE = "main..topic"
ACCEPTED = "Add the engine\n\nRisk-Accepted: reviewed"


def squash(repo, commit):
    repo.git("merge", "--squash", commit)
    return repo.commit("Add the engine (#1)")


@pytest.mark.parametrize("merged_back", [False, True])
@pytest.mark.parametrize("path", ["engine.py", "helper.py"])
def test_a_branch_stacked_on_a_squashed_one_adds_only_its_own(repo, path, merged_back):
    risky(repo)
    lower = repo.commit("Extend", {"core.py": code("core", 30) + branchy("more")})
    on_main(repo, lambda r: r.commit("Add a title", {"core.py": "# Core\n" + code("core", 30)}))
    on_main(repo, squash, lower)
    if merged_back:
        repo.merge("main")
    own = repo.commit("Add x", {path: (repo.path / path).read_text() + "x = 1\n"})
    result = repo.json("gate", RANGE)
    assert [commit["commit"] for commit in result["commits"]] == [own]
    assert (result["change"]["metrics"]["la"], result["findings"]) == (1, [])


def test_a_landed_trailer_accepts_nothing_new(repo):
    on_main(repo, squash, risky(repo, message=ACCEPTED))
    risky(repo, "pump")
    assert repo.json("gate", RANGE, expect=1)["accepted"] == []


def test_what_the_target_has_reverted_counts_again(repo):
    on_main(repo, squash, risky(repo))
    on_main(repo, lambda r: r.commit("Revert", {"engine.py": None}))
    assert repo.json("gate", RANGE, expect=1)["change"]["metrics"]["la"] == 400


def test_another_edit_of_the_same_file_hides_nothing(repo):
    repo.commit("Extend", {"core.py": code("core", 30) + branchy("more")})
    on_main(repo, lambda r: r.commit("Add a title", {"core.py": "# Core\n" + code("core", 30)}))
    assert repo.json("gate", RANGE, expect=1)["change"]["metrics"]["la"] == 400


def test_a_picked_file_does_not_count(repo):
    harmless(repo)
    risky(repo)
    on_main(repo, risky)
    assert repo.json("gate", RANGE)["change"]["metrics"]["la"] == 1


@pytest.mark.parametrize("path", ["engine.py", "pump.py"])
def test_a_trailer_does_not_cover_a_later_merge_commit(repo, path):
    risky(repo, message=ACCEPTED)
    on_main(repo, harmless)
    repo.git("merge", "--no-commit", "--no-ff", "main")
    repo.commit("Merge main", {path: branchy("engine") * (path == "engine.py") + branchy("pump")})
    assert "added after it" in repo.run("gate", RANGE, expect=1).stdout
    repo.commit("Risk-Accepted: reviewed again")
    assert repo.json("gate", RANGE)["outcome"] == "accepted"


def test_a_trailer_outlives_small_edits_and_merges_of_the_target(repo):
    risky(repo, message=ACCEPTED)
    on_main(repo, risky, "pump")
    repo.merge("main")
    assert repo.json("gate", RANGE)["outcome"] == "accepted"
    repo.commit("Add x", {"engine.py": branchy("engine") + "x = 1\n"})
    assert repo.json("gate", RANGE)["outcome"] == "accepted"
