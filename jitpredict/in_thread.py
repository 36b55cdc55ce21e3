"""Waiting for git or SQLite while Python does something else, such as importing."""

import _thread  # `threading` and `concurrent.futures` are slow imports for a hook.
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def start_in_thread(job: Callable[[], Result]) -> Callable[[], Result]:
    """Starts the job; returns a function that waits for its result. The process does not wait for it."""
    results: list[Result] = []
    errors: list[BaseException] = []
    running = _thread.allocate_lock()

    def work() -> None:
        try:
            results.append(job())
        except BaseException as error:
            errors.append(error)
        finally:
            running.release()

    def wait() -> Result:
        with running:
            if errors:
                raise errors[0]
            return results[0]

    running.acquire()
    _thread.start_new_thread(work, ())
    return wait
