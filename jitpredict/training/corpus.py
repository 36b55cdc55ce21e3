"""`train` on many repositories: each is mined as one task, on whatever joblib back end is active."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from jitpredict.errors import JitError, describe_failure
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.parallel.joblib_backend import Expendable
from jitpredict.progress import Progress
from jitpredict.project import open_project
from jitpredict.training.bands import probabilities
from jitpredict.training.local import Options
from jitpredict.training.pooled import fit_pooled
from jitpredict.training.repository import HoldoutResult, Trained, later_result, mean_result
from jitpredict.training.samples import Samples

_LEFT_OUT_EVERY = 4
_UNTESTED = "Not tested: that takes four or more unrelated repositories, each with buggy commits."


class Mined(NamedTuple):
    samples: Samples
    notices: list[str]


class _Recorder(Progress):
    """A worker has nobody to tell."""

    def __init__(self) -> None:
        self.notices: list[str] = []

    def notice(self, text: str) -> None:
        self.notices.append(text)


def mine_repository(location: str, selection: Selection) -> Mined | str:
    """A broken repository gives the cause, so that the others can finish."""
    recorder = _Recorder()

    def job(history: History) -> Mined:
        dataset = load_dataset(history, selection.as_it_stood(history.project.repository), jobs=1)
        return Mined(Samples.of(dataset), recorder.notices)

    os.environ.setdefault("GIT_TERMINAL_PROMPT", "0")  # Nobody would answer a worker's question.
    try:
        return with_history(open_project(location), job, recorder)
    except Exception as error:
        return describe_failure(error)


def train_corpus(locations: Sequence[str], selection: Selection, options: Options) -> Trained:
    tasks = (delayed(Expendable(mine_repository))(location, selection) for location in locations)
    results = Parallel(n_jobs=options.jobs or -1, batch_size=1, return_as="generator")(tasks)
    mined = []
    for done, (location, result) in enumerate(zip(locations, results, strict=True), 1):
        options.progress.step("Mining repositories", done, len(locations))
        if isinstance(result, str):
            options.progress.notice(f"left out {location}: {result}")
        else:
            mined.append(result)
            for text in result.notices:
                options.progress.notice(f"{location}: {text}")
    if not mined:
        raise JitError("none of the repositories could be mined; see the causes above")
    # The order in which they were named is no part of the model.
    mined.sort(key=lambda each: (each.samples.roots, len(each.samples)))
    histories = [each.samples for each in mined]
    model = fit_pooled(histories, options.seed)
    buggy = sum(int(samples.labels.sum()) for samples in histories)
    note = f"Mined {len(mined)} of {len(locations)} repositories: {model.commits:,} commits, {buggy:,} buggy."
    if named := sum(int(samples.named.sum()) for samples in histories):
        note += f" Later messages name {named:,} as at fault."
    trial = _left_out_result(histories, options.seed)
    return Trained(model, trial, notes=(note,) if trial else (note, _UNTESTED))


def _left_out_result(histories: list[Samples], seed: int) -> HoldoutResult | None:
    """Every fourth repository, judged by a model of those that are not its forks or clones."""
    tested = histories[_LEFT_OUT_EVERY - 1 :: _LEFT_OUT_EVERY]
    roots = {root for samples in tested for root in samples.roots}
    others = [samples for samples in histories if roots.isdisjoint(samples.roots)]
    if not tested or not others:
        return None
    try:
        model = fit_pooled(others, seed)
    except JitError:  # The others are too few.
        return None
    trials = (
        later_result(each, np.arange(each.mature), probabilities(model, each.features[: each.mature]))
        for each in tested
    )
    results = [each for each in trials if each]
    return mean_result(results) if results else None
