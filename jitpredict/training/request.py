"""Training on each kind of source: a repository, a table, or many repositories."""

import os
from typing import TYPE_CHECKING, NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.remote import open_repository
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.learning.cluster import back_end
from jitpredict.mining.open_history import with_history
from jitpredict.project import Project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.training.corpus import train_corpus
from jitpredict.training.local import Options
from jitpredict.training.repository import Trained, train_history, train_samples
from jitpredict.training.samples import Samples

if TYPE_CHECKING:
    from jitpredict.tables import Source

_LATER = "later commits that it never saw"


class Request(NamedTuple):
    location: str
    selection: Selection
    data: "Source | None"
    label: str | None
    repositories: list[str]
    repository_list: str | None


class Job:
    """A request that has been checked, and whose repository is open. Running it saves no model."""

    def __init__(self, request: Request, options: Options) -> None:
        _check(request, options)
        self._request, self._options, self._locations = request, options, _locations(request)
        alone = not self._locations and request.data is None
        self.project = Project(open_repository(request.location)) if alone else None

    def run(self, scheduler: str | None) -> tuple[Trained, str]:
        """Also says what the trial's rows were."""
        request, options = self._request, self._options
        with back_end(scheduler, options.jobs):
            if self.project:
                return _repository(self.project, request.selection, options), _LATER
            if request.data is not None:
                return _table(request.data, request.label, options)
            trained = train_corpus(self._locations, request.selection, shipped_model(), options)
            return trained, "commits of repositories left out"


def _check(request: Request, options: Options) -> None:
    many = bool(request.repositories) or request.repository_list is not None
    check_source(request.data, request.label, many or request.selection != Selection())
    if many and options.kamei:
        raise JitError("--features kamei learns from one repository; leave it out, or leave out --repo")


def check_source(data: "Source | None", label: str | None, chooses_commits: bool) -> None:
    if data is not None and chooses_commits:
        raise JitError("--data takes the place of a repository; leave out the options that choose commits")
    if label is not None and data is None:
        raise JitError("--label names a column of a table; add --data TABLE, or leave it out")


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
    found: dict[str, str] = {}
    # A worker has a directory and a home of its own.
    for place in map(os.path.expanduser, places):
        found.setdefault(_identity(place), os.path.realpath(place) if os.path.isdir(place) else place)
    return list(found.values())


def _identity(place: str) -> str:
    """The same for every folder and work tree of a repository."""
    try:
        return os.path.realpath(Repository(place).common_dir)
    except JitError:  # A URL, or a fault that mining will report.
        return place


def _repository(project: Project, selection: Selection, options: Options) -> Trained:
    def job(history: History) -> Trained:
        dataset = load_dataset(history, selection.as_it_stood(project.repository), options.jobs)
        return train_history(history, dataset, shipped_model(), options)

    return with_history(project, job, options.progress)


def _table(data: "Source", label: str | None, options: Options) -> tuple[Trained, str]:
    from jitpredict.tables import read_table
    from jitpredict.training.table import train_table

    table = read_table(data, label)
    for line in table.describe().splitlines():
        options.progress.notice(line)
    if samples := Samples.of_table(table):
        return train_samples(samples, shipped_model(), options), _LATER
    return train_table(table, options), "rows that it never saw"
