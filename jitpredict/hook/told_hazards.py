"""The hazards that hooks have shown, so that a rebase or a push does not show them again."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress

from jitpredict.filesystem import read_bytes
from jitpredict.git.log import Commit
from jitpredict.git.repository import Repository
from jitpredict.hazards.hazard import Hazard

_KEPT = 1000


def key(hazard: Hazard, commit: Commit) -> str:
    """The same at every stage of a commit, and after it is rebased."""
    named = (hazard.kind, hazard.path, hazard.commit or hazard.message, commit.authored)
    return f"{zlib.crc32(ascii(named).encode()):08x}"


def told(repository: Repository) -> list[str]:
    return (read_bytes(_path(repository)) or b"").decode(errors="replace").split()


def remember(repository: Repository, keys: Iterable[str]) -> None:
    kept = list(dict.fromkeys([*told(repository), *keys]))[-_KEPT:]
    with suppress(OSError), open(_path(repository), "w", encoding="utf-8") as file:
        file.write("\n".join(kept))


def _path(repository: Repository) -> str:
    return os.path.join(repository.state_dir, "told-hazards")
