"""The production files of a commit, and their metrics as of then: lizard's, and those of their past."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from jitpredict.files.product import FileVersion, Product, measure_batch
from jitpredict.files.results import files_cache
from jitpredict.git.blobs import tree_blobs
from jitpredict.git.patches import TEXT, Patch
from jitpredict.history.history import History
from jitpredict.history.lineage import decay
from jitpredict.history.store.records import Node
from jitpredict.parallel.workers import Workers, cores
from jitpredict.source.kinds import PRODUCTION

SIZE, PAST_FIXES = "lines of code", "past fixes"
PRODUCT_METRICS = (SIZE, "complexity", "total complexity", "functions", "longest function", "most parameters")
HISTORY_METRICS = ("changes", PAST_FIXES, "authors", "lines added", "recent changes", "recent fixes")
METRICS = (*PRODUCT_METRICS, *HISTORY_METRICS, "fixes in the last period")
_BATCH = 25


def production_files(history: History, node: Node) -> dict[str, FileVersion]:
    kind = history.reader.kind
    files = {}
    for path, blob in tree_blobs(history.view, node.hash, links=False).items():
        if kind(path, Patch(path, path, blob, "", TEXT, b"")) == PRODUCTION:
            extension = path.removesuffix(".in").rpartition(".")[2].lower()
            files[path] = FileVersion(blob, extension if extension.isalnum() else "")
    return files


def product_metrics(product: Product) -> tuple[float, ...]:
    return product[:-2]


def history_metrics(history: History, node: Node, now: int, path: str, blob: str) -> tuple[float, ...]:
    past = history.past(path, blob, node)
    fade = decay(now - past.time)
    recent = round(past.heat * fade, 3), round(past.fix_heat * fade, 3)
    return past.changes, past.fixes, past.authors.bit_count(), past.code_added, *recent


def _key(source: FileVersion) -> str:
    return ".".join(source)


@contextmanager
def measuring(
    history: History, sources: Iterable[FileVersion], jobs: int | None
) -> Iterator[Callable[[], dict[FileVersion, Product]]]:
    """Yields a function that waits for the metrics of the files that can be read."""
    cache = files_cache(history.project.repository.state_dir)
    wanted = sorted(set(sources))
    known = cache.read(map(_key, wanted))
    products = {source: Product(*known[_key(source)]) for source in wanted if _key(source) in known}
    new = [source for source in wanted if source not in products]
    batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
    with closing(Workers(jobs or cores())) as workers:
        replies = [workers.submit(measure_batch, history.view, batch) for batch in batches]

        def wait() -> dict[FileVersion, Product]:
            for done, (batch, reply) in enumerate(zip(batches, replies, strict=True)):
                measured = {s: product for s, product in zip(batch, reply(), strict=True) if product}
                cache.write({_key(source): tuple(product) for source, product in measured.items()})
                products.update(measured)
                history.progress.step("Measuring files", done * _BATCH + len(batch), len(new))
            return products

        yield wait
