"""What hooks have said, so that a later stage, a rebase or a push need not repeat it."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from jitpredict.filesystem import read_bytes
from jitpredict.git.log import Commit
from jitpredict.git.repository import Repository

if TYPE_CHECKING:
    from jitpredict.hazards.hazard import Hazard

_KEPT = 1000
_GENERATIONS = 12


class AlreadySaid:
    """By the earlier hooks of one `git commit`."""

    def __init__(self, git_dir: str, stage: str) -> None:
        self._path = os.path.join(git_dir, "JITPREDICT_NOTE")
        self._stage = stage
        # A commit that was aborted leaves its note behind, so the note names the command that it is about.
        self._command = f"{_git_process()} {os.environ.get('GIT_AUTHOR_DATE', '')}"
        content = b"" if stage == "pre-commit" else read_bytes(self._path, 1 << 20) or b""
        command, _, said = content.decode(errors="replace").partition("\n")
        by_hand = not self._command.strip()
        self.said = said if command == self._command and not by_hand else None

    def is_news(self, gist: str, last: bool = False) -> bool:
        """Records the gist for the next hook. `last`: no hook of this command will follow."""
        with suppress(OSError):
            os.unlink(self._path)  # Overwriting it would make some file systems wait for the disk.
        if not last and self._stage != "post-commit":
            with suppress(OSError), open(self._path, "wb") as file:
                file.write(f"{self._command}\n{gist}".encode(errors="replace"))
        return gist != self.said


def _git_process() -> str:
    """The id and start time of the git that runs this hook, through any hook manager. Empty without /proc."""
    process = str(os.getppid())
    with suppress(OSError, IndexError):
        for _ in range(_GENERATIONS):
            with open(f"/proc/{process}/stat", "rb") as file:
                name, _, rest = file.read().rpartition(b")")
            fields = rest.decode().split()
            if name.endswith((b"(git", b"(git-commit")):
                return f"{process}.{fields[19]}"
            process = fields[1]
    return ""


def key(hazard: "Hazard", commit: Commit) -> str:
    """The same at every stage of a commit, and after it is rebased. That it is now accepted is news."""
    named = (hazard.id, hazard.accepted, commit.authored)
    return f"{zlib.crc32(ascii(named).encode()):08x}"


def told(repository: Repository) -> list[str]:
    return (read_bytes(_path(repository)) or b"").decode(errors="replace").split()


def remember(repository: Repository, keys: Iterable[str]) -> None:
    kept = list(dict.fromkeys([*told(repository), *keys]))[-_KEPT:]
    with suppress(OSError), open(_path(repository), "w", encoding="utf-8") as file:
        file.write("\n".join(kept))


def _path(repository: Repository) -> str:
    return os.path.join(repository.state_dir, "told-hazards")
