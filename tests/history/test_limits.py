import subprocess
import sys

from generated import Made, import_commits
from mined import mined, pick
from repos import START, code

from jitpredict.git import merges, patches, view

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
from jitpredict.__main__ import main
main()
"""


def chain(repo, trees):
    commits = [Made([i - 1] if i else [], tree, "ann", START + i, False) for i, tree in enumerate(trees)]
    return import_commits(repo, commits)


def test_oversized_files_are_skipped_and_counted_under_a_memory_cap(repo):
    large = {"bytes.py": "x" * (view.MAX_FILE_BYTES + 1), "lines.py": "\n" * (patches.MAX_PATCH_LINES + 1)}
    long_line = {"line.py": "f('#', " * 150_000}
    trees = [large | long_line | {"z.py": code("z", 3)}, large | {"z.py": code("z", 4)}]
    commits = chain(repo, trees)
    command = [sys.executable, "-c", CAPPED, "mine", "--out", "-"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert "skipped 2 file changes" in done.stderr
    rows = mined(repo)
    assert [pick(rows[commit], "nf la ld skipped") for commit in commits] == [(4, 4, 0, 2), (2, 1, 1, 0)]


def test_a_file_beyond_the_limit_of_a_patch_is_skipped_alone_and_keeps_its_length(repo, monkeypatch):
    for module in (view, patches):
        monkeypatch.setattr(module, "MAX_PATCH_BYTES", 4000)
    tree = {"a.py": code("a", 5), "b.py": code("b", 500), "c.py": code("c", 5)}
    commits = chain(repo, [tree, tree | {"b.py": code("b", 501)}])
    rows = mined(repo)
    assert [pick(rows[commit], "nf la lt skipped") for commit in commits] == [(3, 10, 0, 1), (1, 1, 500, 0)]


def test_an_oversized_merge_loses_owners_but_not_lines(repo, monkeypatch):
    monkeypatch.setattr(merges, "MAX_PATCH_LINES", 3)
    texts = [code("a", 9), code("a", 10), code("b", 1) + code("a", 9), code("b", 1) + code("a", 10), ""]
    parents = [[], [0], [0], [1, 2], [3]]
    made = [Made(p, {"a.py": text}, "ann", START, False) for p, text in zip(parents, texts, strict=True)]
    last = import_commits(repo, made)[-1]
    assert pick(mined(repo)[last], "ld lt suspects") == (11, 11, {})


def test_thousands_of_files_added_then_moved_and_edited(repo):
    added = {f"vendor/f{i}.py": code(f"v{i}", 4) for i in range(1100)}
    moved = {f"lib/f{i}.py": code(f"v{i}", 5) for i in range(1100)}
    commits = chain(repo, [added, moved])
    rows = mined(repo)
    assert [pick(rows[commit], "nf la ld lt") for commit in commits] == [
        (1100, 4400, 0, 0),
        (1100, 1100, 0, 4),
    ]
