"""What a merge did to the files that differ from all of its parents."""

from collections.abc import Iterator, Sequence
from itertools import islice

from jitpredict.git.diffs import LISTING, RENAMES, diff_blobs, diff_tree
from jitpredict.git.patches import (
    MAX_PATCH_LINES,
    MISSING,
    OVERSIZED,
    SUBMODULE,
    Patch,
    blob_or_empty,
    decode_path,
)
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
    sides = [patch for files in merges.values() for file in files for patch in file]
    sizes = {"": 0} | view.sizes({blob for p in sides for blob in (p.blob, p.old_blob) if blob})
    wanted = [p for p in sides if p.form != SUBMODULE and p.blob in sizes and p.old_blob in sizes]
    diffs = diff_blobs(view, wanted, sizes)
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
