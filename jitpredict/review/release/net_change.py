"""The migrations and dependency jumps between a range's two ends."""

from collections.abc import Callable
from typing import NamedTuple

from jitpredict.git.diffs import LISTING, RENAMES
from jitpredict.git.landed import merge_base
from jitpredict.git.pairs import diff_blobs
from jitpredict.git.patches import SUBMODULE, parse_patches
from jitpredict.git.view import MAX_FILE_BYTES
from jitpredict.hazards import dependency, destructive_migration
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.history.history import History


class Migration(NamedTuple):
    path: str
    status: str
    """One of "added", "changed" and "deleted"."""
    dangers: list[Fact]
    """What it drops or empties, or that it is edited after it has landed."""


class NetChange:
    def __init__(self, history: History, base: str | None, head: str) -> None:
        self._history = history
        view = history.view
        fork = merge_base(view, head, base) if base else ""
        self._fork = history.node(fork) if fork else None
        start = fork or view.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        listing = parse_patches(view.run("diff-tree", *LISTING, *RENAMES, start, head) + b"\0")
        self._files = [p for p in listing if p.blob != p.old_blob and p.form != SUBMODULE]

    def migrations(self) -> list[Migration]:
        wanted = destructive_migration.is_migration
        dangers: dict[str, list[Fact]] = {}
        for fact in destructive_migration.find(self._change(wanted)):
            dangers.setdefault(fact.path, []).append(fact)
        found = []
        for patch in self._files:
            if wanted(patch.path):
                status = "deleted" if not patch.blob else "changed" if patch.old_blob else "added"
                found.append(Migration(patch.path, status, dangers.get(patch.path, [])))
        return sorted(found, key=lambda migration: not migration.dangers)

    def dependency_jumps(self) -> list[Fact]:
        return list(dependency.find(self._change(dependency.format_of)))

    def _change(self, wanted: Callable[[str], object]) -> Proposal:
        """Only the wanted files are compared, since a release's whole patch can be huge."""
        history, chosen = self._history, [p for p in self._files if wanted(p.path)]
        sizes = {"": 0} | history.view.sizes({b for p in chosen for b in (p.blob, p.old_blob) if b})
        readable = {blob for blob, size in sizes.items() if size <= MAX_FILE_BYTES}
        chosen = [p for p in chosen if {p.blob, p.old_blob} <= readable]
        patches = list(diff_blobs(history.view, chosen, sizes)) if chosen else []
        files = history.read(patches)
        return Proposal(files, "", history.blobs, history.project.settings, history, self._fork)
