"""The past fixes of a file, by function.

The store knows who wrote each line and which fixes changed the file. Only the patch of a fix can tell where
it was if its lines have since been rewritten, or if it wrote none.
"""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import TEXT, Patch
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.lineage import Lineage
from jitpredict.history.store.records import Node
from jitpredict.labels.fixes import Fixes, changes_code
from jitpredict.source.functions import Definition

_CODE_FILES = NAMES.index("code_files")
_MOST_FILES = 10
"""A fix to more files than this is a sweep, and says little about any one of them."""
_QUICK_READS = 8


class PastFix(NamedTuple):
    commit: str
    subject: str
    time: int


class FilePast:
    """A file as the commit `at` has it."""

    def __init__(self, history: History, at: Node, path: str, blob: str) -> None:
        self._history, self._names = history, {path}
        self._all_fixes, self._at = Fixes(history), at
        self.source = history.reader.source(path, blob)
        self._lineage = history.past(path, blob, at)
        self._line_ids = history.line_ids(path, blob, at)
        self._births = {self._lineage.born}
        """A file that was deleted and brought back has more than one."""
        self.writers = history.writers(path, blob, at)
        """The number of the commit that wrote each line."""
        self._known: dict[int, PastFix | None] = {-1: None}
        self._read: dict[Definition | None, set[int]] = {}

    def fixes(self, function: Definition | None) -> list[PastFix]:
        """The newest first. For None, those outside every function, or in one that is gone."""
        lines = function.lines if function else range(len(self.writers))
        own = (line for line in lines if self.source.function_at(line) == function)
        return self._fixes({*self._writers_of(own), *self._read.get(function, ())})

    def fixes_that_wrote(self, lines: Iterable[int]) -> list[PastFix]:
        return self._fixes(self._writers_of(lines))

    def _writers_of(self, lines: Iterable[int]) -> set[int]:
        known = min(len(self.writers), len(self.source.lines))
        return {self.writers[n] for n in lines if n < known and len(self.source.lines[n].strip()) > 1}

    def _fixes(self, numbers: set[int]) -> list[PastFix]:
        return sorted(filter(None, map(self._fix, numbers)), key=lambda fix: (-fix.time, fix.commit))

    def _fix(self, number: int) -> PastFix | None:
        if number not in self._known:
            node, row = self._history.numbered(number), self._history.row(number)
            is_fix = node.parents and changes_code(row) and self._all_fixes.is_fix(number, self._at)
            counts = is_fix and array("d", row.features)[_CODE_FILES] <= _MOST_FILES
            self._known[number] = PastFix(node.hash, row.subject, node.time) if counts else None
        return self._known[number]

    def recent_unseen(self) -> list[int]:
        """The latest few fixes that no line of the file shows."""
        shown = set(self.writers)
        return [n for _, n in self._lineage.recent_fixes if n not in shown and self._fix(n)][-_QUICK_READS:]

    def read_all(self) -> None:
        """A version lists only a year of fixes, but the version before each of those lists earlier ones."""
        seen: set[int] = set()
        wanted = {n for _, n in self._lineage.recent_fixes} | set(filter(self._fix, set(self.writers)))
        while wanted:
            seen |= wanted
            patches = read_patches(self._history, wanted)
            earlier = [self.place(number, found) for number, found in patches.items()]
            wanted = {number for past in earlier if past for _, number in past.recent_fixes} - seen

    def place(self, number: int, patches: list[Patch]) -> Lineage | None:
        """Notes the functions that this fix changed, and returns the file as it was before."""
        parent = self._history.parent(self._history.numbered(number))
        patch = self._own(patches, parent) if parent else None
        if patch is None:
            return None
        before = self._history.past(patch.old_path, patch.old_blob, parent)
        self._names |= {patch.path, patch.old_path}
        self._births.add(before.born)
        if self._fix(number):
            for function in self._changed(self._history.read([patch]).files[0]):
                self._read.setdefault(function, set()).add(number)
        return before

    def _own(self, patches: list[Patch], parent: Node) -> Patch | None:
        """The patch of this file. Under an earlier name, it has the same birth and shares lines."""
        edited = [patch for patch in patches if patch.blob and patch.old_blob and patch.form == TEXT]
        if named := [patch for patch in edited if patch.path in self._names]:
            return named[0]
        for patch in edited[: 3 * _MOST_FILES]:
            old = patch.old_path, patch.old_blob, parent
            has_same_birth = self._history.past(*old).born in self._births
            if has_same_birth and not self._line_ids.isdisjoint(self._history.line_ids(*old)):
                return patch
        return None

    def _changed(self, file: FileChange) -> set[Definition | None]:
        """Today's functions for those in which a fix wrote or dropped lines."""
        added = [(file.new, line) for edit in file.edits for line in edit.new_lines()]
        dropped = [(file.old, line) for edit in file.edits if not edit.new_count for line in edit.old_lines()]
        touched = {(then, then.function_at(line)) for then, line in added + dropped if then.quote(line)}
        return {function and self.source.counterpart(function, then) for then, function in touched}


def read_patches(history: History, numbers: Iterable[int]) -> dict[int, list[Patch]]:
    """The newest first."""
    nodes = sorted(map(history.numbered, set(numbers)), key=lambda n: (-n.generation, n.hash))
    patches = commit_patches(history.view, [node.hash for node in nodes]) if nodes else ()
    return {node.number: found for node, found in zip(nodes, patches, strict=True)}
