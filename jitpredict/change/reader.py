"""From git's patches to a `Change`, as a project's settings say."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.lines import doubtful_edits, read_code, read_text
from jitpredict.change.moves import carry_by_position, carry_matching_lines, carry_rewrapped
from jitpredict.change.saving import readable, settled
from jitpredict.git.blobs import Blobs, is_encrypted, is_text
from jitpredict.git.diffs import commit_patches
from jitpredict.git.patches import BINARY, SUBMODULE, TEXT, Patch, whole_file_hunks
from jitpredict.git.subtrees import subtree_folder
from jitpredict.source.banners import Banners
from jitpredict.source.conventions import CONFIG, GENERATED, PRODUCTION, TEST, VENDORED, Sign
from jitpredict.source.kinds import FileKinds
from jitpredict.source.languages import SCRIPT, UNKNOWN, language_of
from jitpredict.source.source import source_opener
from jitpredict.source.traits import Trait

_RUN_EDITS = 20
"""If this many edits, and half of all, look like layout, the change is a formatter's run."""
_REMEMBERED_COMMITS, _REMEMBERED_BYTES = 100, 4 << 20
"""In a batch this small, the commits that are mined are likely to be scored next."""


class MiningRules(NamedTuple):
    """Everything but the commits themselves that a stored row depends on."""

    attributes: dict[str, str]
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    fix_patterns: tuple[str, ...]
    not_fix_patterns: tuple[str, ...]
    mailmap: str
    ignored: tuple[str, ...]
    shallow: bytes
    plain: bool = False
    """Own lines as `git blame -w` does, without following moves and reformats."""

    def key(self) -> str:
        text = ascii(self).encode()
        return f"{zlib.crc32(text):08x}{zlib.adler32(text):08x}"


