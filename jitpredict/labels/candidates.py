"""The commits that own lines at or around a fix's edits, and what each owns there."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import TEXT
from jitpredict.history.blamed_lines import file_clues
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.labels.labeller import recency
from jitpredict.source.comments import strip_comments
from jitpredict.source.kinds import GENERATED, PRODUCTION, VENDORED
from jitpredict.source.words import code_words, is_name

_MOST_FILES, _MOST_EDITS = 30, 100
_REACH, _REACH_CODE, _REACH_WORDS = 40, 20, 10
"""How far from an edit to look: in lines, in lines of code, and for names that the edit uses."""
_NEWEST_IN_FILE = 3

Place = tuple[str, int, bytes]
"""A path, a line's number from 1, and its text, before the fix."""


class OwnedLines:
    """What one commit owns in the files that a fix changed, as they were before the fix."""

    def __init__(self) -> None:
        self.deleted: list[Place] = []
        self.near: list[Place] = []
        self.moved: list[Place] = []
        self.closest: list[Place] = []
        """Its line of code that is nearest to an edit, if any is in reach."""
        self.closeness = 0.0
        """One over that line's distance."""
        self.beside_deletion = 0.0
        self.above_insertion = False
        self.shared_names = 0.0
        """The share of an edit's names that one of its nearby lines has too."""
        self.file_recency = 0.0
        """One over its rank among a file's owners, newest first."""
        self.file_share = 0.0
        self.files = 0.0
        """The share of the fix's files in which it owns a line."""


class FixedFile(NamedTuple):
    file: FileChange
    owners: list[int]
    """The number of the commit that wrote each line before the fix. Empty if the file is not text."""
    last: int
    """The number of the last commit that changed the file, or -1."""


def names_in(code: bytes) -> set[bytes]:
    """Without the shortest, which any code has."""
    return {word for word in set(code_words(code)) if len(word) > 2 and is_name(word)}


def read_fixed_files(history: History, fixes: Sequence[Node]) -> Iterator[list[FixedFile]]:
    """For each of these mined commits, the files that existed before it. A merge stands for its branch."""
    parents = [history.parent(fix) for fix in fixes]
    requests = [f"{fix.hash} {parent.hash}" for fix, parent in zip(fixes, parents, strict=True) if parent]
    patches = commit_patches(history.view, requests)
    for fix, parent in zip(fixes, parents, strict=True):
        if parent is None:
            yield []
        else:
            files = history.read(next(patches), fix.hash).files
            yield [_fixed_file(history, file, parent) for file in files if file.patch.old_blob]


def _fixed_file(history: History, file: FileChange, parent: Node) -> FixedFile:
    version = file.patch.old_path, file.patch.old_blob, parent
    owners = history.writers(*version) if file.patch.form == TEXT else []
    return FixedFile(file, owners, history.past(*version).last)


def owned_lines_by_commit(sites: Sequence[FixedFile], node: Callable[[int], Node]) -> dict[int, OwnedLines]:
    """By commit number, -1 for unknown owners. Other files count only if no production code changed."""
    edited = [site for site in sites if site.owners and site.file.edits]
    telling = [site for site in edited if site.file.changes_code() or any(file_clues(site.file))]
    chosen = [site for site in telling if site.file.kind == PRODUCTION] or telling or edited or sites
    owned_by: defaultdict[int, OwnedLines] = defaultdict(OwnedLines)
    for site in chosen[:_MOST_FILES]:
        if site.last >= 0:
            owned_by.setdefault(site.last, OwnedLines())
        if site.owners and site.file.old.written:
            _Reading(site, owned_by).take(node)
    for site in edited[: _MOST_FILES * 10]:
        for number in owned_by.keys() & site.owners:
            owned_by[number].files += 1 / len(edited)
    return dict(owned_by)


class _Reading:
    """One file before the fix."""

    def __init__(self, site: FixedFile, owned_by: defaultdict[int, OwnedLines]) -> None:
        self._file, self._owned_by = site.file, owned_by
        self._owners = site.owners
        text = site.file.old.written
        self._text = text.split(b"\n")
        self._code = strip_comments(site.file.language, text).split(b"\n")

    def _place(self, line: int) -> Place:
        return self._file.patch.old_path, line + 1, self._text[line]

    def _of_owner(self, line: int) -> OwnedLines:
        return self._owned_by[self._owners[line]]

    def take(self, node: Callable[[int], Node]) -> None:
        edits = self._file.edits
        deleted, near = map(set, file_clues(self._file))
        touched = {line for edit in edits for line in edit.old_lines()}
        if self._file.kind in (GENERATED, VENDORED):  # These are not read as code, so they have no clues.
            deleted = {line for line in touched if self._code[line].strip()}
        for line in sorted(touched | near):
            owned = self._of_owner(line)
            if line in deleted:
                owned.deleted.append(self._place(line))
            elif line in near:
                owned.near.append(self._place(line))
            elif self._code[line].strip():
                owned.moved.append(self._place(line))
        for edit in (list(filter(Edit.changes_code, edits)) or edits)[:_MOST_EDITS]:
            self._look_around(edit, not deleted.isdisjoint(edit.old_lines()))
        sizes = Counter(self._owners)
        known = sorted((node(number) for number in sizes if number >= 0), key=recency, reverse=True)
        for rank, commit in enumerate(known, 1):
            if rank <= _NEWEST_IN_FILE or commit.number in self._owned_by:
                owned = self._owned_by[commit.number]
                owned.file_recency = max(owned.file_recency, 1 / rank)
                owned.file_share = max(owned.file_share, sizes[commit.number] / len(self._owners))

    def _look_around(self, edit: Edit, deletes: bool) -> None:
        names = names_in(b" ".join(edit.new_code) or edit.added)
        end = edit.old + edit.old_count
        above = range(edit.old - 1, -1, -1)
        for side in (above, range(end, len(self._owners))):
            lines = (line for line in side[:_REACH] if self._code[line].strip())
            for distance, line in enumerate(islice(lines, _REACH_CODE), 1):
                owned = self._of_owner(line)
                if 1 / distance > owned.closeness:
                    owned.closeness, owned.closest = 1 / distance, [self._place(line)]
                if deletes:
                    owned.beside_deletion = max(owned.beside_deletion, 1 / distance)
                elif distance == 1 and side is above:
                    owned.above_insertion = True
                if names and distance <= _REACH_WORDS:
                    shared = len(names & names_in(self._code[line])) / len(names)
                    owned.shared_names = max(owned.shared_names, shared)
