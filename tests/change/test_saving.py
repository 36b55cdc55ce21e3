"""How either side of an edit is saved changes nothing that is said about it."""

import random

import pytest
from repos import Repo

FORMS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}
PYTHON = """def load(user):
    return fetch(user.name)


def delete(user, item):
    if not user.is_admin:
        raise PermissionError()
    item.delete()
    notify(user)
"""
CSHARP = """class Items {
    Item Load(User user) {
        return Fetch(user.Name);
    }

    void Delete(User user, Item item) {
        if (!user.IsAdmin) {
            throw new Forbidden();
        }
        item.Delete();
    }
}
"""
TEST = "def test_load():\n    assert load(ann) == 1\n    assert load(bob) == 2\n"
PYTHON_GUARD, CSHARP_GUARD = "".join(PYTHON.splitlines(True)[5:7]), "".join(CSHARP.splitlines(True)[6:9])
EDITS = [
    ("a.py", PYTHON, PYTHON.replace(PYTHON_GUARD, "")),
    ("a.py", PYTHON, PYTHON.replace("notify(user)", "notify(user, item.owner)")),
    ("A.cs", CSHARP, CSHARP.replace(CSHARP_GUARD, "")),
    ("A.cs", CSHARP, CSHARP.replace("Fetch(user.Name)", "Fetch(user.Name.Trim())")),
    ("tests/test_a.py", TEST, TEST.replace("    assert load(bob) == 2\n", "")),
]


def said(repo, path, old, new):
    repo.commit("Start", {"README": "Items\n"})
    repo.commit("Add items", {path: old})
    repo.commit("Tidy", {path: new})
    review = repo.json("review", "HEAD")
    (verdict,) = review["commits"]
    ranking = repo.json("suspects", "HEAD~2..HEAD", "--at", f"{path}:2")
    return (
        [(each["kind"], each["level"], each["line"], each["message"]) for each in verdict["hazards"]],
        [verdict["metrics"][name] for name in ("code_la", "code_ld", "logic_la", "logic_ld")],
        verdict["lines"],
        review["read_first"],
        [(each["subject"], each["reasons"]) for each in ranking["suspects"]],
    )


@pytest.mark.parametrize("number", range(len(EDITS)))
def test_the_form_of_either_side_changes_no_hazard_pointer_or_suspect(tmp_path, number):
    (path, old, new), chance = EDITS[number], random.Random(number)
    expected = said(Repo(tmp_path / "plain"), path, old, new)
    assert expected[0] or expected[2]
    forms = [*FORMS]
    for before, after in zip(forms, chance.sample(forms, len(forms)), strict=True):
        found = said(Repo(tmp_path / f"{before} to {after}"), path, FORMS[before](old), FORMS[after](new))
        assert found == expected, (before, after)


@pytest.mark.parametrize("directive", ["#if false", "#if 0", "#  if (false) // For now."])
def test_code_that_is_switched_off_is_deleted(repo, directive):
    repo.commit("Start", {"A.cs": CSHARP})
    repo.commit("Tidy", {"A.cs": CSHARP.replace(CSHARP_GUARD, f"{directive}\n{CSHARP_GUARD}#endif\n")})
    (verdict,) = repo.json("score", "HEAD")["commits"]
    assert [verdict["metrics"][name] for name in ("la", "ld", "code_la", "code_ld")] == [2, 0, 0, 3]
    assert [each["kind"] for each in verdict["hazards"]] == ["guard-removed"]


def test_tabs_inside_a_string_are_not_layout(repo):
    text = 'def rule():\n    return """\n    make\n    """\n'
    repo.commit("Start", {"a.py": text})
    commit = repo.commit("Use tabs", {"a.py": text.replace("    ", "\t")})
    assert repo.rows()[commit]["code_la"] > 0