class Reader:
    def __init__(self, rules: MiningRules, blobs: Blobs) -> None:
        self.kinds = FileKinds(rules.attributes, rules.include, rules.exclude)
        self.source = source_opener(blobs.read_text)
        self._rules, self._blobs, self._banners = rules, blobs, Banners()
        self._recent: dict[str, Change] = {}

    def commits(self, hashes: Sequence[str], messages: Mapping[str, str | None] = {}) -> Iterator[Change]:
        """What each of these non-merge commits changed. Those that were just read are not read again."""
        known, self._recent = self._recent, {}
        patches = commit_patches(self._blobs.view, [name for name in hashes if name not in known])
        room = _REMEMBERED_BYTES if len(hashes) <= _REMEMBERED_COMMITS else 0
        for name in hashes:
            change = known.get(name) or self.read(next(patches), name, messages.get(name))
            if room > 0 and (room := room - sum(len(file.patch.hunks) for file in change.files)) > 0:
                self._recent[name] = change
            yield change

    def read(self, patches: list[Patch], commit: str = "", message: str | None = None) -> Change:
        """`commit`: their hash, if they are one commit. Its `message` saves a question to git."""
        folder = subtree_folder(commit, self._blobs, message) if commit else ""
        files = [self._file(patch, folder) for patch in patches]
        # Apart, so that what comes into production code from elsewhere is new there.
        code = [(at, edit) for at, file in enumerate(files) if self._is_code(file) for edit in file.edits]
        texts = [(at, edit) for at, file in enumerate(files) if self._is_text(file) for edit in file.edits]
        build = [(at, edit) for at, file in enumerate(files) if file.is_build for edit in file.edits]
        carry_matching_lines(code, moves=True)
        carry_matching_lines(build, moves=True)
        carry_matching_lines(texts, moves=not self._rules.plain)
        if self._rules.plain:
            return Change(files)
        for index, edit in texts:
            carry_rewrapped(index, edit)
        _prove({index: files[index] for index, _ in code})
        _prove({index: files[index] for index, _ in build})
        if commit.startswith(self._rules.ignored):
            for index, edit in code + build + texts:
                carry_by_position(index, edit)
        return Change(files)

    def read_merged(self, sides: list[Patch]) -> list[FileChange]:
        """A merged file against each parent, as plain text. Only a line that is new to all needs a source."""
        files = [FileChange(patch, CONFIG, self.source) for patch in sides]
        new = set.intersection(*(set(file.added_lines()) for file in files))
        for file in files:
            if edits := [edit for edit in file.edits if not new.isdisjoint(edit.new_lines())]:
                read_text(edits, one_quote=not self._rules.plain)
                carry_matching_lines([(0, edit) for edit in edits], moves=not self._rules.plain)
            for edit in edits:
                edit.sources = {at: source for at, source in edit.sources.items() if edit.new + at in new}
        return files

    def kind(self, path: str, patch: Patch) -> int:
        """By the path and, where that leaves doubt, the content. Banners apart."""

        def shows(sign: Sign, kind: int) -> bool:
            """Either side can make a file production code. It takes both to make it anything else."""
            if patch.form == SUBMODULE or (patch.hunks and not any(h in patch.hunks for h in sign.hints)):
                return False
            read = self._blobs.read_text if patch.hunks else self._blobs.read
            found = (re.search(sign.pattern, read(b) or b"") for b in (patch.old_blob, patch.blob) if b)
            return any(found) if kind == PRODUCTION else all(found)

        kind = self.kinds.kind(path, shows)
        return CONFIG if kind == PRODUCTION and patch.form == BINARY and self._is_asset(patch) else kind

    def _file(self, patch: Patch, folder: str) -> FileChange:
        """With the keys of its lines. `folder`: where the commit's paths lie, if it squashes a subtree."""
        path, plain = folder + patch.path, self._rules.plain
        kind = self.kind(path, patch)
        is_moved = patch.path != patch.old_path and patch.form == TEXT and not plain
        old_kind = self.kind(folder + patch.old_path, patch) if is_moved else kind
        may_be_utf16 = patch.form == BINARY and kind in (TEST, CONFIG) and language_of(path) is not SCRIPT
        if kind == PRODUCTION or (may_be_utf16 and language_of(path).notation):
            patch = readable(patch, self._blobs)
        announced = kind == PRODUCTION and self._banners.cover(patch, self._blobs)
        if announced and not self.kinds.overrules_banner(path):
            kind = old_kind = GENERATED
        if old_kind != kind and PRODUCTION in (old_kind, kind):
            return self._crossing(patch, enters=kind == PRODUCTION)
        is_test_data = kind == TEST and language_of(path) in (SCRIPT, UNKNOWN)
        if not (plain or is_test_data or kind in (GENERATED, VENDORED)):
            patch = settled(patch, self._blobs, self.source)
        file = FileChange(patch, kind, self.source)
        file.is_build = kind == CONFIG and self._is_build(path, patch)
        if self._is_code(file) or file.is_build:
            read_code(file)
        elif self._is_text(file):
            read_text(file.edits, one_quote=not plain)
        return file

    def _crossing(self, patch: Patch, enters: bool) -> FileChange:
        """A file that moves into production code is all new there, and one that moves out is all gone."""
        old, new = (self.source(patch.path, blob).text for blob in (patch.old_blob, patch.blob))
        hunks = (
            whole_file_hunks(b"\n" * old.count(b"\n"), new)
            if enters
            else whole_file_hunks(old, b"\n" * new.count(b"\n"))
        )
        file = FileChange(patch.with_hunks(hunks), PRODUCTION, self.source)
        read_code(file)
        return file

    def _is_code(self, file: FileChange) -> bool:
        return file.kind == PRODUCTION and not self._rules.plain

    def _is_build(self, path: str, patch: Patch) -> bool:
        if self._rules.plain or patch.form != TEXT or not self.kinds.is_build(path):
            return False
        is_translation = path.endswith(".ts") and self.kinds.kind(path) == PRODUCTION  # Its content told.
        return not is_translation and not self._banners.cover(patch, self._blobs)

    def _is_text(self, file: FileChange) -> bool:
        return self._rules.plain or not (file.is_build or file.kind in (PRODUCTION, GENERATED, VENDORED))

    def _is_asset(self, patch: Patch) -> bool:
        """Whether a binary file with a name like source is a program or a video."""
        language = language_of(patch.path)
        if language.is_code and Trait.SHARES_ITS_EXTENSION not in language.traits:
            return False
        content = self._blobs.read_text(patch.blob or patch.old_blob)
        return not is_text(content) and not is_encrypted(content)


def _prove(files: dict[int, FileChange]) -> None:
    """Lines say where text came from. Only the tokens of whole files say that its meaning is the same."""
    doubts = {index: doubtful_edits(file) for index, file in files.items()}
    if not any(doubts.values()) and all(file.changes_code() for file in files.values()):
        return
    from jitpredict.change.proof import (
        prove,  # Most commits need none, and the hook starts sooner without it.
    )

    edits = sum(len(file.edits) for file in files.values())
    prove(files, doubts, in_run=sum(map(len, doubts.values())) >= max(_RUN_EDITS, edits / 2))
