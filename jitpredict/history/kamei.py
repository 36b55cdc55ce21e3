"""The change metrics of Kamei et al. (TSE 2013), over all files of a commit."""

from collections.abc import Sequence
from math import log2

from jitpredict.change.change import FileChange
from jitpredict.history.lineage import Lineage

DAY = 86_400


def subsystem(path: str) -> str:
    top, slash, _ = path.partition("/")
    return top if slash else ""


def diff_metrics(files: Sequence[FileChange]) -> dict[str, float]:
    counts = [file.patch.counts() for file in files]
    added, deleted = [a for a, _ in counts], [d for _, d in counts]
    total = sum(added) + sum(deleted)
    shares = [(a + d) / total for a, d in zip(added, deleted, strict=True) if a + d]
    return {
        "ns": len({subsystem(file.patch.path) for file in files}),
        "nd": len({file.patch.path.rpartition("/")[0] for file in files}),
        "nf": len(files),
        "entropy": abs(sum(share * log2(share) for share in shares)),
        "la": sum(added),
        "ld": sum(deleted),
    }


def history_metrics(before: Sequence[Lineage], now: int) -> dict[str, float]:
    authors = lines = age = 0
    last = set()
    for file in before:
        lines += len(file.owners or ())
        if file.changes:
            authors |= file.authors
            age += max(0, now - file.time)
            last.add(file.last)
    count = len(before) or 1
    return {"lt": lines / count, "ndev": authors.bit_count(), "age": age / count / DAY, "nuc": len(last)}
