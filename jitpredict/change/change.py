"""A diff, read once. Features, hazards, labels, the review guide and suspects all ask this."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from jitpredict.change.build_lines import BuildLines, read_build_lines
from jitpredict.change.edits import Edit, parse_edits
from jitpredict.change.logic import Logic, read_logic
from jitpredict.change.renames import Renames, find_renames
from jitpredict.git.patches import BINARY, ENCRYPTED, MISSING, OVERSIZED, Patch
from jitpredict.source.conventions import KIND_NAMES, PRODUCTION
from jitpredict.source.functions import Definition
from jitpredict.source.languages import is_source, language_of
from jitpredict.source.source import OpenSource, Source

_UNREADABLE = {BINARY: "binary", ENCRYPTED: "encrypted", OVERSIZED: "too-large", MISSING: "missing"}


class ChangedFunction(NamedTuple):
    old: Definition | None
    """None if the change creates it."""
    new: Definition | None
    """None if the change deletes it."""


class FileChange:
    """Its edits come from the patch alone. The two whole versions are read only if they are asked for."""

    def __init__(self, patch: Patch, kind: int, open_source: OpenSource) -> None:
        self.patch, self.path, self.kind = patch, patch.path, kind
        self.language = language_of(patch.path)
        self.edits = parse_edits(patch.hunks)
        self.is_build = False
        """Whether it is a config file that is scored. The reader decides."""
        self._open = open_source

    @cached_property
    def old(self) -> Source:
        """In the language that the file now has. It is empty if the change creates the file."""
        return self._open(self.path, self.patch.old_blob)

    @cached_property
    def new(self) -> Source:
        return self._open(self.path, self.patch.blob)

    def changes_code(self) -> bool:
        """In code and build files, whether the meaning changes. Elsewhere, whether more than layout does."""
        return any(edit.changes_code() for edit in self.edits)

    @cached_property
    def build_lines(self) -> BuildLines:
        return read_build_lines(self.edits if self.is_build else ())

    def counts(self) -> tuple[int, int]:
        """As `Patch.counts`, without reading the patch again."""
        edits = self.edits
        return self.patch.counted or (sum([e.new_count for e in edits]), sum([e.old_count for e in edits]))

    def extent(self) -> int:
        """One past the last added line."""
        return self.edits[-1].new_lines().stop if self.edits else 0

    def is_unread_code(self) -> bool:
        """Source that the change leaves behind, and that is too large to read or not in this clone."""
        return self.kind == PRODUCTION and self.patch.form in (OVERSIZED, MISSING) and self.patch.blob != ""

    def is_skipped(self) -> bool:
        """Whether it may have lines that were not counted."""
        return self.patch.form in (_UNREADABLE if self.kind == PRODUCTION else (OVERSIZED, MISSING))

    def fresh_code(self) -> Iterator[tuple[Edit, list[int]]]:
        """Each edit that has any, with the offsets of added lines whose code is seen for the first time."""
        for edit in self.edits:
            carried = edit.sources.keys() - edit.altered if edit.altered else edit.sources
            if offsets := [i for i, key in enumerate(edit.new_keys) if key and i not in carried]:
                yield edit, offsets

    def line_after(self, old_line: int) -> int | None:
        """Where the change leaves an old line. None if it deletes or rewrites the line."""
        edit = self._edit_up_to(old_line)
        if edit is None:
            return old_line
        return (
            None if old_line in edit.old_lines() else old_line - edit.old_lines().stop + edit.new_lines().stop
        )

    def place_after(self, old_line: int) -> int:
        """The same, but for a line that goes, the one that now stands there."""
        if (line := self.line_after(old_line)) is None:
            edit = self._edit_up_to(old_line)
            assert edit
            line = edit.new + min(old_line - edit.old, max(0, edit.new_count - 1))
        return max(0, min(line, len(self.new.lines) - 2))

    @cached_property
    def functions(self) -> list[ChangedFunction]:
        """Each innermost function that an edit touches, with what it was or has become."""
        touched = _functions_at(self.old, self.deleted_lines())
        found = [ChangedFunction(old, self.successor(old)) for old in touched]
        known = {pair.new for pair in found}
        fresh = (new for new in _functions_at(self.new, self.added_lines()) if new not in known)
        return found + [ChangedFunction(self.old.counterpart(new, self.new), new) for new in fresh]

    def unchanged(self) -> list[tuple[range, int]]:
        """The old lines before, between and after the edits, each run with how far it moves down."""
        found, start, shift, length = [], 0, 0, len(self.old.lines)
        for edit in self.edits:
            found.append((range(start, min(edit.old, length)), shift))
            start = edit.old + edit.old_count
            shift = edit.new + edit.new_count - start
        return [*found, (range(start, length), shift)]

    def added_lines(self) -> list[int]:
        """Numbered as in the new version."""
        return [line for edit in self.edits for line in edit.new_lines()]

    def deleted_lines(self) -> list[int]:
        """Numbered as in the old version."""
        return [line for edit in self.edits for line in edit.old_lines()]

    def successor(self, old: Definition) -> Definition | None:
        """What an old function has become: by its name or, if that is gone, by the lines that it keeps."""
        if named := self.new.counterpart(old, self.old):
            return named
        own = [n for n in old.lines if self.old.function_at(n) == old and len(self.old.quote(n)) > 8]
        kept = [line for line in map(self.line_after, own) if line is not None]
        heirs = _functions_at(self.new, kept) if 2 * len(kept) >= len(own) else []
        return heirs[0] if len(heirs) == 1 and not self.old.counterpart(heirs[0], self.new) else None

    def _edit_up_to(self, old_line: int) -> Edit | None:
        at = bisect_right(self.edits, old_line, key=lambda edit: edit.old)
        return self.edits[at - 1] if at else None


def _functions_at(source: Source, lines: Iterable[int]) -> list[Definition]:
    return [function for function in dict.fromkeys(map(source.function_at, lines)) if function]


class Unscored(NamedTuple):
    """A file of a change that its score says nothing about."""

    path: str
    kind: str
    """The file's kind; for production code, why it could not be read."""
    lines: int
    """Added and deleted. 0 if the file was not read."""

    @property
    def is_unexpected(self) -> bool:
        """Whether its author may take it for scored: it is code, and neither a test nor an example."""
        if self.kind in _UNREADABLE.values():
            return True
        return self.lines > 0 and self.kind not in ("test", "docs") and is_source(self.path)


class Change:
    def __init__(self, files: list[FileChange]) -> None:
        self.files = files
        self.production = [file for file in files if file.kind == PRODUCTION]
        self.build = [file for file in files if file.is_build]

    @cached_property
    def changes_code(self) -> bool:
        """Whether the production code that was read changes its meaning."""
        return any(file.changes_code() for file in self.production)

    @cached_property
    def renames(self) -> Renames:
        """Those of production code."""
        return find_renames(edit for file in self.production for edit in file.edits)

    @cached_property
    def logic(self) -> list[Logic]:
        """The edits of production code that add or delete logic."""
        return [
            logic
            for index, file in enumerate(self.files)
            if file.kind == PRODUCTION
            for logic in read_logic(index, file.language, file.edits, self.renames)
        ]

    def unscored(self) -> Iterator[Unscored]:
        for file in self.files:
            reason = _UNREADABLE.get(file.patch.form) if file.kind == PRODUCTION else KIND_NAMES[file.kind]
            if reason and not file.is_build:
                yield Unscored(file.path, reason, sum(file.counts()))
