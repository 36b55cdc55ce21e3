"""What a merge did to the files that differ from all of its parents."""

from collections.abc import Iterator, Sequence
from itertools import islice
from tempfile import TemporaryDirectory

from jitpredict.git.diffs import LISTING, PATCHES, RENAMES, diff_tree
from jitpredict.git.patches import (
    MAX_PATCH_LINES,
    MISSING,
    OVERSIZED,
    SUBMODULE,
    TEXT,
    Patch,
    blob_or_empty,
    decode_path,
    parse_patches,
)
from jitpredict.git.process import GitError
from jitpredict.git.view import View

MergedFile = list[Patch]
"""One patch from each parent to the merged file."""

_COMBINED = (*LISTING, "-c", "--combined-all-paths")
_HEADER_BYTES = 50


def merge_patches(view: View, hashes: Sequence[str]) -> Iterator[list[MergedFile]]:
    """The merged files of each of these merges, in order."""
    merges = dict(zip(hashes, map(_parse_combined, diff_tree(view, hashes, _COMBINED)), strict=True))
    # Finding renames is slow, and matters only where a parent lacks the file.
    renamed = [h for h, files in merges.items() if any(not p.old_blob for file in files for p in file)]
    while renamed:
        try:
            for output in diff_tree(view, renamed, (*_COMBINED, *RENAMES)):
                merges[renamed.pop(0)] = _parse_combined(output)
        except GitError:  # A candidate's blob is missing: this merge keeps its plain listing.
            renamed.pop(0)
    sides = [patch for files in merges.values() for file in files for patch in file]
    sizes = {"": 0} | view.sizes({blob for p in sides for blob in (p.blob, p.old_blob) if blob})
    wanted = [p for p in sides if p.form != SUBMODULE and p.blob in sizes and p.old_blob in sizes]
    diffs = _diff_blobs(view, _groups(wanted, sizes))
    readable = set(wanted)
    for files in merges.values():
        yield _within_limit([next(diffs) if patch in readable else patch for patch in file] for file in files)


def _parse_combined(output: bytes) -> list[MergedFile]:
    fields = iter(output.split(b"\0")[:-1])
    files = []
    for entry in fields:
        if not entry.startswith(b"::"):
            continue
        words = entry.lstrip(b":").split()
        count = len(words) // 2
        modes, (*old_blobs, blob) = words[:count], map(blob_or_empty, words[count:-1])
        paths = list(map(decode_path, islice(fields, count)))
        form = SUBMODULE if b"160000" in modes else MISSING
        if blob and len(paths) == count:
            files.append(
                [Patch(paths[-1], p, blob, b, form, b"") for p, b in zip(paths, old_blobs, strict=False)]
            )
    return files


def _within_limit(files: Iterator[MergedFile]) -> list[MergedFile]:
    kept, room = [], MAX_PATCH_LINES
    for file in files:
        # Long lines count as many, so that this bounds the bytes too.
        lines = sum(max(patch.hunks.count(b"\n"), len(patch.hunks) >> 5) for patch in file)
        if lines > room:
            kept.append([patch._replace(form=OVERSIZED, hunks=b"") for patch in file])
        else:
            kept.append(file)
            room -= lines
    return kept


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


def _diff_blobs(view: View, groups: list[list[Patch]]) -> Iterator[Patch]:
    """Git compares only trees in bulk, so each group's blobs are put in a pair of throwaway trees."""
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
            changed = {int(p.path): p for p in parse_patches(output.partition(b"\n")[2])}
            same = Patch("", "", "", "", TEXT, b"")
            for i, patch in enumerate(group):
                yield patch._replace(form=changed.get(i, same).form, hunks=changed.get(i, same).hunks)
