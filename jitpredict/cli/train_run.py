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
from jitpredict.training.corpus import train_corpus
from jitpredict.training.destination import live_model_path, prepare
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
    _check(request, options)
    locations = _locations(request)
    project = None if locations or request.data is not None else Project(open_repository(request.location))
    path = live_model_path(project) if project and request.model is None else request.model or ""
    prepare(path)
    with back_end(scheduler, options.jobs):
        if project:
            trained, unseen = _repository(project, request.selection, options), _LATER
        elif request.data is not None:
            trained, unseen = _table(request.data, request.label, options)
        else:
            trained = train_corpus(locations, request.selection, shipped_model(), options)
            unseen = "commits of repositories left out"
    save_model(trained.model, path)
    if request.model is None:
        shown = min(path, os.path.relpath(path), key=len)
        return summary(
            trained, unseen, shown, "Next: `jitpredict install` scores each commit as you make it."
        )
    usable = trained.model.origin != "table"
    return summary(trained, unseen, path, "Next: pass it to `score` or `gate` with --model." * usable)


def _check(request: Request, options: Options) -> None:
    many = bool(request.repositories) or request.repository_list is not None
    table = request.data is not None
    if request.model is None and (request.ends_early or table or many):
        raise JitError(
            "--rev, --until, --data and --repo need --model PATH, so that the live model is not replaced"
        )
    if table and (many or request.selection != Selection()):
        raise JitError("--data takes the place of a repository; leave out the options that choose commits")
    if request.label is not None and not table:
        raise JitError("--label names a column of a table; add --data TABLE, or leave it out")
    if many and options.kamei:
        raise JitError("--features kamei learns from one repository; leave it out, or leave out --repo")
    inputs = {os.path.realpath(path) for path in (request.data, request.repository_list) if path}
    if request.model and os.path.realpath(request.model) in inputs:
        raise JitError(f"the model would overwrite {request.model}; give --model another path")


def _locations(request: Request) -> list[str]:
    """Each repository that --repo and --repos name, once."""
    places = list(request.repositories)
    if (path := request.repository_list) is not None:
        try:
            with open(path, encoding="utf-8-sig") as listing:
                places += [line for line in map(str.strip, listing) if line and not line.startswith("#")]
        except UnicodeDecodeError:
            raise JitError(f"{path} is not UTF-8 text; save it as UTF-8, one repository a line") from None
        except OSError as error:
            raise JitError(f"cannot read {path} ({error.strerror}); give --repos a text file") from None
        if not places:
            raise JitError(f"{path} lists no repository; write one path or URL a line")
    # A worker has a directory and a home of its own.
    expanded = map(os.path.expanduser, places)
    return list(dict.fromkeys(os.path.realpath(p) if os.path.isdir(p) else p for p in expanded))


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
    if samples := Samples.of_table(table):
        return train_samples(samples, shipped_model(), options), _LATER
    return train_table(table, options), "rows that it never saw"
