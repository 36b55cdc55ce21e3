"""Finding the files that ship beside the code, and writing a file so that no reader sees half of it."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from jitpredict.errors import JitError


def read_bytes(path: str, limit: int = -1) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


@contextmanager
def replacing(path: str, make_folder: bool = True) -> Iterator[str]:
    """Yields the path of a draft, which takes the file's place and permissions if the block succeeds."""
    if os.path.isdir(path):
        raise JitError(f"{path} is a directory; name a file")
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device, such as /dev/stdout.
        yield path
        return
    path = os.path.realpath(path)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        if make_folder:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        with _permissions_of(path, draft):
            yield draft
        os.replace(draft, path)
    except OSError as error:
        raise JitError(
            f"cannot write {path} ({error.strerror}); check the free space and the permissions there"
        ) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def _permissions_of(path: str, draft: str) -> Iterator[None]:
    """The draft is never more open than the file, unless the block gives it a mode of its own."""
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    if old:
        os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        private = os.stat(draft).st_mode
    yield
    if old and os.stat(draft).st_mode == private:
        if sys.platform != "win32":
            for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):  # Only root may give a file away.
                    os.chown(draft, *owner)
        with suppress(OSError):  # Some file systems have no modes.
            os.chmod(draft, stat.S_IMODE(old.st_mode))


def shortest_name(path: str) -> str:
    """For showing. On Windows no relative path leads to another drive."""
    with suppress(ValueError):
        return min(path, os.path.relpath(path), key=len)
    return path


def write_atomically(path: str, content: bytes, durable: bool = False, make_folder: bool = True) -> None:
    """`durable`: the content is on the disk before the old file goes."""
    with replacing(path, make_folder) as draft, open(draft, "wb") as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def bundled(*parts: str) -> str:
    """The path of a file under `hooks/` or `models/`, in a wheel or in a checkout."""
    package = os.path.dirname(__file__)
    in_wheel = os.path.join(package, "_bundled")
    return os.path.join(in_wheel if os.path.isdir(in_wheel) else os.path.dirname(package), *parts)


def scratch_folder() -> AbstractContextManager[str]:
    """A private folder that is deleted when the block ends."""
    from tempfile import TemporaryDirectory  # A slow import, which most hooks never need.

    return TemporaryDirectory(prefix="jitpredict-")
