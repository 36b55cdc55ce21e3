"""Starting git and reading its output, whole or as a stream."""

import subprocess
import threading
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from typing import IO

from jitpredict.errors import JitError

_BLOCK = 1 << 18


class GitError(JitError):
    """Git exited with an error."""

    def __init__(self, command: str, stderr: bytes) -> None:
        lines = stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        self.reason = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
        super().__init__(f"git {command} failed: {self.reason}")


def start(args: Sequence[str], env: Mapping[str, str], cwd: str) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(["git", *args], stdin=pipe, stdout=pipe, stderr=pipe, env=env, cwd=cwd)
    except FileNotFoundError as error:
        raise JitError(f"cannot start git ({error}); install git and put it on PATH") from None


def run(args: Sequence[str], env: Mapping[str, str], cwd: str, feed: bytes = b"") -> bytes:
    process = start(args, env, cwd)
    out, err = process.communicate(feed)
    if process.returncode:
        raise GitError(args[0], err)
    return out


def stream(
    args: Sequence[str], env: Mapping[str, str], cwd: str, feed: bytes, separator: bytes, limit: int
) -> Generator[bytes, None, None]:
    """Git's output, split at `separator`, each piece cut at `limit` bytes. Closing the stream ends git."""
    errors: list[bytes] = []
    with start(args, env, cwd) as process:
        assert process.stdin and process.stdout and process.stderr
        talker = threading.Thread(
            target=_talk, args=(process.stdin, feed, process.stderr, errors), daemon=True
        )
        talker.start()
        try:
            rest = yield from _split(process.stdout, separator, limit)
            failed = process.wait()
        finally:
            process.kill()
            talker.join()
        if failed:
            raise GitError(args[0], b"".join(errors))
        if rest:
            yield rest


def _talk(stdin: IO[bytes], feed: bytes, stderr: IO[bytes], errors: list[bytes]) -> None:
    with suppress(OSError), stdin:  # Git may die before it has read everything.
        stdin.write(feed)
    errors.append(stderr.read())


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
