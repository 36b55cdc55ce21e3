"""The hazards and verdicts of stored commits, kept beside the store so that a long range is read once."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from jitpredict.change.change import Unscored
from jitpredict.fingerprint import code_fingerprint
from jitpredict.hazards.hazard import Hazard
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.store.files import RESULTS
from jitpredict.project import MAX_EXPORT_BYTES
from jitpredict.scoring.verdict import Line, Verdict

FEWEST = 100
"""Fewer commits than this are simply read."""

Plain = tuple[Any, ...]


@contextmanager
def kept_results(
    history: History, kind: str, hashes: list[str], *inputs: object
) -> Iterator[tuple[dict[str, Plain], dict[str, Plain]]]:
    """Yields the results that are known, by commit, and a dictionary for new ones to keep.

    `inputs`: all that they depend on besides the project. A commit has one result of each kind at a time.
    """
    project = history.project
    # A later fetch could change what a clone without some files gives.
    if len(hashes) < FEWEST or history.missing_blobs() or project.repository.is_blobless():
        yield {}, {}
        return
    from hashlib import sha256  # Too slow imports for a few commits.

    from jitpredict.history.cache import Cache

    listed = project.settings.fix_commits and project.read(project.settings.fix_commits, MAX_EXPORT_BYTES)
    code = code_fingerprint(project.repository.state_dir)
    basis = (code, os.path.basename(history.path), project.settings, listed, inputs)
    cache = Cache(os.path.join(project.repository.state_dir, RESULTS), sha256(ascii(basis).encode()).digest())
    known = cache.read(f"{name} {kind}" for name in hashes)
    new: dict[str, Plain] = {}
    try:
        yield {key.partition(" ")[0]: value for key, value in known.items()}, new
    finally:
        if new:
            cache.write({f"{name} {kind}": value for name, value in new.items()})


def plain_rows(rows: Iterable[Plain]) -> Plain:
    return tuple(map(tuple, rows))


def plain_verdict(verdict: Verdict) -> Plain:
    rows: dict[str, Any] = {n: plain_rows(getattr(verdict, n)) for n in ("lines", "unscored", "hazards")}
    rows["metrics"] = tuple(verdict.metrics.values())
    return tuple(verdict._replace(**rows))


def restored_verdict(plain: Plain) -> Verdict:
    verdict = Verdict._make(plain)
    return verdict._replace(
        metrics=dict(zip(NAMES, plain[Verdict._fields.index("metrics")], strict=True)),
        lines=list(map(Line._make, verdict.lines)),
        unscored=list(map(Unscored._make, verdict.unscored)),
        hazards=list(map(Hazard._make, verdict.hazards)),
    )
