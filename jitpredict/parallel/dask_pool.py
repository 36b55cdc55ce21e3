"""A Dask cluster as the `Pool` behind joblib. Each task carries its data, so any worker can run it again."""

import logging
import pickle
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any
from uuid import uuid4

import sklearn
from distributed import Client, KilledWorker, wait
from distributed.client import ClosedClientError

from jitpredict import __version__
from jitpredict.errors import JitError
from jitpredict.parallel.joblib_backend import Pool
from jitpredict.parallel.workers import WorkerLost

CONNECT_SECONDS, WORKER_SECONDS = 5, 120
_POLL_SECONDS = 1
_RELEASES = f"jitpredict {__version__} and scikit-learn {sklearn.__version__}"
_INSTALL = f"install {_RELEASES} on the scheduler and on every worker"


class DaskPool(Pool):
    """Every call to Dask has a time limit, as it would wait for ever for a worker or a silent scheduler."""

    def __init__(self, address: str) -> None:
        super().__init__()
        # Dask logs a traceback for each fault, which here ends in one line or is mended.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            log.handlers, log.propagate = [logging.NullHandler()], False
        warnings.filterwarnings("ignore", module="distributed")
        self._address, self._last_try, self._closing = address, threading.Lock(), False
        try:
            if not address.strip():  # Dask would start a cluster of its own.
                raise ValueError("the address is empty")
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._threads = self._count_threads()
        except Exception as error:  # What a wrong address raises depends on the transport.
            raise JitError(
                f"cannot reach a Dask scheduler at {address} ({error});"
                " check that it runs, and give its address as tcp://HOST:PORT"
            ) from None

    def _count_threads(self) -> int:
        return sum(self._client.nthreads(callback_timeout=CONNECT_SECONDS).values())

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        """Never 1: even a cluster of one thread may be where the repositories are."""
        return max(2, self._threads)

    def run(self, task: Callable[[], Any]) -> Any:
        with suppress(WorkerLost):
            return self._run(task)
        # Dask blames a death on every task that the worker held, so the suspects go again one at a time.
        with self._last_try:
            return self._run(task)

    def _run(self, task: Callable[[], Any]) -> Any:
        result, error = self._outcome(pickle.dumps(task))
        if error:
            raise error
        return result

    def _outcome(self, task: bytes) -> Any:
        try:
            future = self._client.submit(_run_pickled, _RELEASES, task, key=f"jitpredict-{uuid4().hex}")
            return self._result(future)
        except KilledWorker:
            raise WorkerLost("its worker died at every try; check the workers' memory and logs") from None
        except (CancelledError, ClosedClientError, OSError):
            raise JitError(
                f"lost the Dask scheduler at {self._address}; start it, and run the command again"
            ) from None
        except (ImportError, RuntimeError) as failure:
            cause = " ".join(str(failure).split())[:200]
            raise JitError(f"the Dask cluster cannot run a task ({cause}); {_INSTALL}") from None

    def _result(self, future: Any) -> Any:
        last_worker = time.monotonic()
        while not self._closing and self._client.status == "running":
            with suppress(TimeoutError), self._client.as_current():
                wait(future, _POLL_SECONDS)
                return future.result(WORKER_SECONDS)
            try:
                threads = self._count_threads()
            except TimeoutError:  # A busy scheduler may answer the next time.
                threads = None
            if threads:
                last_worker = time.monotonic()
            elif time.monotonic() - last_worker >= WORKER_SECONDS:
                if threads is None:
                    break
                raise JitError(
                    f"the Dask scheduler has had no worker for {WORKER_SECONDS} s;"
                    f" start some with `dask worker {self._address}`"
                )
        raise CancelledError

    def close(self) -> None:
        self._closing = True
        self.waiters.shutdown()  # A call to Dask hangs if the client closes meanwhile.
        with suppress(OSError):  # The scheduler may be gone.
            self._client.close(timeout=CONNECT_SECONDS)


def _run_pickled(releases: str, task: bytes) -> tuple[Any, Exception | None]:
    """The task's own error is returned, so that it is not taken for the cluster's."""
    if releases != _RELEASES:
        raise RuntimeError(f"a worker has {_RELEASES}")
    try:
        return pickle.loads(task)(), None
    except Exception as error:
        return None, JitError(str(error)) if isinstance(error, JitError) else error
