"""A digest of jitpredict's own code. Every cache is keyed by it, so none outlives the code that filled it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes, write_atomically

_PACKAGE = os.path.dirname(__file__)
_NOT_CODE = (".", "__pycache__", "_bundled")


@cache
def code_fingerprint(state_dir: str) -> str:
    """The same for every copy of the same code.

    Reading it all is too slow for a hook, so `state_dir` remembers the answer until any file is touched.
    """
    files = list(_files(_PACKAGE))
    stamp = str(hash(tuple(map(_status, files))))
    memo = os.path.join(state_dir, "fingerprint")
    with suppress(OSError, ValueError):
        known_stamp, digest, _ = (read_bytes(memo) or b"").decode().split("\n")
        if known_stamp == stamp and digest.isalnum():
            return digest
    digest = _digest(files)
    with suppress(OSError, JitError):
        write_atomically(memo, f"{stamp}\n{digest}\n".encode(), make_folder=False)
    return digest


def _files(folder: str) -> Iterator[os.DirEntry[str]]:
    for entry in os.scandir(folder):
        if entry.name.startswith(_NOT_CODE):
            continue
        if entry.is_dir():
            yield from _files(entry.path)
        else:
            yield entry


def _status(file: os.DirEntry[str]) -> tuple[int, ...]:
    """An installer can keep a file's size and modification time, but not the time of its last change."""
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(files: list[os.DirEntry[str]]) -> str:
    from hashlib import sha256  # Too slow an import for the hook's usual path.

    digest = sha256()
    for path in sorted(file.path for file in files):
        content = read_bytes(path) or b""
        digest.update(os.fsencode(f"{path.removeprefix(_PACKAGE)}\0{len(content)}\0") + content)
    return digest.hexdigest()[:12]
