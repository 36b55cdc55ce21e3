"""Choosing where the estimators' parallel work runs: on local processes or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from joblib import parallel_config

from jitpredict.errors import JitError
from jitpredict.parallel.joblib_backend import Pool, Processes
from jitpredict.parallel.workers import cores


@contextmanager
def back_end(scheduler: str | None, jobs: int | None = None) -> Iterator[None]:
    """Within this, joblib uses the cluster at that address, or else up to `jobs` processes."""
    if scheduler is None:
        pool: Pool = Processes(jobs or cores())
    else:
        try:
            from jitpredict.parallel.dask_pool import DaskPool
        except ImportError:
            raise JitError(
                "--scheduler needs Dask; install jitpredict with its extra, as `jitpredict[dask]`"
            ) from None
        pool = DaskPool(scheduler)
    # The pool closes first, which ends whatever the threads wait for.
    with pool.waiters, closing(pool), parallel_config(backend=pool):
        yield
