"""Reading a file that may be absent, and writing one so that no reader sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jitpredict.errors import JitError


def read_bytes(path: str, limit: int = -1) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """Yields the path of a draft, which takes the file's place if the block succeeds."""
    if os.path.isdir(path):
        raise JitError(f"{path} is a directory; name a file")
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device, such as /dev/stdout.
        yield path
        return
    path = os.path.realpath(path)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        yield draft
        os.replace(draft, path)
    except OSError as error:
        raise JitError(
            f"cannot write {path} ({error.strerror}); check the free space and the permissions there"
        ) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def write_atomically(path: str, content: bytes, durable: bool = False) -> None:
    """`durable`: the content is on the disk before the old file goes."""
    with replacing(path) as draft, open(draft, "wb") as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())
