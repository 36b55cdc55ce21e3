"""The production files of a commit, and their metrics as of then."""

from functools import cache

from jitpredict.files.product import Product, Source
from jitpredict.git.patches import TEXT, Patch, decode_path
from jitpredict.history.history import History
from jitpredict.history.lineage import decay
from jitpredict.history.store.records import Node
from jitpredict.source.kinds import PRODUCTION

SIZE, PAST_FIXES = "lines of code", "past fixes"
PRODUCT_METRICS = (SIZE, "complexity", "total complexity", "functions", "longest function", "most parameters")
HISTORY_METRICS = ("changes", PAST_FIXES, "authors", "lines added", "recent changes", "recent fixes")
METRICS = (*PRODUCT_METRICS, *HISTORY_METRICS, "fixes in the last period")


@cache
def _lizard_extensions() -> frozenset[str]:
    from lizard_languages import languages

    return frozenset(extension.lower() for reader in languages() for extension in reader.ext)


def production_files(history: History, node: Node) -> dict[str, Source]:
    kind = history.reader.kind
    files = {}
    for entry in history.view.run("ls-tree", "-r", "-z", node.hash).split(b"\0"):
        details, _, name = entry.partition(b"\t")
        path = decode_path(name)
        if not details.startswith(b"100"):  # A link or a submodule.
            continue
        blob = details.split()[2].decode()
        if kind(path, Patch(path, path, blob, "", TEXT, b"")) == PRODUCTION:
            extension = path.removesuffix(".in").rpartition(".")[2].lower()
            files[path] = Source(blob, extension * (extension in _lizard_extensions()))
    return files


def product_metrics(product: Product) -> tuple[float, ...]:
    return product[:-2]


def history_metrics(history: History, node: Node, now: int, path: str, blob: str) -> tuple[float, ...]:
    past = history.miner.revision(path, blob, node.ancestry, text=False).lineage
    fade = decay(now - past.time)
    recent = round(past.heat * fade, 3), round(past.fix_heat * fade, 3)
    return past.changes, past.fixes, past.authors.bit_count(), past.code_added, *recent
