"""Patches between two blobs or two texts, whatever commits they come from."""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from jitpredict.git import process
from jitpredict.git.diffs import PATCHES, diff_tree
from jitpredict.git.patches import MAX_PATCH_LINES, TEXT, Patch, parse_patches
from jitpredict.git.view import View

_HEADER_BYTES = 50


def _groups(patches: list[Patch], sizes: dict[str, int]) -> list[list[Patch]]:
    """No group of several can reach a patch's limits, so a result never depends on its neighbours."""
    groups: list[list[Patch]] = []
    room = 0
    for patch in patches:
        size = sizes[patch.blob] + sizes[patch.old_blob] + _HEADER_BYTES
        if size > room:
            groups.append([])
            room = MAX_PATCH_LINES // 2
        groups[-1].append(patch)
        room -= size
    return groups


def diff_blobs(view: View, patches: list[Patch], sizes: dict[str, int]) -> Iterator[Patch]:
    """Git compares only trees in bulk, so each group's blobs are put in a pair of throwaway trees."""
    groups = _groups(patches, sizes)
    listings = [
        "".join(f"100644 blob {blob}\t{i:08}\n" for i, blob in enumerate(side) if blob) + "\n"
        for group in groups
        for side in ([p.old_blob for p in group], [p.blob for p in group])
    ]
    with TemporaryDirectory(prefix="jitpredict-") as directory:
        scratch = view._replace(directory=directory).create()
        trees = scratch.run("mktree", "--batch", feed="".join(listings).encode()).decode().split()
        requests = [f"{old} {new}" for old, new in zip(trees[::2], trees[1::2], strict=True)]
        for group, output in zip(groups, diff_tree(scratch, requests, PATCHES), strict=True):
            changed = {int(p.path): p for p in parse_patches(output.replace(b"\n", b"\0", 1))}
            same = Patch("", "", "", "", TEXT, b"")
            for i, patch in enumerate(group):
                yield patch._replace(form=changed.get(i, same).form, hunks=changed.get(i, same).hunks)


def diff_texts(view: View, patch: Patch, old: bytes, new: bytes) -> Patch:
    """The patch with the hunks that turn one text into the other."""
    if old == new:
        return patch._replace(form=TEXT, hunks=b"")
    with TemporaryDirectory(prefix="jitpredict-") as directory:
        for name, content in (("old", old), ("new", new)):
            with open(os.path.join(directory, name), "wb") as file:
                file.write(content)
        args = ["diff", "--no-index", "--text", "--raw", "-z", "-p", "-U3", "old", "new"]
        _, output, errors = process.complete(args, view.environment(), directory)
    if not output:  # The exit status says only that they differ.
        raise process.GitError("diff", errors)
    (found,) = parse_patches(output)
    return patch._replace(form=found.form, hunks=found.hunks)
