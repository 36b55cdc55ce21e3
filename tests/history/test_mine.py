"""The `mine` command."""

import csv
import subprocess
import sys

import pytest
from mined import on_history, staged_row
from repos import code, jitpredict

from jitpredict.history.feature_names import KAMEI


@pytest.fixture
def commits(repo):
    """Made from 2020-09-14 on. The fourth fixes the second."""
    made = [repo.commit(files={"a.py": code("a", count)}) for count in (3, 6, 9)]
    repo.git("tag", "-a", "-m", "Release", "v1", made[0])
    repo.git("branch", "old")
    return [*made, repo.commit("Fix a crash", {"a.py": code("a", 4) + "a_4 = None\n" + code("a", 4, 5)})]


def test_the_table(repo, commits, tmp_path):
    done = repo.run("mine", "--out", tmp_path / "new/rows.csv")
    header, *rows = csv.reader((tmp_path / "new/rows.csv").read_text().splitlines())
    assert (header[:17], header[-2:]) == (["commit", "date", "author", *KAMEI], ["buggy", "found_at"])
    assert rows[1][:17] == [
        *(commits[1], "2020-09-15T12:26:40+00:00", "ann@example.com"),
        *map(str, (1, 1, 1, 0, 3, 0, 3, 0, 1, 1, 1, 1, 1, 1)),
    ]
    assert [row[-2:] for row in rows] == [["0", ""], ["1", "2020-09-17T12:26:40+00:00"], ["0", ""], ["0", ""]]
    assert "4 commits, 1 of them buggy" in done.stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--branch old", [(0, 0), (1, 0), (2, 0)]),
        ("--to-tag v1", [(0, 0)]),
        ("--from-tag v1", [(1, 1), (2, 0), (3, 0)]),
        ("--since 2020-09-15 --until 2020-09-16", [(1, 0), (2, 0)]),
    ],
)
def test_filters_hide_later_fixes_and_keep_earlier_history(repo, commits, options, expected):
    rows = repo.rows(*options.split())
    assert [(c, row["exp"], row["buggy"]) for c, row in rows.items()] == [
        (commits[i], i, b) for i, b in expected
    ]


def test_reversed_bounds_are_refused(repo, commits, tmp_path):
    for options in ("--from-tag old --to-tag v1", "--since 2020-09-16 --until 2020-09-15"):
        assert "bounds are reversed" in repo.run("mine", "--out", "-", *options.split(), expect=2).stderr
    assert not repo.rows("--from-tag", "v1", "--to-tag", "v1")
    one_day = repo.run("mine", "--out", tmp_path / "a.csv", "--since", "2020-09-15", "--until", "2020-09-15")
    assert "wrote 1 commit, " in one_day.stderr


def test_a_url_is_cloned_and_then_fetched(repo, commits, tmp_path):
    def hashes():
        table = jitpredict("-C", repo.path.as_uri(), "mine", "--out", "-", cwd=tmp_path).stdout
        return [line[:40] for line in table.splitlines()[1:]]

    assert hashes() == commits
    repo.git("reset", "-q", "--hard", "HEAD~2")
    new = repo.commit()
    assert hashes() == [*commits[:2], new]
    assert not (repo.path / ".git/jitpredict").exists()


def test_bad_input_gets_one_line(repo, tmp_path):
    def refusal(*args):
        (line,) = repo.run(*args, expect=2).stderr.splitlines()
        return line

    assert "no commits yet" in refusal("mine", "--out", "-")
    repo.commit()
    assert "not in a git repository" in refusal("-C", tmp_path, "mine", "--out", "-")
    assert "unknown revision '--all'" in refusal("mine", "--out", "-", "--rev=--all")
    assert "not a date" in refusal("mine", "--out", "-", "--since", "last week")
    assert "check the URL" in refusal("-C", (tmp_path / "none").as_uri(), "mine", "--out", "-")
    assert "is a directory" in refusal("mine", "--out", tmp_path)


def test_no_cell_is_a_formula(repo):
    authors = ["=cmd|x", "+1", "-1", "@sum(a1)", 'a,=b"c', "a;=b", "a\t=b", "\x1b[2j"]
    for author in authors:
        repo.commit(author=author)
    table = repo.run("mine", "--out", "-").stdout.splitlines()
    cells = [row[2].removesuffix("@example.com") for row in csv.reader(table[1:])]
    assert cells[:5] == ["'=cmd|x", "'+1", "'-1", "'@sum(a1)", 'a,=b"c']
    assert all(cell.isprintable() for cell in cells)


def test_the_repository_is_neither_run_nor_written_to(repo, commits, tmp_path):
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\necho $0 $@ >> {tmp_path}/ran\n")
    trap.chmod(0o755)
    module = f"open({str(tmp_path / 'ran')!r}, 'a').write(__name__)\n"
    modules = ("git", "pydriller", "pickle", "lizard", "sitecustomize", "jitpredict/__init__")
    repo.commit(files={".gitattributes": "* diff=x filter=x\n"} | {f"{name}.py": module for name in modules})
    repo.stage({"a.py": code("a", 2)})
    keys = "diff.external diff.x.command diff.x.textconv core.fsmonitor core.pager pager.log pager.config"
    for key in f"{keys} filter.x.clean filter.x.smudge gpg.program".split():
        repo.git("config", key, str(trap))
    repo.write({".git/config.lock": ""})

    def snapshot():
        files = [p for p in repo.path.rglob("*") if p.is_file() and ".git/jitpredict" not in p.as_posix()]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    before = snapshot()
    # As the installed command starts, but from a caller that has the current directory on its path by now.
    start = (
        "import sys, jitpredict.__main__ as m, jitpredict.labels.dataset; sys.path.insert(0, ''); m.main()"
    )
    command = [sys.executable, "-P", "-c", start, "mine", "--out", "-"]
    assert len(subprocess.run(command, cwd=repo.path, capture_output=True).stdout.splitlines()) == 6
    assert on_history(repo, lambda history: staged_row(history, None))["ld"] == 7
    assert snapshot() == before
    assert not (tmp_path / "ran").exists()


def test_a_url_follows_its_default_branch(repo, tmp_path):
    for branch in ("main", "trunk"):
        repo.git("checkout", "-q", "-B", branch)
        head = repo.commit()
        assert head in jitpredict("-C", repo.path.as_uri(), "mine", "--out", "-", cwd=tmp_path).stdout
