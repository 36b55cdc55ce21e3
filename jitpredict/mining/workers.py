"""Digesting commits on several cores.

A worker is a plain child process for one batch: it needs no `__main__` guard in the caller, runs inside
other process pools, and ends with its parent.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from jitpredict.errors import JitError
from jitpredict.git.log import Commit
from jitpredict.git.view import View
from jitpredict.mining.digest import Digest, Digester
from jitpredict.project import Lens

_SMALLEST_BATCH, _LARGEST_BATCH = 400, 2000
_MOST_WORKERS = 6
"""More would only wait for the one process that keeps the history."""


def digest_in_parallel(
    view: View, lens: Lens, commits: Sequence[Commit], jobs: int | None
) -> Generator[Digest, None, None]:
    workers = min(jobs or os.cpu_count() or 1, _MOST_WORKERS)
    if workers == 1:
        yield from Digester(lens).commits(view, commits)
        return
    size = max(_SMALLEST_BATCH, min(_LARGEST_BATCH, -(-len(commits) // (3 * workers))))
    pool = ThreadPoolExecutor(workers)
    children: list[subprocess.Popen[bytes]] = []
    ahead: deque[Future[bytes]] = deque()
    try:
        for start in range(0, len(commits), size):
            ahead.append(
                pool.submit(_run_child, pickle.dumps((view, lens, commits[start : start + size])), children)
            )
            if len(ahead) > workers + 1:
                yield from pickle.loads(ahead.popleft().result())
        while ahead:
            yield from pickle.loads(ahead.popleft().result())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.kill()


def _run_child(job: bytes, children: "list[subprocess.Popen[bytes]]") -> bytes:
    pipe = subprocess.PIPE
    # -P: the current directory may be an untrusted repository, and must not be searched for modules.
    child = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=pipe, stdout=pipe, stderr=pipe)
    children.append(child)
    out, err = child.communicate(job)
    if child.returncode:
        last = err.decode(errors="replace").strip().rpartition("\n")[2]
        raise JitError(
            last or f"a mining process ended with status {child.returncode}; run the command again"
        )
    return out


def _serve() -> None:
    gc.disable()
    view, lens, commits = pickle.load(sys.stdin.buffer)
    try:
        digests = list(Digester(lens).commits(view, commits))
    except JitError as error:
        sys.exit(str(error))
    pickle.dump(digests, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()
    os._exit(0)  # Freeing millions of objects one by one takes longer than it took to pickle them.


if __name__ == "__main__":
    _serve()
