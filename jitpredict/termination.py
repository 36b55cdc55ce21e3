"""Ending work early and tidily: on a signal, or when it has used up its processor time."""

import faulthandler
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """A signal that would end the process at once first unwinds the block, and then ends it all the same."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not received:  # A second signal must not cut the cleaning short.
            received.append(number)
            raise KeyboardInterrupt

    taken = []
    try:
        with suppress(ValueError):  # Only the main thread can handle signals.
            for number in _ENDING:
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, unwind)
                    taken.append(number)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


class OutOfProcessorTime(BaseException):
    """Not an `Exception`, so that no library swallows it."""


def _stop(number: int, frame: object) -> None:
    raise OutOfProcessorTime


@contextmanager
def processor_limit(seconds: float) -> Iterator[None]:
    """Interrupts the block, even within a regular expression. For the main thread only.

    Windows has no such timer. There the process ends instead, so it must be a worker.
    """
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(10 * seconds, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
    else:
        outer = signal.signal(signal.SIGPROF, _stop)
        outer_timer = signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, *outer_timer)
            signal.signal(signal.SIGPROF, signal.SIG_IGN if outer is None else outer)
