"""Sending joblib's tasks to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from jitpredict.errors import JitError


@contextmanager
def back_end(scheduler: str | None) -> Iterator[int | None]:
    """Yields the `n_jobs` that uses the whole cluster, or None if there is no scheduler."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise JitError(
            "--scheduler needs Dask; install jitpredict with its extra, as `jitpredict[dask]`"
        ) from None
    with Client(scheduler, timeout=10), parallel_config(backend="dask"):
        yield -1
