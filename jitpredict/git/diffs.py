"""Asking git for patches: of many commits at once, of the staged change, and between two blobs or texts."""

import os
import re
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing

from jitpredict.errors import JitError
from jitpredict.filesystem import scratch_folder
from jitpredict.git import process
from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import (
    BINARY,
    MAX_PATCH_LINES,
    MISSING,
    OVERSIZED,
    SUBMODULE,
    TEXT,
    Patch,
    parse_patches,
)
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository
from jitpredict.git.version import fetch_all
from jitpredict.git.view import MAX_FILE_BYTES, MAX_PATCH_BYTES, View

LISTING = ("-r", "--raw", "-z", "--no-abbrev")
RENAMES = ("-M", "-l1000")
# With no context git trims the files before it compares them, and its counts then differ from --numstat.
PATCHES = (*LISTING, "-p", "-U3", "--full-index", "--no-ext-diff", "--no-textconv")
_UNMERGED = rb"(?:^|\0):\d+ \d+ \w+ 0+ U\0"
_SECOND_READING_BYTES = 4 << 20
_HEADER_BYTES = 50
_LONGEST_COMMAND = 30_000  # Windows allows little more.


def diff_tree(view: View, requests: Sequence[str], options: Sequence[str]) -> Iterator[bytes]:
    """One output for each request: a commit, or two trees."""
    if not requests:
        return
    end = f"={os.urandom(8).hex()}\n"  # Git echoes a line that names no object.
    feed = "".join(f"{request}\n{end}" for request in requests).encode()
    with closing(view.stream(["diff-tree", "--stdin", "--root", *options], feed, end.encode())) as outputs:
        yield from outputs


def commit_patches(
    view: View, hashes: Sequence[str], paths: Collection[str] = ()
) -> Generator[list[Patch], None, None]:
    """The patches of each of these non-merge commits, in order. With `paths`, others may be left out."""
    with closing(Blobs(view)) as blobs:
        for patches in _readable_patches(view, hashes, _only(paths)):
            yield _settle_sizes(patches, blobs)


def _settle_sizes(patches: list[Patch], blobs: Blobs) -> list[Patch]:
    """Git calls a file above the size limit binary, and a huge patch crowds out the files after it."""
    if crowded := [patch for patch in patches if patch.form == OVERSIZED]:
        read = _read_smallest(crowded, blobs.view)
        patches = [read.get(patch.path, patch) for patch in patches]
    for i, patch in enumerate(patches):
        if patch.form == BINARY and any(
            (blobs.size(b) or 0) > MAX_FILE_BYTES for b in (patch.blob, patch.old_blob)
        ):
            patches[i] = patch._replace(form=OVERSIZED)
    return patches


def _read_smallest(patches: list[Patch], view: View) -> dict[str, Patch]:
    sizes = {"": 0} | view.sizes({blob for p in patches for blob in (p.blob, p.old_blob) if blob})
    present = (p for p in patches if p.blob in sizes and p.old_blob in sizes)
    room, chosen = _SECOND_READING_BYTES, []
    for size, patch in sorted((sizes[p.blob] + sizes[p.old_blob], p) for p in present):
        if (room := room - size) >= 0:
            chosen.append(patch)
    return {patch.path: patch for patch in diff_blobs(view, chosen, sizes)}


def _only(paths: Collection[str]) -> list[str]:
    """Nothing if a command cannot name them. On Windows, git takes a backslash for a slash."""
    are_plain = all(path.isprintable() and "\\" not in path for path in paths)
    specs = [f":(literal){path}" for path in paths]
    return ["--", *specs] if are_plain and 0 < sum(map(len, specs)) < _LONGEST_COMMAND else []


def _readable_patches(view: View, hashes: Sequence[str], limit: list[str]) -> Iterator[list[Patch]]:
    done = 0
    try:
        for output in diff_tree(view, hashes, (*PATCHES, *RENAMES, *limit)):
            yield parse_patches(output)
            done += 1
    except GitError:  # A missing blob ends diff-tree in mid-stream.
        yield from _around_missing_blobs(view, hashes[done:])


def _around_missing_blobs(view: View, hashes: Sequence[str]) -> Iterator[list[Patch]]:
    try:  # An exact rename is found without reading the file.
        listings = [parse_patches(output) for output in diff_tree(view, hashes, (*LISTING, "-M100%"))]
    except GitError as error:
        raise JitError(
            f"the repository lacks objects ({error.reason});"
            f" in a partial clone run {fetch_all()}, else `git fsck`"
        ) from None
    present = {
        "",
        *view.sizes({b for listing in listings for p in listing for b in (p.blob, p.old_blob) if b}),
    }
    lost = [
        [p._replace(form=MISSING) for p in listing if p.form != SUBMODULE and {p.blob, p.old_blob} - present]
        for listing in listings
    ]
    whole = diff_tree(
        view, [h for h, gone in zip(hashes, lost, strict=True) if not gone], (*PATCHES, *RENAMES)
    )
    for commit, listing, gone in zip(hashes, listings, lost, strict=True):
        without = [f":(exclude,literal){path}" for p in gone for path in {p.path, p.old_path}]
        if not gone:
            yield parse_patches(next(whole))
        elif len(gone) == len(listing) or sum(map(len, without)) > _LONGEST_COMMAND:
            yield [p if p.form == SUBMODULE else p._replace(form=MISSING) for p in listing]
        else:
            (output,) = diff_tree(view, [commit], (*PATCHES, *RENAMES, "--", *without))
            yield parse_patches(output) + gone


def staged_patches(repository: Repository, base: str | None = None) -> list[Patch]:
    if repository.work_tree is None:
        return []
    view, env = repository.view, repository.index_environment()
    base = base or repository.head or view.run("hash-object", "-t", "tree", "--stdin").decode().strip()
    args = ["--bare", "diff-index", "--cached", "--ita-invisible-in-index", *PATCHES, *RENAMES, base]
    output = b"".join(process.stream(args, env, view.directory, b"", os.urandom(16), MAX_PATCH_BYTES))
    if b" U\0" in output and re.search(_UNMERGED, output.partition(b"\0\0")[0]):
        raise JitError("the index has unresolved conflicts; resolve them and stage the result")
    with closing(Blobs(view)) as blobs:
        return _settle_sizes(parse_patches(output), blobs)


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
    with scratch_folder() as directory:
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
    with scratch_folder() as directory:
        for name, content in (("old", old), ("new", new)):
            with open(os.path.join(directory, name), "wb") as file:
                file.write(content)
        args = ["diff", "--no-index", "--text", "--raw", "-z", "-p", "-U3", "old", "new"]
        _, output, errors = process.complete(args, view.environment(), directory)
    if not output:  # The exit status says only that they differ.
        raise process.GitError("diff", errors)
    (found,) = parse_patches(output)
    return patch._replace(form=found.form, hunks=found.hunks)
