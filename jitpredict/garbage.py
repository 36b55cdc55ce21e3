"""How often Python looks for cycles of garbage. Reading code makes millions of objects, and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process of our own. A short command then never collects, and a long one's memory stays level."""
    gc.set_threshold(500_000, 2, 2)


@contextmanager
def no_collection() -> Iterator[None]:
    """For work that makes no cycles, in a process that may be the caller's."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
