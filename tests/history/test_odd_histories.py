"""Repositories of the kinds that have broken tools like this one."""

import os
import subprocess

import pytest
from generated import Made, import_commits, numstat
from mined import fresh, mined, on_history, pick
from repos import DAY, START, Repo, code

from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset


def three_commits(repo):
    return [repo.commit(files={"src/a.py": code("a", count)}) for count in (5, 8, 6)]


def counts(rows, commits):
    return [pick(rows[commit], "la ld lt") for commit in commits]


THREE = [(5, 0, 0), (3, 0, 5), (0, 2, 8)]


def test_bare_and_linked_work_trees(repo, tmp_path):
    commits = three_commits(repo)
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert counts(mined(repo.clone(tmp_path / "bare", "--bare")), commits) == THREE
    assert counts(mined(Repo(tmp_path / "linked", create=False)), commits) == THREE
    assert counts(mined(Repo(repo.path / "src", create=False)), commits) == THREE
    assert len(list((repo.path / ".git/jitpredict").glob("*.sqlite"))) == 1


def test_a_read_only_git_directory_gets_its_store_in_the_cache(repo, monkeypatch):
    commits = three_commits(repo)
    access = os.access  # Permissions do not bind root.
    monkeypatch.setattr(os, "access", lambda path, mode: ".git" not in str(path) and access(path, mode))
    assert counts(mined(repo), commits) == THREE
    assert not (repo.path / ".git/jitpredict").exists()


def test_sha256(tmp_path):
    repo = Repo(tmp_path / "repo", "--object-format=sha256")
    commits = three_commits(repo)
    repo.git("checkout", "-q", "-b", "side", "HEAD~")
    repo.commit(files={"src/a.py": code("top", 1) + code("a", 8)})
    repo.merge("main")
    commits.append(repo.commit("Fix a crash", {"src/a.py": code("top", 1) + code("a", 5) + "a_5 = None\n"}))
    rows = repo.rows()
    assert counts(rows, commits) == [*THREE, (1, 1, 7)]
    assert [commit for commit, row in rows.items() if row["buggy"]] == [commits[1]]


def test_a_submodule_is_a_file_with_no_lines(repo):
    three_commits(repo)
    for target in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{target * 40},lib")
        repo.git("commit", "-q", "-m", "Bump")
        assert pick(mined(repo)[repo.git("rev-parse", "HEAD")], "nf la ld lt skipped") == (1, 0, 0, 0, 0)


def test_odd_bytes_and_names_count_as_in_git(repo):
    names = [
        "é.py",
        "a b.py",
        "q\"uo'te.py",
        "t\tab.py",
        "new\nline.py",
        "caf\udce9.py",
        ":colon",
        "a U",
        "-f",
    ]
    versions = [
        b"caf\xe9\n" * 3,
        b"x\n" * 5000 + b"\0late\n",
        b"a\r\nb\rc\x0c\nno end",
        b"\0binary",
        b"diff --git a/x b/x\n@@ -1 +1 @@\n--- a\n+++ b\n\\ No newline\n",
        b"\0binary again",
        b"",
        None,
    ]
    commits = [repo.commit("Caf\udce9", dict.fromkeys(names, text), author="ren\udce9") for text in versions]
    rows = mined(repo)
    recovered = commits[4]  # Git counts nothing where text replaces a binary, but source is read.
    for commit in set(commits) - {recovered}:
        files = numstat(repo, commit)
        assert pick(rows[commit], "nf la ld") == (9, sum(f[2] for f in files), sum(f[3] for f in files))
    assert pick(rows[recovered], "nf la ld") == (9, 5 * sum(name.endswith(".py") for name in names), 0)
    assert [rows[commit]["lt"] for commit in commits] == [0, 3, 5001, 3, 0, 5, 0, 0]


def test_a_file_that_becomes_a_link_and_back(repo):
    repo.commit(files={"a.py": code("a", 5)})
    repo.write({"a.py": None})
    (repo.path / "a.py").symlink_to("b.py")
    commits = [repo.commit()]
    for text in ("b.py", code("a", 2)):
        repo.write({"a.py": None})
        commits.append(repo.commit(files={"a.py": text}))
    assert counts(mined(repo), commits) == [(1, 5, 5), (0, 0, 1), (2, 1, 1)]


def test_damaged_headers_and_dates_out_of_order(repo):
    repo.commit(files={"a.py": code("a", 1)})
    people = [
        f"Ann <ann@example.com> {START} +51800",
        f" <> {START - 10**8} +0000",
        f"-f <-f> {START} -0000",
        f"Ann <ann@example.com> {10**19} +0000",
        "Ann <ann@example.com> -5 +0000",
        "nobody",
    ]
    for count, who in enumerate(people, 2):
        repo.stage({"a.py": code("a", count)})
        text = f"tree {repo.git('write-tree')}\nparent {repo.git('rev-parse', '@')}\n"
        text += f"author {who}\ncommitter {who}\n\nAdd a line\n"
        commit = repo.git("hash-object", "-w", "-t", "commit", "--literally", "--stdin", feed=text)
        repo.git("update-ref", "HEAD", commit)
    rows = list(repo.rows().values())
    assert [row["lt"] for row in rows] == list(range(7))
    assert [row["age"] > 0 for row in rows] == [False, False, False, True, True, False, False]
    assert min(row["age"] for row in rows) == 0
    assert [row["author"] for row in rows[2:4]] == ["", "'-f"]


