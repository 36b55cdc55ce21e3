"""What `train` does, for each kind of source."""

import os
from typing import Any, NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.remote import open_repository
from jitpredict.learning.cluster import back_end
from jitpredict.mining.dataset import load_dataset
from jitpredict.mining.history import History, with_history
from jitpredict.mining.walk import Selection
from jitpredict.model.file import save_model, shipped_model
from jitpredict.output.console import Console
from jitpredict.output.training import summary
from jitpredict.project import Project
from jitpredict.training.destination import live_model_path
from jitpredict.training.local import Options
from jitpredict.training.repository import Trained, train_history, train_samples
from jitpredict.training.samples import Samples

_LATER = "later commits that it never saw"


class Request(NamedTuple):
    location: str
    selection: Selection
    ends_early: bool
    data: str | None
    label: str | None
    repositories: list[str]
    repository_list: str | None
    model: str | None


def run_train(request: Request, scheduler: str | None, **choices: Any) -> str:
    options = Options(progress=Console(), **choices)
    many = bool(request.repositories or request.repository_list)
    if request.model is None and (request.ends_early or request.data or many):
        raise JitError(
            "--rev, --until, --data and --repo need --model PATH, so that the live model is not replaced"
        )
    if request.data and (many or request.selection != Selection()):
        raise JitError("--data takes the place of a repository; leave out the options that choose commits")
    if many and options.kamei:
        raise JitError("--features kamei learns from one repository; leave it out, or leave out --repo")
    if request.model and os.path.isdir(request.model):
        raise JitError(f"{request.model} is a directory; give --model the name of a file")
    with back_end(scheduler) as jobs:
        options = options._replace(jobs=jobs or options.jobs)
        if many:
            trained, unseen, path = (
                _corpus(request, options),
                "commits of repositories left out",
                request.model,
            )
        elif request.data:
            trained, unseen, path = *_table(request.data, request.label, options), request.model
        else:
            project = Project(open_repository(request.location))
            path = request.model or live_model_path(project)
            trained, unseen = _repository(project, request.selection, options), _LATER
    assert path
    save_model(trained.model, path)
    if request.model is None:
        shown = min(path, os.path.relpath(path), key=len)
        return summary(
            trained, unseen, shown, "Next: `jitpredict install` scores each commit as you make it."
        )
    usable = trained.model.origin != "table"
    return summary(trained, unseen, path, "Next: pass it to `score` or `gate` with --model." * usable)


def _repository(project: Project, selection: Selection, options: Options) -> Trained:
    def job(history: History) -> Trained:
        return train_history(
            history, load_dataset(history, selection, options.jobs), shipped_model(), options
        )

    return with_history(project, job, options.progress)


def _table(path: str, label: str | None, options: Options) -> tuple[Trained, str]:
    from jitpredict.tables import read_table
    from jitpredict.training.table import train_table

    table = read_table(path, label)
    for line in table.describe().splitlines():
        options.progress.notice(line)
    if table.native and table.dates is not None:
        return train_samples(Samples.of_table(table), shipped_model(), options), _LATER
    return train_table(table, options), "rows that it never saw"


def _corpus(request: Request, options: Options) -> Trained:
    from jitpredict.training.corpus import train_corpus

    locations = list(request.repositories)
    if request.repository_list:
        with open(request.repository_list, encoding="utf-8-sig", errors="replace") as listing:
            locations += [line for line in map(str.strip, listing) if line and not line.startswith("#")]
    # A worker has a directory of its own.
    absolute = [os.path.realpath(place) if os.path.isdir(place) else place for place in locations]
    return train_corpus(list(dict.fromkeys(absolute)), request.selection, shipped_model(), options)
