"""Starting git and reading its output, whole or as a stream."""

import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from typing import IO

from jitpredict.errors import JitError
from jitpredict.git.child import Child
from jitpredict.in_thread import start_in_thread

_BLOCK = 1 << 18
_SURE_ROOM = 512
"""Bytes that any pipe takes without a reader."""


class GitError(JitError):
    """Git exited with an error."""

    def __init__(self, command: str, stderr: bytes) -> None:
        lines = stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        self.reason = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
        super().__init__(f"git {command} failed: {self.reason}")


def start(args: Sequence[str], env: Mapping[str, str], cwd: str) -> Child:
    try:
        return Child(args, env, cwd)
    except FileNotFoundError as error:
        raise JitError(f"cannot start git ({error}); install git and put it on PATH") from None


def decode(output: bytes) -> str:
    """Like `os.fsdecode`, which on Windows refuses bytes that are not UTF-8."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def complete(
    args: Sequence[str], env: Mapping[str, str], cwd: str, feed: bytes = b""
) -> tuple[int, bytes, bytes]:
    """Git's exit status, output and errors."""
    git = start(args, env, cwd)
    try:
        errors = _talk(git, feed)
        out, err = _drain(git.stdout), errors()
        return git.wait(), out, err
    finally:
        git.terminate()  # If we were interrupted. Unlike a kill, this lets git remove its lock files.
        git.wait()


def run(args: Sequence[str], env: Mapping[str, str], cwd: str, feed: bytes = b"") -> bytes:
    status, out, err = complete(args, env, cwd, feed)
    if status:
        raise GitError(args[0], err)
    return out


def stream(
    args: Sequence[str], env: Mapping[str, str], cwd: str, feed: bytes, separator: bytes, limit: int
) -> Generator[bytes, None, None]:
    """Git's output, split at `separator`, each piece cut at `limit` bytes. Closing the stream ends git."""
    git = start(args, env, cwd)
    errors = _talk(git, feed)
    try:
        rest = yield from _split(git.stdout, separator, limit)
        failed = git.wait()
    finally:
        git.kill()
        git.stdout.close()
        git.wait()
    if failed:
        raise GitError(args[0], errors())
    if rest:
        yield rest


def _talk(git: Child, feed: bytes) -> Callable[[], bytes]:
    """Feeds git and reads its errors aside, so that no full pipe stops it. Returns a way to the errors."""
    if len(feed) > _SURE_ROOM:
        start_in_thread(lambda: _feed(git.stdin, feed))
    else:
        _feed(git.stdin, feed)
    return start_in_thread(lambda: _drain(git.stderr))


def _feed(pipe: IO[bytes], feed: bytes) -> None:
    with suppress(OSError), pipe:  # Git may die before it has read everything.
        pipe.write(feed)


def _drain(pipe: IO[bytes]) -> bytes:
    with pipe:
        return pipe.read()


def _split(source: IO[bytes], separator: bytes, limit: int) -> Generator[bytes, None, bytes]:
    buffer = bytearray()
    overlap = len(separator)
    while block := source.read1(_BLOCK):  # type: ignore[attr-defined]
        searched = max(0, len(buffer) - overlap)
        buffer += block
        while (end := buffer.find(separator, searched)) >= 0:
            yield bytes(memoryview(buffer)[: min(end, limit)])
            del buffer[: end + overlap]
            searched = 0
        del buffer[limit + overlap : -overlap]
    return bytes(buffer[:limit])
