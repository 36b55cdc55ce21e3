"""A digest of jitpredict's code and shipped models. Every cache is keyed by it, so none outlives them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from jitpredict.errors import JitError
from jitpredict.filesystem import bundled, read_bytes, write_atomically

_PACKAGE = os.path.dirname(__file__)
_MODELS = bundled("models")
_NOT_CODE = (".", "__pycache__", "_bundled", "README")


@cache
def code_fingerprint(state_dir: str) -> str:
    """The same for every copy of the same code.

    Reading it all is too slow for a hook, so `state_dir` remembers the answer until any file is touched.
    """
    files = [*_files(_PACKAGE), *_files(_MODELS)]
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
    by_name = {file.path.removeprefix(_MODELS).removeprefix(_PACKAGE): file.path for file in files}
    for name, path in sorted(by_name.items()):
        content = read_bytes(path) or b""
        digest.update(os.fsencode(f"{name}\0{len(content)}\0") + content)
    return digest.hexdigest()[:12]
