"""Changing several files, all or none. Undoing only renames, so it works on a full disk."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes


class Transaction:
    def __init__(self) -> None:
        self.undo: list[Callable[[], None]] = []
        self.spare: list[str] = []

    def write(self, path: str, content: bytes, mode: int | None = None) -> None:
        """Without `mode`, a file keeps the one it has."""
        path = os.path.realpath(path)
        old_mode = os.stat(path).st_mode & 0o7777 if os.path.exists(path) else 0o644
        if read_bytes(path) == content and (mode in (None, old_mode) or os.name == "nt"):
            return
        self.make_folder(os.path.dirname(path))
        draft = self._spare_name(path)
        with open(draft, "wb") as file:
            file.write(content)
        os.chmod(draft, mode or old_mode)
        self.move(draft, path)

    def make_folder(self, path: str) -> None:
        if not os.path.isdir(path):
            self.make_folder(os.path.dirname(path))
            os.mkdir(path)
            self.undo.append(partial(os.rmdir, path))

    def move(self, source: str, target: str) -> None:
        self.remove(target)
        os.rename(source, target)
        self.undo.append(partial(os.rename, target, source))

    def remove(self, path: str) -> None:
        if os.path.lexists(path):
            self.move(path, self._spare_name(path))

    def _spare_name(self, path: str) -> str:
        folder, name = os.path.split(path)
        self.spare.append(os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp"))
        self.undo.append(partial(_discard, self.spare[-1]))
        return self.spare[-1]


def _discard(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


@contextmanager
def all_or_nothing() -> Iterator[Transaction]:
    changes = Transaction()
    try:
        yield changes
    except BaseException as error:
        for step in reversed(changes.undo):
            step()
        if isinstance(error, OSError):
            raise JitError(
                f"cannot write the hooks ({error}), so nothing was changed;"
                " check the free space and the permissions"
            ) from None
        raise
    for path in changes.spare:
        _discard(path)
