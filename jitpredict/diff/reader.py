"""Reading a commit's patches as a project's settings say."""

import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import NamedTuple

from jitpredict.diff.banners import Banners
from jitpredict.diff.change import FileChange, read_change
from jitpredict.diff.kinds import CONFIG, GENERATED, PRODUCTION, FileKinds
from jitpredict.diff.languages import ALSO_BINARY, LANGUAGES, extension
from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import BINARY, TEXT, Patch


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
    """Reads patches as the mining rules says."""

    def __init__(self, mining_rules: MiningRules) -> None:
        self.kinds = FileKinds(mining_rules.attributes, mining_rules.include, mining_rules.exclude)
        self._mining_rules, self._banners = mining_rules, Banners()

    def read(self, commit: str, patches: list[Patch], blobs: Blobs) -> list[FileChange]:
        kinds = [self._kind(patch, blobs) for patch in patches]
        ignored = commit.startswith(self._mining_rules.ignored)
        return read_change(patches, kinds, blobs.read_text, ignored, self._mining_rules.plain)

    def _kind(self, patch: Patch, blobs: Blobs) -> int:
        kind = self.kinds.kind(patch.path)
        if kind == PRODUCTION and patch.form == BINARY and _is_asset(patch, blobs):
            return CONFIG
        if kind == CONFIG and patch.form == TEXT and self.kinds.may_be_script(patch.path):
            return PRODUCTION if blobs.read_text(patch.blob or patch.old_blob).startswith(b"#!") else kind
        announced = kind == PRODUCTION and self._banners.cover(patch, blobs)
        return GENERATED if announced and not self.kinds.overrules_banner(patch.path) else kind


def _is_asset(patch: Patch, blobs: Blobs) -> bool:
    """Whether a binary file with a name like source is a program or a video, and not UTF-16."""
    if (language := extension(patch.path)) in LANGUAGES and language not in ALSO_BINARY:
        return False
    start = blobs.read_text(patch.blob or patch.old_blob)[:1024]
    return not start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and any(0 < byte < 9 for byte in start)
