"""A file's hunks as edits: runs of deleted and added lines, with the context around them."""

import re

_CHANGED = re.compile(rb"(\n[-+].*(?:\n[-+].*)*+)")
_HEADER = re.compile(rb"\n@@ -(\d+)(,0)?[,\d]* \+(\d+)(,0)?.*")
_NO_NEWLINE = re.compile(rb"\n\\.*")


class Edit:
    """Line numbers count from 0. Each line of the four texts begins with a newline and git's mark."""

    __slots__ = (
        *("old", "old_count", "new", "new_count", "before", "deleted", "added", "after", "hunk"),
        *("old_keys", "new_keys", "old_code", "new_code", "sources", "survivors", "lead", "tests"),
        *("altered", "moved"),
    )

    def __init__(self, old: int, new: int, before: bytes, changed: bytes, after: bytes, hunk: object) -> None:
        cut = changed.find(b"\n+")
        self.deleted, self.added = (changed, b"") if cut < 0 else (changed[:cut], changed[cut:])
        self.old, self.old_count = old, self.deleted.count(b"\n")
        self.new, self.new_count = new, self.added.count(b"\n")
        self.before, self.after, self.hunk = before, after, hunk
        # The rest is filled in by `lines`, `moves` and `proof`.
        self.old_keys: list[bytes] = []
        """Each deleted line without comments and whitespace."""
        self.new_keys: list[bytes] = []
        self.old_code = b""
        """The deleted lines without comments."""
        self.new_code: list[bytes] = []
        """Each added line without comments."""
        self.sources: dict[int, tuple[int, int]] = {}
        """Added lines (by offset) that only move or reformat a deleted one: its file's index and its line."""
        self.survivors: set[int] = set()
        """Deleted lines (by offset) that live on in such an added line."""
        self.altered: set[int] = set()
        """Added lines (by offset) that mean something new, even if their text has a source."""
        self.moved = False
        """Whether lines moved between it and another edit."""
        self.lead = b""
        """What the lines above `before` leave open, if that had to be looked up."""
        self.tests = False
        """Whether it adds to tests that stand among production code."""

    def adds(self, offset: int) -> bool:
        return bool(self.new_keys[offset]) and (offset not in self.sources or offset in self.altered)

    def deletes(self, offset: int) -> bool:
        return bool(self.old_keys[offset]) and offset not in self.survivors

    def changes_code(self) -> bool:
        return any(map(self.adds, range(len(self.new_keys)))) or any(
            map(self.deletes, range(len(self.old_keys)))
        )

    def old_lines(self) -> range:
        return range(self.old, self.old + self.old_count)

    def new_lines(self) -> range:
        return range(self.new, self.new + self.new_count)


def parse_edits(hunks: bytes) -> list[Edit]:
    if b"\n\\" in hunks:
        hunks = _NO_NEWLINE.sub(b"", hunks)
    parts = _HEADER.split(hunks)
    edits = []
    for at in range(1, len(parts), 5):
        # An empty range is numbered by the line before it.
        old = int(parts[at]) - (not parts[at + 1])
        new = int(parts[at + 2]) - (not parts[at + 3])
        pieces, hunk = _CHANGED.split(parts[at + 4]), object()
        for i in range(1, len(pieces), 2):
            context = pieces[i - 1].count(b"\n")
            edit = Edit(old + context, new + context, pieces[i - 1], pieces[i], pieces[i + 1], hunk)
            old, new = edit.old + edit.old_count, edit.new + edit.new_count
            edits.append(edit)
    return edits
