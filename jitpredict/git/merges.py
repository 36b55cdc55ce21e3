"""What a merge did to the files that differ from all of its parents."""

from collections.abc import Iterator, Sequence
from itertools import islice
from tempfile import TemporaryDirectory

from jitpredict.git.diffs import LISTING, PATCHES, RENAMES, diff_tree
from jitpredict.git.patches import MISSING, SUBMODULE, TEXT, Patch, blob_or_empty, decode_path, parse_patches
from jitpredict.git.process import GitError
from jitpredict.git.view import View

MergedFile = list[Patch]
"""One patch from each parent to the merged file."""

_COMBINED = (*LISTING, "-c", "--combined-all-paths")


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
    blobs = {
        b for files in merges.values() for file in files for p in file for b in (p.blob, p.old_blob) if b
    }
    present = {"", *view.sizes(blobs)}
    pairs = {
        commit: [p for file in files for p in file if p.form != SUBMODULE and {p.blob, p.old_blob} <= present]
        for commit, files in merges.items()
    }
    diffs = _diff_blobs(view, [wanted for wanted in pairs.values() if wanted])
    for commit, files in merges.items():
        found = dict(zip(pairs[commit], next(diffs), strict=True)) if pairs[commit] else {}
        yield [[found.get(patch, patch) for patch in file] for file in files]


def _parse_combined(output: bytes) -> list[MergedFile]:
    fields = iter(output.split(b"\0"))
    files = []
    for entry in fields:
        if not entry.startswith(b"::"):
            continue
        words = entry.lstrip(b":").split()
        count = len(words) // 2
        modes, (*old_blobs, blob) = words[:count], map(blob_or_empty, words[count:-1])
        *old_paths, path = map(decode_path, islice(fields, count))
        form = SUBMODULE if b"160000" in modes else MISSING
        if blob:
            files.append(
                [Patch(path, p, blob, b, form, b"") for p, b in zip(old_paths, old_blobs, strict=True)]
            )
    return files


def _diff_blobs(view: View, groups: list[list[Patch]]) -> Iterator[list[Patch]]:
    """Git compares only trees in bulk, so each group's blobs are put in a pair of throwaway trees."""
    listings = [
        "".join(f"100644 blob {blob}\t{i:08}\n" for i, blob in enumerate(side) if blob) + "\n"
        for group in groups
        for side in ([p.old_blob for p in group], [p.blob for p in group])
    ]
    with TemporaryDirectory() as directory:
        scratch = view._replace(directory=directory).create()
        trees = scratch.run("mktree", "--batch", feed="".join(listings).encode()).decode().split()
        requests = [f"{old} {new}" for old, new in zip(trees[::2], trees[1::2], strict=True)]
        for group, output in zip(groups, diff_tree(scratch, requests, PATCHES), strict=True):
            changed = {int(p.path): p for p in parse_patches(output.partition(b"\n")[2])}
            same = Patch("", "", "", "", TEXT, b"")
            yield [
                p._replace(form=changed.get(i, same).form, hunks=changed.get(i, same).hunks)
                for i, p in enumerate(group)
            ]
