"""Letting git work while Python imports, which is most of what a hook costs."""

import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def ahead(job: Callable[[], Result]) -> Callable[[], Result]:
    """Starts the job; returns a function that waits for its result. `concurrent.futures` imports slowly."""
    results: list[Result] = []
    errors: list[Exception] = []

    def work() -> None:
        try:
            results.append(job())
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()

    def wait() -> Result:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    return wait
