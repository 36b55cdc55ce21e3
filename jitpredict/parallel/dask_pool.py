"""A Dask cluster as the `Pool` behind joblib. Each task carries its data, so any worker can run it again."""

import asyncio
import logging
import pickle
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any
from uuid import uuid4

import sklearn
from distributed import Client, KilledWorker
from distributed.client import ClosedClientError

from jitpredict import __version__
from jitpredict.errors import JitError
from jitpredict.parallel.event_loop import EventLoop
from jitpredict.parallel.joblib_backend import Pool
from jitpredict.parallel.workers import WorkerLost

CONNECT_SECONDS, WORKER_SECONDS = 5, 120
_POLL_SECONDS = 1
_RELEASES = f"jitpredict {__version__} and scikit-learn {sklearn.__version__}"
_INSTALL = f"install {_RELEASES} on the scheduler and on every worker"


class DaskPool(Pool):
    """Dask's client runs asynchronously: its blocking calls hang if another thread closes it meanwhile."""

    def __init__(self, address: str) -> None:
        super().__init__()
        # Dask logs a traceback for each fault, which here ends in one line or is mended.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            log.handlers, log.propagate = [logging.NullHandler()], False
        warnings.filterwarnings("ignore", module="distributed")
        self._address, self._last_try, self._loop = address, threading.Lock(), EventLoop()
        try:
            self._loop.call(self._connect)
        except Exception as error:  # What a wrong address raises depends on the transport.
            self._loop.close()
            raise JitError(
                f"cannot reach a Dask scheduler at {address} ({error});"
                " check that it runs, and give its address as tcp://HOST:PORT"
            ) from None

    async def _connect(self) -> None:
        if not self._address.strip():  # Dask would start a cluster of its own.
            raise ValueError("the address is empty")
        self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False, asynchronous=True)
        try:
            await self._client
            await self._count_threads()
        except Exception:
            await self._disconnect()
            raise

    async def _count_threads(self) -> None:
        threads = await asyncio.wait_for(self._client.nthreads(), WORKER_SECONDS)
        self._threads: int = sum(threads.values())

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
        result, error = self._loop.call(self._outcome, pickle.dumps(task))
        if error:
            raise error
        return result

    async def _outcome(self, task: bytes) -> Any:
        try:
            key = f"jitpredict-{uuid4().hex}"
            return await self._result(self._client.submit(_run_pickled, _RELEASES, task, key=key))
        except KilledWorker:
            raise WorkerLost("its worker died at every try; check the workers' memory and logs") from None
        except (CancelledError, ClosedClientError, OSError):
            raise JitError(
                f"lost the Dask scheduler at {self._address}; start it, and run the command again"
            ) from None
        except (ImportError, RuntimeError) as failure:
            cause = " ".join(str(failure).split())[:200]
            raise JitError(f"the Dask cluster cannot run a task ({cause}); {_INSTALL}") from None

    async def _result(self, future: Any) -> Any:
        """The scheduler itself would wait for a worker for ever."""
        result, deserted = asyncio.ensure_future(future.result()), 0
        while True:
            await asyncio.wait([result], timeout=_POLL_SECONDS)
            if result.done():
                return result.result()
            if self._client.status != "running":
                raise CancelledError
            await self._count_threads()
            deserted = 0 if self._threads else deserted + _POLL_SECONDS
            if deserted >= WORKER_SECONDS:
                raise JitError(
                    f"the Dask scheduler has had no worker for {WORKER_SECONDS} s;"
                    f" start some with `dask worker {self._address}`"
                )

    async def _disconnect(self) -> None:
        with suppress(OSError):  # The scheduler may be gone.
            await self._client.close(timeout=CONNECT_SECONDS)

    def close(self) -> None:
        try:
            self._loop.call(self._disconnect)
        finally:
            self._loop.close()


def _run_pickled(releases: str, task: bytes) -> tuple[Any, Exception | None]:
    """The task's own error is returned, so that it is not taken for the cluster's."""
    if releases != _RELEASES:
        raise RuntimeError(f"a worker has {_RELEASES}")
    try:
        return pickle.loads(task)(), None
    except Exception as error:
        return None, JitError(str(error)) if isinstance(error, JitError) else error
