"""Progress and notices on stderr."""

import os
import sys
import time
from typing import TextIO

from jitpredict.output.safe import plain, without_credentials
from jitpredict.progress import Progress

_BAR = 24


def notice(text: str) -> None:
    sys.stderr.write(f"jitpredict: {plain(without_credentials(text))}\n")


class Console(Progress):
    """A bar on a terminal; in a log, a line now and then. A job that ends at once shows nothing."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._next = time.monotonic() + (0.3 if self._terminal else 2)
        self._drawn = False

    def step(self, task: str, done: int, total: int) -> None:
        if done >= total:
            self._erase()
        elif time.monotonic() >= self._next:
            self._next = time.monotonic() + (0.1 if self._terminal else 10)
            count = f"{done:,} of {total:,}"
            bar = ("#" * (_BAR * done // total)).ljust(_BAR, ".")
            sys.stderr.write(
                f"\r{task} [{bar}] {count}".ljust(70) if self._terminal else f"{task}: {count}\n"
            )
            sys.stderr.flush()
            self._drawn = self._terminal

    def notice(self, text: str) -> None:
        self._erase()
        notice(text)

    def _erase(self) -> None:
        if self._drawn:
            sys.stderr.write("\r".ljust(79) + "\r")
            self._drawn = False


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
