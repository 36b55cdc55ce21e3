"""Reading a commit's patches as a project's settings say."""

import re
import zlib
from typing import NamedTuple

from jitpredict.change.change import FileChange, read_change
from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import BINARY, ENCRYPTED, SUBMODULE, TEXT, Patch, whole_file_hunks
from jitpredict.git.subtrees import subtree_folder
from jitpredict.git.text import is_encrypted, is_text
from jitpredict.source.banners import Banners
from jitpredict.source.conventions import Sign
from jitpredict.source.kinds import CONFIG, GENERATED, PRODUCTION, FileKinds
from jitpredict.source.languages import ALSO_BINARY, LANGUAGES, extension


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
    """Reads patches as the mining rules say."""

    def __init__(self, mining_rules: MiningRules) -> None:
        self.kinds = FileKinds(mining_rules.attributes, mining_rules.include, mining_rules.exclude)
        self._mining_rules, self._banners = mining_rules, Banners()

    def read(
        self, commit: str, patches: list[Patch], blobs: Blobs, message: str | None = None
    ) -> list[FileChange]:
        folder = subtree_folder(commit, blobs, message) if commit else ""
        kinds = [self.kind(folder + patch.path, patch, blobs) for patch in patches]
        patches = [_readable(p, blobs) if k == PRODUCTION else p for p, k in zip(patches, kinds, strict=True)]
        for at, patch in enumerate(patches):
            announced = kinds[at] == PRODUCTION and self._banners.cover(patch, blobs)
            if announced and not self.kinds.overrules_banner(folder + patch.path):
                kinds[at] = GENERATED
        old_kinds = [*kinds]
        for at, patch in enumerate(patches):
            if patch.path == patch.old_path or patch.form != TEXT or self._mining_rules.plain:
                continue
            old_kind = self.kind(folder + patch.old_path, patch, blobs)
            if self._crosses(old_kind, self.kind(folder + patch.path, patch, blobs)):
                old_kinds[at] = old_kind
                texts = blobs.read_text(patch.old_blob), blobs.read_text(patch.blob)
                patches[at] = patch.with_hunks(whole_file_hunks(*texts))
        ignored = commit.startswith(self._mining_rules.ignored)
        return read_change(patches, kinds, blobs.read_text, ignored, self._mining_rules.plain, old_kinds)

    @staticmethod
    def _crosses(old_kind: int, kind: int) -> bool:
        """A file that moves into production code is all new there, and one that moves out is all gone."""
        return old_kind != kind and PRODUCTION in (old_kind, kind)

    def kind(self, path: str, patch: Patch, blobs: Blobs) -> int:
        """By the path and, where that leaves doubt, the content. Banners apart."""

        def shows(sign: Sign, kind: int) -> bool:
            """Either side can make a file production code. It takes both to make it anything else."""
            if patch.form == SUBMODULE or (patch.hunks and not any(h in patch.hunks for h in sign.hints)):
                return False
            read = blobs.read_text if patch.hunks else blobs.read
            found = (re.search(sign.pattern, read(b) or b"") for b in (patch.old_blob, patch.blob) if b)
            return any(found) if kind == PRODUCTION else all(found)

        kind = self.kinds.kind(path, shows)
        return CONFIG if kind == PRODUCTION and patch.form == BINARY and _is_asset(patch, blobs) else kind


def _is_asset(patch: Patch, blobs: Blobs) -> bool:
    """Whether a binary file with a name like source is a program or a video."""
    if (language := extension(patch.path)) in LANGUAGES and language not in ALSO_BINARY:
        return False
    content = blobs.read_text(patch.blob or patch.old_blob)
    return not is_text(content) and not is_encrypted(content)


def _readable(patch: Patch, blobs: Blobs) -> Patch:
    """A source file's patch, with hunks if it is text after all, and without if it is encrypted."""
    # A change to an encrypted file reaches its top, since each version has its own salt.
    if patch.form != BINARY and not re.match(rb"\n@@ -[01]\b", patch.hunks):
        return patch
    content = blobs.read_text(patch.blob or patch.old_blob)
    if is_encrypted(content):
        return patch._replace(form=ENCRYPTED, hunks=b"")
    if patch.form != BINARY or not is_text(content):
        return patch
    from jitpredict.git.pairs import diff_texts  # Too slow an import for the hook's usual path.

    old = blobs.read_text(patch.old_blob) if patch.old_blob else b""
    if not is_text(old):
        patch, old = patch._replace(old_blob=""), b""
    return diff_texts(blobs.view, patch, old, content if patch.blob else b"")
