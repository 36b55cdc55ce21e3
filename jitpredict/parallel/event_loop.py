"""An event loop on its own thread, which other threads can call into until it closes."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError
from typing import Any, TypeVar

_T = TypeVar("_T")


class EventLoop:
    def __init__(self) -> None:
        self._loop, self._closing, self._gate = asyncio.new_event_loop(), asyncio.Event(), threading.Lock()
        self._open = True
        # A fault that matters reaches a caller. The rest are those of tasks that were given up.
        self._loop.set_exception_handler(lambda _loop, _context: None)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # Cancels what is left at its end.
            runner.run(self._closing.wait())

    def call(self, function: Callable[..., Coroutine[Any, Any, _T]], *args: Any) -> _T:
        """Wait for the result. Raises `CancelledError` if the loop closes first."""
        with self._gate:
            if not self._open:
                raise CancelledError
            future = asyncio.run_coroutine_threadsafe(function(*args), self._loop)
        return future.result()

    def close(self) -> None:
        with self._gate:
            self._open = False
            self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
