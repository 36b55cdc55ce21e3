"""The bounds on a hook's work."""

import _thread
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jitpredict.errors import TimeUp
from jitpredict.git.patches import OVERSIZED, Patch
from jitpredict.in_thread import start_in_thread
from jitpredict.source.kinds import PRODUCTION, FileKinds

MAX_SECONDS, MAX_CPU_SECONDS = 10, 3
"""The clock has more room, so that a busy machine still gives verdicts."""
MAX_CHANGE_BYTES = 2 << 20
"""Of one change's hunks."""
_TICK = 0.05


class OutOfTime(TimeUp):
    def __init__(self) -> None:
        super().__init__("this takes too long for a hook, so its risk is unknown; run `jitpredict score`")


@contextmanager
def time_limit(seconds: float = MAX_SECONDS, cpu_seconds: float = MAX_CPU_SECONDS) -> Iterator[None]:
    """Raises OutOfTime inside the block. Limits nest."""
    end, cpu_end = time.monotonic() + seconds, time.process_time() + cpu_seconds

    def check(number: int, frame: object) -> None:
        nonlocal end, cpu_end
        if time.monotonic() > end or time.process_time() > cpu_end:
            end, cpu_end = time.monotonic() + 1, time.process_time() + 1  # Leave time to clean up.
            raise OutOfTime

    with (_ticks_from_timer if hasattr(signal, "setitimer") else _ticks_from_thread)(check):
        yield


@contextmanager
def _ticks_from_thread(check: Callable[[int, object], None]) -> Iterator[None]:
    """For Windows, which has no timer and never sends SIGTERM itself. A tick waits for a read to return."""
    running = _thread.allocate_lock()

    def tick() -> None:
        while not running.acquire(timeout=_TICK):
            _thread.interrupt_main(signal.SIGTERM)

    running.acquire()
    outer = signal.signal(signal.SIGTERM, check)
    wait = start_in_thread(tick)
    try:
        yield
    finally:
        running.release()
        wait()
        signal.signal(signal.SIGTERM, outer)


@contextmanager
def _ticks_from_timer(check: Callable[[int, object], None]) -> Iterator[None]:
    if sys.platform == "win32":
        raise AssertionError
    outer = signal.signal(signal.SIGALRM, check)
    outer_timer = signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *outer_timer)
        signal.signal(signal.SIGALRM, outer if callable(outer) else signal.SIG_IGN)


def within_size(patches: list[Patch], kinds: FileKinds) -> list[Patch]:
    """Files past the limit are marked as unread, which the scorer never calls clean if they hold code."""
    if sum(len(patch.hunks) for patch in patches) <= MAX_CHANGE_BYTES:
        return patches
    room, read = MAX_CHANGE_BYTES, set()
    for patch in sorted(patches, key=lambda patch: (kinds.kind(patch.path) != PRODUCTION, len(patch.hunks))):
        if len(patch.hunks) <= room:
            room -= len(patch.hunks)
            read.add(patch.path)
    return [patch if patch.path in read else patch._replace(form=OVERSIZED, hunks=b"") for patch in patches]
