"""Product metrics for many files: from the cache, or else from lizard on every core."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from jitpredict.files.cache import files_cache
from jitpredict.files.product import Product, Source, measure_batch
from jitpredict.history.history import History
from jitpredict.parallel.workers import Workers, cores

_BATCH = 25


def _key(source: Source) -> str:
    return ".".join(source)


@contextmanager
def measuring(
    history: History, sources: Iterable[Source], jobs: int | None
) -> Iterator[Callable[[], dict[Source, Product]]]:
    """Yields a function that waits for the metrics of the files that can be read."""
    cache = files_cache(history.project.repository.state_dir)
    wanted = sorted(set(sources))
    known = cache.read(map(_key, wanted))
    products = {source: Product(*known[_key(source)]) for source in wanted if _key(source) in known}
    new = [source for source in wanted if source not in products]
    batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
    with closing(Workers(jobs or cores())) as workers:
        replies = [workers.submit(measure_batch, history.view, batch) for batch in batches]

        def wait() -> dict[Source, Product]:
            for done, (batch, reply) in enumerate(zip(batches, replies, strict=True)):
                measured = {s: product for s, product in zip(batch, reply(), strict=True) if product}
                cache.write({_key(source): tuple(product) for source, product in measured.items()})
                products.update(measured)
                history.progress.step("Measuring files", done * _BATCH + len(batch), len(new))
            return products

        yield wait
