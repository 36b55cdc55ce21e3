"""Running functions on other cores.

A worker is a plain child process: it needs no `__main__` guard in the caller, runs inside other process
pools, and ends with its parent.
"""

import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from jitpredict.errors import JitError
from jitpredict.garbage import collect_seldom
from jitpredict.git.view import KEEP_MEMORY

Result = TypeVar("Result")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerLost(JitError):
    """A process died during a call."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _module_path() -> list[str]:
    """The current directory may be an untrusted repository, so a worker does not search it for modules."""
    own = os.path.realpath(os.path.join(os.path.dirname(__file__), "..", ".."))
    unsafe = {os.path.realpath(".")} - {own}
    return [path for path in map(os.path.realpath, sys.path) if path not in unsafe]


class Workers:
    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._own = threading.local()
        self._children: list[subprocess.Popen[bytes]] = []
        self._closed = False
        self._scratch = TemporaryDirectory(prefix="jitpredict-", ignore_cleanup_errors=True)
        """The workers' temporary folder: a killed one cannot clear up after itself."""

    def submit(self, function: Callable[..., Result], *args: object) -> Callable[[], Result]:
        """Start a call, and return a function that waits for its result."""
        reply = self._threads.submit(self._call, pickle.dumps((function, args)))

        def wait() -> Result:
            result, error = pickle.loads(reply.result())
            if error:
                raise error
            return result

        return wait

    def map(self, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        """The results in order. Workers run only a little ahead of the reader, which bounds memory."""
        ahead: deque[Callable[[], Result]] = deque()
        for args in calls:
            ahead.append(self.submit(function, *args))
            if len(ahead) > 3 * self._count:
                yield ahead.popleft()()
        while ahead:
            yield ahead.popleft()()

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.kill()
        self._threads.shutdown()
        for child in self._children:
            with suppress(OSError), child:  # Closes its pipes and waits for it.
                pass
        self._scratch.cleanup()

    def _call(self, request: bytes) -> bytes:
        if not hasattr(self._own, "child"):
            pipe = subprocess.PIPE
            command = [sys.executable, "-P", "-c", _START, *_module_path()]
            env = os.environ | KEEP_MEMORY | {"TMPDIR": self._scratch.name}
            self._own.child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env
            )
            self._children.append(self._own.child)
        child = self._own.child
        if not self._closed:
            with suppress(OSError):
                child.stdin.write(request)
                child.stdin.flush()
                size = int.from_bytes(child.stdout.read(8))
                if size and len(reply := child.stdout.read(size)) == size:
                    return reply
        child.kill()
        del self._own.child  # The next call gets a new one.
        raise WorkerLost(
            f"a mining process ended with status {child.wait()}; run the command again, or with --jobs 1"
        )


def _end_with_parent() -> None:
    """A busy worker reads no requests, so it looks twice a second whether their pipe has been closed.

    A signal's handler also runs within a long search by a regular expression, which a thread does not.
    """
    if sys.platform == "win32":
        return
    pipe = select.poll()
    pipe.register(0, select.POLLHUP)
    signal.signal(signal.SIGALRM, lambda *_: os._exit(1) if pipe.poll(0) else None)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)


def serve() -> None:
    _end_with_parent()
    collect_seldom()
    sys.argv = [""]  # Lizard, which PyDriller imports, searches the folder of argv[0] for modules.
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a reply.
    while requests.peek(1):
        try:
            function, args = pickle.load(requests)
            reply = pickle.dumps((function(*args), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            reply = pickle.dumps((None, JitError(str(error)) if isinstance(error, JitError) else error))
        replies.write(len(reply).to_bytes(8) + reply)
        replies.flush()
