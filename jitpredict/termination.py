"""Ending on a signal as tidily as on Ctrl-C: with temporary files deleted and child processes stopped."""

import signal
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
