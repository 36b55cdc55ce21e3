"""What a verdict says of the files that it did not score, and of those that are hard to read."""

import random

import pytest
from hooked import attempt, risky
from repos import code

import jitpredict
from jitpredict.git import patches, view

SCRIPT = "# Deploys.\r\n" + "".join(f"Invoke-Step -Number {i}\r\n" for i in range(30))


def last(repo):
    (found,) = repo.json("score", "HEAD")["commits"]
    return found


def code_lines(repo):
    metrics = last(repo)["metrics"]
    return metrics["code_la"], metrics["code_ld"]


def test_every_format_names_what_was_not_scored(repo):
    repo.commit("Start", {"a.py": code("a", 3)})
    repo.commit("Add", {"vendor/a.py": code("v", 320), "README.md": "Hi\n"})
    expected = [("README.md", "docs", 1), ("vendor/a.py", "vendored", 320)]
    data = [dict(zip(("path", "kind", "lines"), file, strict=True)) for file in expected]
    gate = repo.json("gate", "HEAD~1..HEAD")
    assert last(repo)["unscored"] == gate["change"]["unscored"] == gate["commits"][0]["unscored"] == data
    assert jitpredict.score(repo.path)[0].unscored == expected
    for form in ("text", "markdown", "github", "gitlab", "sarif"):
        done = repo.run("gate", "HEAD~1..HEAD", "--format", form)
        assert "Not scored: 320 lines in vendor/a.py (vendored)" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"tests/a.py": code("t", 9)}, "clean; only tests changed"),
        ({"README.md": "Hi\n"}, "clean; only docs changed"),
        (
            {"README.md": "Hi\n", "tests/a.py": code("t", 9), "yarn.lock": "a\n"},
            "clean; only tests, docs and generated files changed",
        ),
        ({"a.py": "# Why.\n" + code("a", 3)}, "clean; no code changed"),
        (
            {"a.py": "# Why.\n" + code("a", 3), "tests/a.py": code("t", 9)},
            "clean; no code changed outside tests",
        ),
        ({"vendor/a.py": code("v", 320)}, "clean; not scored: 320 lines in vendor/a.py (vendored)"),
    ],
)
def test_the_hook_gives_no_risk_for_what_it_did_not_read(repo, files, line):
    repo.commit("Start", {"a.py": code("a", 3)})
    repo.run("install")
    done = attempt(repo, files)
    assert done.stdout + done.stderr == f"jitpredict: {line}\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_read_as_text(repo, encoding):
    commented = SCRIPT.replace("Deploys", "Ships")
    edited = commented.replace("Number 7", "Number 70")
    versions = [f"\ufeff{text}".encode(encoding) for text in (SCRIPT, commented, edited)]
    found = []
    for content in (*versions, edited, versions[-1], edited.encode("utf-8-sig"), versions[-1], None):
        repo.commit("Change", {"deploy.ps1": content})
        found.append(code_lines(repo))
    assert found == [(30, 0), (0, 0), (1, 1), *[(0, 0)] * 4, (0, 30)]


def test_a_clean_line_counts_its_notes(repo):
    repo.commit("Start", {"a.py": "def wait(seconds=5):\n    return sleep(seconds)\n"})
    repo.commit("Change", {"a.py": "def wait(seconds=9):\n    return sleep(seconds)\n"})
    head, note = repo.run("score").stdout.splitlines()
    assert head.endswith(": clean, with 1 note") and "seconds" in note


def test_a_nul_in_a_string_hides_nothing(repo):
    repo.commit("Start", {"a.js": 'const separator = "\0";\n'})
    repo.commit("Change", {"a.js": 'const separator = "\0";\nrun(separator);\n'})
    assert code_lines(repo) == (1, 0)


@pytest.mark.parametrize(
    ("start", "kind"), [(b"\0GITCRYPT\0", "encrypted"), (b"U2FsdGVkX1", "encrypted"), (b"\0", "binary")]
)
def test_an_unreadable_file_is_named_and_passes(repo, start, kind):
    for seed in range(2):
        noise = random.Random(seed).randbytes(900)
        repo.commit("Rotate", {"keys.py": start + (noise if b"\0" in start else noise.hex("\n").encode())})
    assert last(repo)["unscored"] == [{"path": "keys.py", "kind": kind, "lines": 0}]
    assert f"keys.py ({kind})" in repo.run("gate", "HEAD~1..HEAD").stdout
    repo.commit("Decrypt", {"keys.py": code("key", 2)})
    assert code_lines(repo)[0] == 2


def test_code_under_the_header_of_an_encrypted_file_is_read(repo):
    repo.commit("Add", {"a.py": "# STRONGBOX ENCRYPTED\n" + code("a", 4)})
    assert code_lines(repo) == (4, 0)


def test_assets_with_the_names_of_source_are_not_code(repo):
    repo.commit("Add", {"bin/tool": b"\0\2", "logo.png": b"\0", "clip.ts": b"G@\0\x10\1"})
    assert {file["kind"] for file in last(repo)["unscored"]} == {"config"}


def test_a_small_file_is_read_beside_a_huge_one(repo):
    repo.commit("Add", {"data.csv": "\n" * (patches.MAX_PATCH_LINES - 5), "z.py": code("z", 9)})
    found = last(repo)
    assert found["metrics"]["code_la"] == 9 and [file["path"] for file in found["unscored"]] == ["data.csv"]


def test_source_too_large_to_read_is_high_but_deleting_it_is_not(repo):
    repo.commit("Add", {"big.py": "x" * (view.MAX_FILE_BYTES + 1)})
    assert last(repo)["band"] == "high"
    repo.commit("Delete", {"big.py": None})
    assert "big.py (too large)" in repo.run("gate", "HEAD~1..HEAD").stdout


def test_a_banner_added_in_a_branch_hides_nothing_from_the_gate(repo):
    base = repo.commit("Start", {"a.py": code("a", 3)})
    marked = "# Code generated by hand. DO NOT EDIT.\n" + code("a", 3)
    repo.commit("Mark", {"a.py": marked})
    repo.commit("Grow", {"a.py": marked + "".join(risky().values())})
    assert repo.json("gate", f"{base}..HEAD", expect=1)["change"]["unscored"] == []


@pytest.mark.parametrize(("folder", "lines"), [("third_party/lib", 0), ("src/lib", 20)])
def test_a_squashed_subtree_has_the_kind_of_its_folder(repo, folder, lines):
    message = f"Squashed '{folder}/' content from commit 1234567\n\ngit-subtree-dir: {folder}\n"
    commits = [repo.commit(message, {"core.py": code("a", size)}) for size in (20, 40)]
    repo.commit("An ordinary commit")
    commits.append(repo.commit(message, {"core.py": code("a", 45)}))
    rows = repo.rows()
    assert [rows[commit]["code_la"] for commit in commits] == [lines, lines, 5]


def test_a_file_with_a_finding_is_not_also_called_not_scored(repo):
    repo.commit("Start", {"a.py": code("a", 3), ".jitpredict.toml": 'sensitive = ["vendor/a.py"]\n'})
    repo.commit("Add", {"vendor/a.py": code("v", 320), "vendor/b.py": code("w", 5)})
    text = repo.run("score").stdout
    assert "vendor/a.py" in text and "Not scored: 5 lines in vendor/b.py (vendored)\n" in text
