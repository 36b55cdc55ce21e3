"""Starting git and reading its output, whole or as a stream."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from typing import IO

from jitpredict.errors import JitError
from jitpredict.in_thread import start_in_thread


def find_git() -> str:
    """From PATH's absolute folders. Windows, and `shutil.which` there, would try the checkout first."""
    for folder in os.get_exec_path():
        path = os.path.join(folder.strip('"'), "git.exe" if sys.platform == "win32" else "git")
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise FileNotFoundError("not found")


if sys.platform == "linux":

    class Child:
        """The part of `subprocess.Popen` that is needed here, without an import that is 7% of a hook's time.

        Only Linux makes a pipe and hides it from other threads' children in one step.
        """

        def __init__(self, args: Sequence[str], env: Mapping[str, str], cwd: str) -> None:
            (its_in, our_in), (our_out, its_out), (our_err, its_err) = os.pipe(), os.pipe(), os.pipe()
            self.stdin = os.fdopen(our_in, "wb")
            self.stdout, self.stderr = os.fdopen(our_out, "rb"), os.fdopen(our_err, "rb")
            self._status: int | None = None
            its = its_in, its_out, its_err
            try:
                self._pid = os.posix_spawnp(
                    "git",
                    ["git", "-C", cwd, *args],
                    env,
                    file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(its)],
                    setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these.
                )
            finally:
                for end in its:
                    os.close(end)

        def wait(self) -> int:
            if self._status is None:
                try:
                    self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
                except ChildProcessError:  # The caller ignores SIGCHLD, so the status is lost.
                    self._status = 0
            return self._status

        def kill(self) -> None:
            self.send_signal(signal.SIGKILL)

        def terminate(self) -> None:
            self.send_signal(signal.SIGTERM)

        def send_signal(self, number: int) -> None:
            if self._status is None:
                with suppress(ProcessLookupError):
                    os.kill(self._pid, number)

else:
    from subprocess import PIPE, Popen

    class Child(Popen[bytes]):
        stdin: IO[bytes]
        stdout: IO[bytes]
        stderr: IO[bytes]

        def __init__(self, args: Sequence[str], env: Mapping[str, str], cwd: str) -> None:
            super().__init__([find_git(), *args], stdin=PIPE, stdout=PIPE, stderr=PIPE, env=env, cwd=cwd)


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
