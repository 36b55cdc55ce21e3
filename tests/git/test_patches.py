import io
import random

import pytest
from generated import Made, import_commits, numstat
from repos import START

from jitpredict.change.edits import parse_edits
from jitpredict.git import patches as patches_module
from jitpredict.git import process
from jitpredict.git.diffs import PATCHES, RENAMES, commit_patches, diff_tree
from jitpredict.git.patches import OVERSIZED, TEXT, parse_patches
from jitpredict.git.repository import Repository

PIECES = [
    *("a\n", "b\n", "c\n", "\n", "\n", " ", "+", "-", "\\", "\r", "\t", "--- a/x\n", "+++ b/x\n", "=00\n"),
    *("@@ -1,2 +3,0 @@\n", "diff --git a/x b/x\n", "\\ No newline at end of file\n", "Binary files differ\n"),
]


def confusing_history(repo, seed, count):
    """Files whose lines look like parts of a patch."""
    rng, tree, commits = random.Random(seed), {}, []
    for i in range(count):
        tree = dict(tree)
        for path in rng.sample(["a", "b b", "d/c", "diff --git", ":e"], 3):
            text = tree.pop(path, "")
            for _ in range(rng.randint(1, 3)):
                at = rng.randint(0, len(text))
                text = text[:at] + "".join(rng.choices(PIECES, k=rng.randint(0, 25))) + text[at + 30 :]
            if rng.random() < 0.85:
                tree[path if rng.random() < 0.8 else "moved"] = text + "\0" * (rng.random() < 0.02)
        commits.append(Made([i - 1] if i else [], tree, "ann", START, False))
    return commits, import_commits(repo, commits)


def lines_of(text):
    return text.encode().removesuffix(b"\n").split(b"\n") if text else []


@pytest.mark.parametrize("seed", range(2))
def test_edits_rebuild_each_file_and_count_as_git_does(repo, seed):
    commits, hashes = confusing_history(repo, seed, 50)
    before = {}
    found = commit_patches(Repository(str(repo.path)).view, hashes)
    for made, name, patches in zip(commits, hashes, found, strict=True):
        counts = []
        for patch in patches:
            edits = parse_edits(patch.hunks)
            sums = sum(edit.new_count for edit in edits), sum(edit.old_count for edit in edits)
            counts.append((patch.old_path, patch.path, *sums))
            lines = lines_of(before.get(patch.old_path, ""))
            for edit in edits:
                assert lines[edit.new : edit.new + edit.old_count] == edit.deleted.split(b"\n-")[1:]
                lines[edit.new : edit.new + edit.old_count] = edit.added.split(b"\n+")[1:]
            assert patch.form != TEXT or lines == lines_of(made.tree.get(patch.path, ""))
        assert counts == numstat(repo, name)
        before = made.tree


def test_output_cut_anywhere_gives_whole_patches_or_oversized_ones(repo, monkeypatch):
    _, hashes = confusing_history(repo, 0, 6)
    for output in diff_tree(Repository(str(repo.path)).view, hashes, (*PATCHES, *RENAMES)):
        monkeypatch.setattr(patches_module, "MAX_PATCH_BYTES", len(output) + 1)
        whole = parse_patches(output)
        for size in range(len(output)):
            monkeypatch.setattr(patches_module, "MAX_PATCH_BYTES", size)
            for patch, true in zip(parse_patches(output[:size]), whole, strict=False):
                assert patch in (true, true._replace(form=OVERSIZED, hunks=b""))


def test_a_stream_splits_alike_in_blocks_of_any_size(monkeypatch):
    rng = random.Random(0)
    for _ in range(500):
        pieces = [bytes(rng.choices(b"ab<", k=rng.randint(0, 20))) for _ in range(4)]
        limit = rng.randint(1, 25)
        monkeypatch.setattr(process, "_BLOCK", rng.randint(1, 30))
        found = process._split(io.BytesIO(b"".join(piece + b"<=>" for piece in pieces)), b"<=>", limit)
        assert list(found) == [piece[:limit] for piece in pieces]
