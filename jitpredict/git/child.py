"""A git process with its three pipes."""

import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO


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
