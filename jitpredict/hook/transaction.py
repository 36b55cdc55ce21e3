"""Changing several files, all or none. At every instant a path holds its old file or its new one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes


class Transaction:
    """The way back is noted before each step, as a signal may come at any time. It needs no free space."""

    def __init__(self, undo: ExitStack, spares: ExitStack) -> None:
        self._undo, self._spares = undo, spares
        self.steps = 0

    def write(self, path: str, content: bytes, mode: int | None = None) -> None:
        """Without `mode`, a file keeps the one it has."""
        path = os.path.realpath(path)
        old_mode = os.stat(path).st_mode & 0o7777 if os.path.exists(path) else 0o644
        if read_bytes(path) == content and (mode in (None, old_mode) or os.name == "nt"):
            return
        self.make_folder(os.path.dirname(path))
        draft = self._spare_name(path)
        with open(draft, "wb") as file:
            os.chmod(draft, mode or old_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._back_up(path)
        os.replace(draft, path)

    def make_folder(self, path: str) -> None:
        if not os.path.isdir(path):
            self.make_folder(os.path.dirname(path))
            os.mkdir(path)
            self._undo.callback(os.rmdir, path)

    def move(self, source: str, target: str) -> None:
        self._back_up(target)
        self._back_up(source)
        os.replace(source, target)

    def remove(self, path: str) -> None:
        if os.path.lexists(path):
            self._back_up(path)
            os.unlink(path)

    def _back_up(self, path: str) -> None:
        self.steps += 1
        if os.path.lexists(path):
            copy = shutil.copy2(path, self._spare_name(path), follow_symlinks=False)
            self._undo.callback(os.replace, copy, path)
        else:
            self._undo.callback(_discard, path)

    def _spare_name(self, path: str) -> str:
        folder, name = os.path.split(path)
        spare = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
        self._undo.callback(_discard, spare)
        self._spares.callback(_discard, spare)
        return spare


def _discard(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


@contextmanager
def all_or_nothing() -> Iterator[Transaction]:
    try:
        with ExitStack() as spares, ExitStack() as undo:
            yield Transaction(undo, spares)
            undo.pop_all()
    except OSError as error:
        raise JitError(
            f"cannot write the hooks ({error}), so nothing was changed;"
            " check the free space and the permissions"
        ) from None
