"""All that can be worked out from a commit alone. It needs no history, so workers do it in parallel."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from jitpredict.change.change import FileChange, read_merged
from jitpredict.change.reader import MiningRules, Reader
from jitpredict.change.unscored import is_skipped, unscored_files
from jitpredict.git.blobs import Blobs
from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch
from jitpredict.git.view import View
from jitpredict.history.blamed_lines import NO_CLUES, Clues, find_clues, find_suspects
from jitpredict.history.digest import Digest, FileDigest
from jitpredict.history.feature_names import FIX_UNKNOWN
from jitpredict.history.features import OwnFeatures, Past, all_features, own_features
from jitpredict.history.kamei import subsystem
from jitpredict.history.lineage import Lineage
from jitpredict.history.small_changes import small_change
from jitpredict.history.store.records import Node, Owner, Row

if TYPE_CHECKING:
    from jitpredict.messages.fix_rules import FixRules

_REMEMBERED_COMMITS, _REMEMBERED_BYTES = 100, 4 << 20
"""In a batch this small, the commits are likely to be scored next."""


class Digester:
    def __init__(self, mining_rules: MiningRules) -> None:
        self.reader = Reader(mining_rules)
        self._mining_rules = mining_rules
        self._recent: dict[str, list[FileChange]] = {}

    @cached_property
    def _rules(self) -> "FixRules":
        from jitpredict.messages.fix_rules import FixRules  # Before a commit there is no message to read.

        return FixRules(self._mining_rules.fix_patterns, self._mining_rules.not_fix_patterns)

    def files(self, view: View, hashes: Sequence[str]) -> Iterator[list[FileChange]]:
        """What each of these non-merge commits changed. Those that were just mined are not read again."""
        return self._files(view, hashes, {})

    def _files(
        self, view: View, hashes: Sequence[str], messages: Mapping[str, str | None]
    ) -> Iterator[list[FileChange]]:
        known, self._recent = self._recent, {}
        patches = commit_patches(view, [name for name in hashes if name not in known])
        room = _REMEMBERED_BYTES if len(hashes) <= _REMEMBERED_COMMITS else -1
        with closing(Blobs(view)) as blobs:
            for name in hashes:
                if (files := known.get(name)) is None:
                    files = self.reader.read(name, next(patches), blobs, messages.get(name))
                if room >= 0 and (room := room - sum(len(file.patch.hunks) for file in files)) >= 0:
                    self._recent[name] = files
                yield files

    def commits(self, view: View, commits: Sequence[Commit]) -> Iterator[Digest]:
        from jitpredict.history.fix_signs import read_signs
        from jitpredict.messages.fix_rules import issue_keys, references
        from jitpredict.messages.subjects import CHORE, is_revert

        messages = {commit.hash: commit.message for commit in commits if len(commit.parents) < 2}
        plain = self._files(view, list(messages), messages)
        if merge_hashes := [commit.hash for commit in commits if len(commit.parents) > 1]:
            from jitpredict.git.merges import merge_patches  # Too slow an import for the hook's usual path.

            merges = merge_patches(view, merge_hashes)
        for commit in commits:
            message = commit.message or ""
            restores, small = is_revert(message) and not self._mining_rules.plain, None
            if len(commit.parents) < 2:
                digest = self.change(commit, files := next(plain))
                verdict = self._rules.verdict(message)
                signs = read_signs(verdict, files, sum(file.code_added for file in digest.files))
                if digest.row.fix or verdict != CHORE:
                    small = small_change(files, restores)
            else:
                digest, signs = self._merge(message, next(merges)), ()
            row = digest.row._replace(
                references=tuple(references(message)), issues=tuple(issue_keys(message)), signs=signs
            )
            yield digest._replace(row=row, restores=restores, small=small)

    def change(self, commit: Commit, files: list[FileChange]) -> Digest:
        """All that scoring needs; `commits` adds what labelling does."""
        own = own_features(files)
        changes_code = bool(own.values["code_la"] or own.values["code_ld"])
        fix = commit.message is not None and self._rules.is_fix(commit.message, changes_code)
        own.values["fix"] = FIX_UNKNOWN if commit.message is None else fix
        digests = [
            _file(file, code, logic, find_clues(file))
            for file, code, logic in zip(files, own.code_added, own.logic_added, strict=True)
        ]
        row = _row(commit.message or "", fix)
        row = row._replace(
            skipped=sum(map(is_skipped, files)),
            unread_code=sum(file.is_unread_code() for file in files),
            unscored=unscored_files(files),
        )
        return Digest(row, own.values, {subsystem(file.path) for file in digests}, digests)

    def features(
        self,
        digest: Digest,
        now: int,
        parent: Node | None,
        experience: tuple[int, float, int],
        before: Sequence[Lineage],
        owners: Sequence[Owner],
    ) -> bytes:
        """The change's own features, and those that the history before it gives."""
        files = digest.files
        own = OwnFeatures(digest.features, [f.code_added for f in files], [f.logic_added for f in files])
        loses_code = [bool(file.clues[0]) for file in files]
        return all_features(own, Past(now, parent, experience, before, loses_code, owners))

    def suspects(self, digest: Digest, before: Sequence[Lineage]) -> Sequence[tuple[int, ...]]:
        """The commits that own the lines which the change points at. Each tuple starts with a number."""
        pairs = zip(digest.files, before, strict=True)
        return find_suspects((file.clues, past.owners) for file, past in pairs if past.owners)

    def _merge(self, message: str, merged: list[list[Patch]]) -> Digest:
        files = [
            _file(side, 0, 0, NO_CLUES)
            for sides in merged
            for side in read_merged(sides, self._mining_rules.plain)
        ]
        return Digest(_row(message, self._rules.marks_branch(message)), {}, set(), files)


def _row(message: str, fix: bool) -> Row:
    return Row(message.partition("\n")[0][:200], fix)


def _file(file: FileChange, code_added: int, logic_added: int, clues: Clues) -> FileDigest:
    patch, _, edits = file
    spans = [(edit.old, edit.old_count, edit.new_count) for edit in edits]
    carried = [(edit.new + offset, *source) for edit in edits for offset, source in edit.sources.items()]
    return FileDigest(*patch[:5], spans, carried, file.extent(), code_added, logic_added, clues)