def test_a_date_far_in_the_future_does_not_move_the_clock(repo):
    days = [9000, 1, 2, 3, 9000, 4, 5, 6]
    made = [Made([i - 1] if i else [], {}, "ann", START + day * DAY, False) for i, day in enumerate(days)]
    import_commits(repo, made)
    clock = on_history(repo, lambda history: load_dataset(history, Selection())).clock
    assert [(time - START) // DAY for time in clock] == [3, 3, 3, 3, 5, 5, 5, 6]


def test_config_attributes_and_replacements_change_nothing(repo, monkeypatch):
    commits = three_commits(repo)
    repo.commit(files={"src/a.py": None, "src/b.py": code("a", 7), ".gitattributes": "*.py -diff\n"})
    expected = mined(repo)
    assert counts(expected, commits) == THREE
    settings = "diff.noprefix=true diff.mnemonicPrefix=true diff.external=false log.showSignature=true"
    settings += " color.ui=always blame.ignoreRevsFile=missing diff.renames=false diff.context=0"
    settings += " diff.algorithm=patience core.bigFileThreshold=1 i18n.logOutputEncoding=utf-16"
    for setting in settings.split():
        for scope in ("--local", "--global"):
            repo.git("config", scope, *setting.split("="))
    repo.write({".git/info/attributes": "* binary\n"})
    repo.git("update-ref", f"refs/replace/{commits[1]}", commits[0])
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    assert fresh(repo) == expected


def test_roots_empty_commits_and_octopus_merges(repo):
    first, empty = repo.commit(files={"a.py": code("a", 2)}), repo.commit()
    for branch in "bc":
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.commit(files={f"{branch}.py": code(branch, 3)})
    repo.git("switch", "-q", "--orphan", "alone")
    root = repo.commit(files={"d.py": code("d", 4)})
    repo.git("checkout", "-q", "main")
    repo.merge("b", "c")
    repo.merge("alone")
    last = repo.commit(files={f"{name}.py": None for name in "abcd"})
    rows = mined(repo)
    assert len(rows) == 6
    found = [pick(rows[commit], "nf la lt exp nuc") for commit in (first, empty, root, last)]
    assert found == [(1, 2, 0, 0, 0), (0, 0, 0, 1, 0), (1, 4, 0, 0, 0), (4, 0, 3, 5, 4)]


def test_a_shallow_clone_leaves_out_its_boundary_until_it_is_deepened(repo, tmp_path):
    commits = three_commits(repo)
    clone = repo.clone(tmp_path / "clone", "--depth=2")
    done = clone.run("mine", "--out", "-")
    assert "git fetch --unshallow" in done.stderr
    assert [line[:40] for line in done.stdout.splitlines()[1:]] == commits[2:]
    assert counts(mined(clone), commits[2:]) == THREE[2:]
    clone.git("fetch", "-q", "--unshallow")
    assert mined(clone) == mined(repo)


def test_a_missing_blob_costs_only_its_file_until_it_is_fetched(repo):
    repo.commit(files={"a.py": code("a", 5), "b.py": code("b", 5)})
    repo.git("branch", "side")
    lost = repo.commit(files={"a.py": code("a", 6), "b.py": code("b", 7)})
    moved = repo.commit(files={"a.py": None, "c.py": code("a", 6)})
    repo.git("checkout", "-q", "side")
    repo.commit(files={"a.py": code("top", 1) + code("a", 5)})
    repo.merge("main")
    last = repo.commit(files={"c.py": code("a", 6)})
    expected, blob = mined(repo), repo.git("rev-parse", f"{lost}:a.py")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    rows = fresh(repo)
    assert rows.keys() == expected.keys()
    assert [pick(rows[c], "nf la skipped") for c in (lost, moved)] == [(2, 2, 1), (1, 0, 1)]
    assert "skipped 3 file changes" in repo.run("mine", "--out", "-").stderr
    repo.git("hash-object", "-w", "--stdin", feed=code("a", 6))
    assert mined(repo) == expected
    assert expected[last]["lt"] == 7


@pytest.mark.parametrize("objects", ["blob:none", "tree:0"])
def test_a_clone_without_content_is_refused_with_a_remedy_that_works(repo, tmp_path, objects):
    three_commits(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", f"--filter={objects}")
    done = clone.run("mine", "--out", "-", expect=2)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    subprocess.run(done.stderr.split("`")[1], shell=True, cwd=clone.path, check=True, capture_output=True)
    assert mined(clone) == mined(repo)
