"""What a branch shares with its target without sharing commits, as after a squash or a rebase merge.

`git merge-tree --write-tree` could tell, but only from git 2.38 on.
"""

import os
from collections.abc import Mapping, Sequence
from functools import cache

from jitpredict.filesystem import scratch_folder
from jitpredict.git.diffs import LISTING, diff_tree
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch, parse_patches
from jitpredict.git.process import GitError
from jitpredict.git.view import MAX_FILE_BYTES, View


def last_landed(view: View, commits: Mapping[str, Commit], target: str) -> str | None:
    """The newest of these commits, given parents first, whose merge into the target would add nothing."""
    forks: dict[str, str] = {}
    for name, commit in commits.items():
        inherited = {forks.get(parent, parent) for parent in commit.parents}
        if target in inherited:
            forks[name] = target
        elif len(inherited) == 1:
            forks[name] = inherited.pop()
        else:
            forks[name] = merge_base(view, name, target)
    behind = [name for name in reversed(forks) if forks[name] not in ("", target)]
    starts = list({forks[name] for name in behind})
    theirs = dict(zip(starts, _changes(view, [f"{target} {start}" for start in starts]), strict=True))
    ours = _changes(view, [f"{name} {forks[name]}" for name in behind])
    holds = cache(lambda *blobs: _holds(view, *blobs))
    for name, files in zip(behind, ours, strict=True):
        there = theirs[forks[name]]
        shared = files and files.keys() <= there.keys()
        if shared and all(holds(there[path].blob, p.old_blob, p.blob) for path, p in files.items()):
            return name
    return None


def unlanded(view: View, patches: list[Patch], head: str, target: str) -> list[Patch]:
    """Without the files that the target already has as the head has them."""
    (different,) = _changes(view, [f"{head} {target}"])
    return [patch for patch in patches if patch.path in different or patch.old_path in different]


def merge_base(view: View, commit: str, target: str) -> str:
    """Empty if their histories are unrelated."""
    try:
        return view.run("merge-base", commit, target).decode().strip()
    except GitError:
        return ""


def _changes(view: View, requests: Sequence[str]) -> list[dict[str, Patch]]:
    return [{p.path: p for p in parse_patches(output)} for output in diff_tree(view, requests, LISTING)]


def _holds(view: View, target: str, old: str, new: str) -> bool:
    """Whether merging the edit from blob `old` to `new` leaves the blob `target` as it is."""
    if target == new:
        return True
    blobs = (target, old, new)
    sizes = view.sizes(filter(None, blobs))
    if not all(blob in sizes and sizes[blob] <= MAX_FILE_BYTES for blob in blobs):
        return False
    with scratch_folder() as directory:
        paths = [os.path.join(directory, side) for side in ("target", "old", "new")]
        contents = [view.run("cat-file", "blob", blob) for blob in blobs]
        for path, content in zip(paths, contents, strict=True):
            with open(path, "wb") as file:
                file.write(content)
        try:
            return view.run("merge-file", "--stdout", *paths) == contents[0]
        except GitError:  # A conflict, or a binary file.
            return False
