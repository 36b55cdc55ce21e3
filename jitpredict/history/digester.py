"""All that can be worked out from a commit alone. It needs no history, so workers do it in parallel."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.features import own_features, subsystem
from jitpredict.change.reader import MiningRules, Reader
from jitpredict.git.blobs import Blobs
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch
from jitpredict.history.blamed_lines import NO_CLUES, Clues, find_clues
from jitpredict.history.feature_names import FIX_UNKNOWN
from jitpredict.history.marks import deletion_marks, is_small, request_mark
from jitpredict.history.store.records import Row


class FileDigest(NamedTuple):
    path: str
    old_path: str
    blob: str
    old_blob: str
    form: int
    spans: list[tuple[int, int, int]]
    carried: list[tuple[int, int, int]]
    """An added line, with the file and the old line that it comes from."""
    extent: int
    """One past the last added line."""
    code_added: int
    logic_added: int
    clues: tuple[list[int], list[int]]
    """The old lines that the change points at, should it be a fix."""


class Digest(NamedTuple):
    row: Row
    """With the parts that need no history."""
    features: dict[str, float]
    """Those that need no history."""
    subsystems: set[str]
    files: list[FileDigest]
    """For a merge: each merged file once for each parent, in the parents' order."""
    restores: bool = False
    """It is a revert, so the lines that it brings back are not its own."""
    marks: Collection[int] = ()
    """What finds the commit when a line that it deleted comes back."""


if TYPE_CHECKING:
    from jitpredict.messages.fix_rules import FixRules


class Digester:
    def __init__(self, mining_rules: MiningRules, blobs: Blobs) -> None:
        self.reader, self.view = Reader(mining_rules, blobs), blobs.view
        self._mining_rules = mining_rules

    @cached_property
    def _rules(self) -> "FixRules":
        from jitpredict.messages.fix_rules import FixRules  # Before a commit there is no message to read.

        return FixRules(self._mining_rules.fix_patterns, self._mining_rules.not_fix_patterns)

    def commits(self, commits: Sequence[Commit]) -> Iterator[Digest]:
        from jitpredict.history.fix_signs import read_signs
        from jitpredict.messages.citations import issue_keys, references
        from jitpredict.messages.pull_requests import blamed_requests, landed_request
        from jitpredict.messages.subjects import is_revert

        messages = {commit.hash: commit.message for commit in commits if len(commit.parents) < 2}
        plain = self.reader.commits(list(messages), messages)
        if merge_hashes := [commit.hash for commit in commits if len(commit.parents) > 1]:
            from jitpredict.git.merges import merge_patches  # Too slow an import for the hook's usual path.

            merges = merge_patches(self.view, merge_hashes)
        for commit in commits:
            message = commit.message or ""
            restores, small, marks = is_revert(message) and not self._mining_rules.plain, False, set()
            if len(commit.parents) < 2:
                change = next(plain)
                digest, files = self.change(commit, change), change.files
                verdict = self._rules.verdict(message)
                signs = read_signs(verdict, files, sum(file.code_added for file in digest.files))
                edits = [
                    e for f in change.production for e in f.edits if e.old_keys != e.new_keys or e.altered
                ]
                small, marks = is_small(edits), deletion_marks(files, restores)
            else:
                digest, signs = self._merge(message, next(merges)), ()
            if request := landed_request(message):
                marks.add(request_mark(request))
            row = digest.row._replace(
                references=(*references(message), *blamed_requests(message)),
                issues=tuple(issue_keys(message)),
                signs=signs,
                is_small=small,
            )
            yield digest._replace(row=row, restores=restores, marks=marks)

    def change(self, commit: Commit, change: Change) -> Digest:
        """All that scoring needs; `commits` adds what labelling does."""
        own, files = own_features(change), change.files
        changes_code = bool(own.values["code_la"] or own.values["code_ld"])
        fix = commit.message is not None and self._rules.is_fix(commit.message, changes_code)
        own.values["fix"] = FIX_UNKNOWN if commit.message is None else fix
        digests = [
            _file(file, code, logic, find_clues(file, changes_code))
            for file, code, logic in zip(files, own.code_added, own.logic_added, strict=True)
        ]
        row = _row(commit.message or "", fix)
        row = row._replace(
            skipped=sum(file.is_skipped() for file in files),
            unread_code=sum(file.is_unread_code() for file in files),
            unscored=tuple(map(tuple, change.unscored())),
        )
        return Digest(row, own.values, {subsystem(file.path) for file in digests}, digests)

    def _merge(self, message: str, merged: list[list[Patch]]) -> Digest:
        files = [_file(side, 0, 0, NO_CLUES) for sides in merged for side in self.reader.read_merged(sides)]
        return Digest(_row(message, self._rules.marks_branch(message)), {}, set(), files)


def _row(message: str, fix: bool) -> Row:
    return Row(message.partition("\n")[0][:200], fix)


def _file(file: FileChange, code_added: int, logic_added: int, clues: Clues) -> FileDigest:
    patch, edits = file.patch, file.edits
    spans = [(edit.old, edit.old_count, edit.new_count) for edit in edits]
    carried = [(edit.new + offset, *source) for edit in edits for offset, source in edit.sources.items()]
    return FileDigest(*patch[:5], spans, carried, file.extent(), code_added, logic_added, clues)
