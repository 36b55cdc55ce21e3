"""The past fixes of a file, by function.

The store knows who wrote each line and which fixes changed the file. Only the patch of a fix can tell where
it was if its lines have since been rewritten, or if it wrote none.
"""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitpredict.change.edits import parse_edits
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import TEXT, Patch
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.lineage import Lineage
from jitpredict.history.ownership import SHIFT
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
        self._lineage = history.miner.revision(path, blob, at.ancestry).lineage
        self._births = {self._lineage.born}
        """A file that was deleted and brought back has more than one."""
        self.writers = [owner >> SHIFT for owner in self._lineage.owners or ()]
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
        database = self._history.database
        parents = database.node(number).parents
        for patch, before in self._own(patches, database.node(parents[0])) if parents else ():
            self._names |= {patch.path, patch.old_path}
            self._births.add(before.born)
            for function in self._changed(patch) if self._fix(number) else ():
                self._read.setdefault(function, set()).add(number)
            return before
        return None

    def _own(self, patches: list[Patch], parent: Node) -> Iterator[tuple[Patch, Lineage]]:
        """The patch of this file. Under an earlier name, it has the same birth and shares lines."""
        edited = [patch for patch in patches if patch.blob and patch.old_blob and patch.form == TEXT]
        named = [patch for patch in edited if patch.path in self._names]
        for patch in named or edited[: 3 * _MOST_FILES]:
            before = self._history.miner.revision(patch.old_path, patch.old_blob, parent.ancestry).lineage
            if named or (
                before.born in self._births
                and not set(before.owners or ()).isdisjoint(self._lineage.owners or ())
            ):
                yield patch, before

    def _changed(self, patch: Patch) -> set[Definition | None]:
        edits, found = parse_edits(patch.hunks), set[Definition | None]()
        added = [line for edit in edits for line in edit.new_lines()]
        dropped = [edit.old + i for edit in edits if not edit.new_count for i in range(edit.old_count)]
        for blob, lines in ((patch.blob, added), (patch.old_blob, dropped)):
            if lines:
                then = self._history.reader.source(patch.path, blob)
                functions = {then.function_at(line) for line in lines if then.quote(line)}
                found |= {each and self.source.counterpart(each, then) for each in functions}
        return found


def read_patches(history: History, numbers: Iterable[int]) -> dict[int, list[Patch]]:
    """The newest first."""
    nodes = sorted(map(history.numbered, set(numbers)), key=lambda n: (-n.generation, n.hash))
    patches = commit_patches(history.view, [node.hash for node in nodes]) if nodes else ()
    return {node.number: found for node, found in zip(nodes, patches, strict=True)}
