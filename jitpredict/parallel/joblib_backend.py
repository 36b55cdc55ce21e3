"""Running joblib's tasks on local processes or a Dask cluster, so that a worker's death costs only its task.

joblib's own back ends do not allow that. Loky fails every task when one process dies, and imports modules
from the current directory, which may be an untrusted repository. The one for Dask leaves a task's data on a
single worker, and waits for ever for a task that the scheduler gave up on.
"""

from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from joblib import ParallelBackendBase

from jitpredict.errors import JitError
from jitpredict.parallel.workers import WorkerLost, Workers

_LOCAL_TRIES, _MOST_IN_FLIGHT = 3, 1024


class Expendable(NamedTuple):
    """A function that the job can do without. If it keeps killing its workers, its result says so."""

    function: Callable[..., Any]

    def __call__(self, *args: Any) -> Any:
        return self.function(*args)


class Pool(ParallelBackendBase):
    """A thread waits for each task. When `effective_n_jobs` is 1, joblib runs them in this process."""

    supports_retrieve_callback = True

    def __init__(self) -> None:
        super().__init__()
        self.waiters = ThreadPoolExecutor(_MOST_IN_FLIGHT)

    @abstractmethod
    def run(self, task: Callable[[], Any]) -> Any:
        """Wait for the task's result. Raises `WorkerLost` once trying again has not helped."""

    def submit(self, func: Any, callback: Any = None) -> Future[Any]:
        future = self.waiters.submit(self._run_batch, func)
        future.add_done_callback(callback)
        return future

    def _run_batch(self, batch: Any) -> Any:
        try:
            return self.run(batch)
        except WorkerLost as error:
            if all(isinstance(function, Expendable) for function, _, _ in batch.items):
                return [str(error)] * len(batch)
            raise JitError(f"a task failed: {error}") from None

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()


class Processes(Pool):
    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self._workers = count, Workers(count)

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        return 1 if n_jobs in (None, 1) else self._count

    def run(self, task: Callable[[], Any]) -> Any:
        for _ in range(_LOCAL_TRIES):
            with suppress(WorkerLost):
                return self._workers.submit(task)()
        raise WorkerLost("its process died at every try; check the memory, or lower --jobs")

    def close(self) -> None:
        self._workers.close()
