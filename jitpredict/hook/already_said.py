"""What the earlier hooks of one `git commit` have said, so that the later ones need not repeat it."""

import os
from contextlib import suppress

from jitpredict.filesystem import read_bytes

_GENERATIONS = 12


class AlreadySaid:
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
