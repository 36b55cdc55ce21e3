"""The files that a fix changes, as they were before it, with the owner of each line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import TEXT
from jitpredict.history.blamed_lines import find_clues
from jitpredict.history.history import History
from jitpredict.history.ownership import SHIFT, Owners
from jitpredict.history.store.records import Node
from jitpredict.labels.labeller import Fix


class FixedFile(NamedTuple):
    file: FileChange
    owners: Owners
    """Empty if the file is not text."""
    last: int
    """The number of the last commit that changed the file, or -1."""


def read_fixed_files(history: History, fixes: Sequence[Node]) -> Iterator[list[FixedFile]]:
    """For each of these mined commits, the files that existed before it. A merge stands for its branch."""
    parents = [history.numbered(fix.parents[0]) if fix.parents else None for fix in fixes]
    requests = [f"{fix.hash} {parent.hash}" for fix, parent in zip(fixes, parents, strict=True) if parent]
    patches = commit_patches(history.view, requests)
    for fix, parent in zip(fixes, parents, strict=True):
        fixed_files = []
        for file in history.read(next(patches), fix.hash).files if parent else ():
            patch = file.patch
            if parent and patch.old_blob:
                revision = history.miner.revision(
                    patch.old_path, patch.old_blob, parent.ancestry, patch.form == TEXT
                )
                fixed_files.append(
                    FixedFile(file, revision.lineage.owners or Owners("q"), revision.lineage.last)
                )
        yield fixed_files


def blamed_lines(history: History, fixes: Sequence[Fix]) -> Iterator[dict[int, list[int]]]:
    """For each fix, the commits that it labels, each with the owner values of the lines that point at it.

    Those are the lines that the fix deletes; failing that, the ones beside its insertions. A commit that is
    blamed only because the message names it has none.
    """
    nodes = [history.numbered(fix.number) for fix in fixes]
    for fix, fixed_files in zip(fixes, read_fixed_files(history, nodes), strict=True):
        found: dict[int, tuple[set[int], set[int]]] = {number: (set(), set()) for number in fix.blamed}
        for fixed in fixed_files:
            for role, lines in enumerate(find_clues(fixed.file) if fixed.owners else ()):
                for owner in map(fixed.owners.__getitem__, lines):
                    if owner >> SHIFT in found:
                        found[owner >> SHIFT][role].add(owner)
        yield {number: sorted(deleted or near) for number, (deleted, near) in found.items()}
