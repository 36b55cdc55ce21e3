"""The fault-prone files of a repository."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

import numpy as np

from jitpredict.errors import JitError
from jitpredict.files import fitting, snapshots
from jitpredict.files.periods import FEWEST_FIXES, FixesByFile, Timeline
from jitpredict.files.product import FileVersion, Product
from jitpredict.files.results import Period, Survey
from jitpredict.garbage import no_collection
from jitpredict.history.history import History
from jitpredict.labels.dataset import Dataset
from jitpredict.labels.quality import MORE_FIXES

_FEWEST_FILES, _FEWEST_OF_A_KIND = 5, 3


class Sample(NamedTuple):
    """A snapshot's files."""

    paths: list[str]
    metrics: list[tuple[float, ...]]
    faulty: list[bool]
    """Empty for the head, which nothing follows."""
    fixes: list[set[int]]
    """The rows that each following fix changed: none, if its files came later."""


def survey_files(
    history: History,
    dataset: Dataset,
    seed: int = 0,
    jobs: int | None = None,
    classifier: str = "default",
    snapshot: str | datetime | None = None,
    trial: bool = True,
) -> Survey:
    """Uses nothing after `dataset.head`. `snapshot` is the full hash or the date to start learning at.

    `trial`: also test a model on the last period.
    """
    timeline = Timeline(history, dataset)
    today = snapshots.production_files(history, dataset.head)
    if len(today) < _FEWEST_FILES:
        raise JitError(
            f"ranking files needs {_FEWEST_FILES} production files, and this repository has {len(today)};"
            " if some were missed, add them with the setting include"
        )
    if len(timeline.fixes) < FEWEST_FIXES:
        remedy = "run `git fetch --unshallow`" if history.project.repository.boundary else MORE_FIXES
        raise JitError(
            f"ranking files needs {FEWEST_FIXES} fixes to learn from, and this history has"
            f" {len(timeline.fixes)}; {remedy}"
        )
    # Shorter periods give more snapshots, and leave more files without a fix.
    usual = (timeline.default_bounds(len(today), shorter) for shorter in (1, 2, 4))
    for bounds in usual if snapshot is None else [timeline.bounds_from(snapshot)]:
        if len(bounds) < 3:
            raise JitError(
                "most fixes landed in one merge, which leaves no later period to test on;"
                " use --rev on the branch where they were made"
            )
        trees = [*(snapshots.production_files(history, timeline.nodes[p]) for p in bounds[:-1]), today]
        samples, periods, notes = _samples(history, timeline, bounds, trees, jobs)
        earlier = [faulty for sample in samples[:-2] for faulty in sample.faulty]
        if min(sum(earlier), len(earlier) - sum(earlier)) >= _FEWEST_OF_A_KIND and samples[-1].paths:
            for note in notes:
                history.progress.notice(note)
            return _judge(samples, classifier, seed, trial)._replace(periods=periods, notes=notes)
    raise JitError(
        f"learning needs {_FEWEST_OF_A_KIND} files that were fixed and {_FEWEST_OF_A_KIND} that were not,"
        f" but {sum(earlier)} of {len(earlier)} were; try another --snapshot, or wait for more history"
    )


def _samples(
    history: History,
    timeline: Timeline,
    bounds: list[int],
    trees: list[dict[str, FileVersion]],
    jobs: int | None,
) -> tuple[list[Sample], list[Period], list[str]]:
    spans = timeline.spans(bounds)
    sources = (source for tree in trees for source in tree.values())
    # All that needs no product metrics is done while the workers run lizard.
    with snapshots.measuring(history, sources, jobs) as measured, no_collection():
        trace = FixesByFile(history.view, history.reader.kinds, timeline, spans)
        pasts = [
            {
                path: snapshots.history_metrics(history, timeline.nodes[at], timeline.clock[at], path, blob)
                for path, (blob, _) in tree.items()
            }
            for at, tree in zip(bounds, trees, strict=True)
        ]
        products = measured()
    kinds = history.reader.kinds
    samples, periods = [], []
    for (before, at), end, tree, past in zip(spans, [*bounds[1:], None], trees, pasts, strict=True):
        paths = [
            path
            for path, source in tree.items()
            if source in products and (not products[source].generated or kinds.overrules_banner(path))
        ]
        metrics = [
            (*snapshots.product_metrics(products[tree[path]]), *past[path], fixes)
            for path, fixes in zip(paths, trace.counts(at, paths, before, at), strict=True)
        ]
        faulty = [] if end is None else [fixes > 0 for fixes in trace.counts(at, paths, at, end)]
        samples.append(Sample(paths, metrics, faulty, [] if end is None else trace.rows(at, paths, end)))
        if end is not None:
            dates = timeline.clock[at], timeline.clock[end]
            fixes = len(trace.fixes(at, end))
            periods.append(Period(timeline.nodes[at].hash, *dates, fixes, len(paths), sum(faulty)))
    return samples, periods, _notes(trees, products)


def _notes(trees: list[dict[str, FileVersion]], products: dict[FileVersion, Product]) -> list[str]:
    troubled: dict[str, set[str]] = defaultdict(set)
    for tree in trees:
        for path, source in tree.items():
            if source not in products:
                troubled["left out files that are binary, missing or oversized"].add(path)
            elif problem := products[source].problem:
                troubled[f"used only the lines and history of files {problem}"].add(path)
    return [f"{what}: {len(paths):,}, such as {min(paths)}" for what, paths in sorted(troubled.items())]


def _judge(samples: list[Sample], classifier: str, seed: int, trial: bool) -> Survey:
    """The trial's model learns nothing from the last period. Today's learns from that too."""
    *labelled, today = samples
    metrics = np.array([row for sample in labelled for row in sample.metrics], dtype=float)
    faulty = np.array([label for sample in labelled for label in sample.faulty])
    cut = len(faulty) - len(labelled[-1].faulty)
    later = None
    if trial and len(set(faulty[cut:])) == 2:
        model = fitting.fitted(classifier, seed, metrics[:cut], faulty[:cut], snapshots=True)
        columns = dict(zip(snapshots.METRICS, metrics[cut:].T, strict=True))
        baselines = {"size alone": columns[snapshots.SIZE], "past fixes alone": columns[snapshots.PAST_FIXES]}
        tried = fitting.shortlist(fitting.verdicts(model, metrics[cut:]), columns[snapshots.SIZE])
        later = fitting.holdout_result(classifier, tried, faulty[cut:], baselines, labelled[-1].fixes)
    model = fitting.fitted(classifier, seed, metrics, faulty, snapshots=True)
    thresholds = fitting.Thresholds(snapshots.METRICS, metrics, faulty, model)
    current = np.array(today.metrics, dtype=float)
    listed = fitting.shortlist(
        fitting.verdicts(model, current), current[:, snapshots.METRICS.index(snapshots.SIZE)]
    )
    files = thresholds.fault_prone(today.paths, current, listed)
    return Survey(files, len(current), classifier, thresholds.by_name(), later, [], [])
