"""Training on each kind of source: a repository, a table, or many repositories."""

import os

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.learning.cluster import back_end
from jitpredict.progress import Progress
from jitpredict.project import Project, open_project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.tables import Source, Table, read_table
from jitpredict.training.corpus import train_corpus
from jitpredict.training.local import Options
from jitpredict.training.repository import Trained, train_history, train_samples
from jitpredict.training.samples import Samples
from jitpredict.training.table import train_table

_LATER = "later commits that it never saw"


class TrainingRun:
    """Making one checks what is asked and opens the repository. Running it saves no model."""

    def __init__(
        self,
        location: str,
        selection: Selection,
        options: Options,
        data: Source | None,
        label: str | None,
        repositories: list[str],
        repository_list: str | None = None,
    ) -> None:
        many = bool(repositories) or repository_list is not None
        check_source(data, label, many or selection != Selection())
        if many and options.kamei:
            raise JitError("--features kamei learns from one repository; leave it out, or leave out --repo")
        self._selection, self._options, self._data, self._label = selection, options, data, label
        self._locations = _locations(repositories, repository_list)
        self.project = None if many or data is not None else open_project(location)

    def run(self, scheduler: str | None) -> tuple[Trained, str]:
        """Also says which rows the model was tested on."""
        with back_end(scheduler, self._options.jobs):
            if self.project:
                return _repository(self.project, self._selection, self._options), _LATER
            if self._data is not None:
                return _table(self._data, self._label, self._options)
            trained = train_corpus(self._locations, self._selection, self._options)
            return trained, "commits of repositories left out"


def check_source(data: Source | None, label: str | None, chooses_commits: bool) -> None:
    if data is not None and chooses_commits:
        raise JitError("--data takes the place of a repository; leave out the options that choose commits")
    if label is not None and data is None:
        raise JitError("--label names a column of a table; add --data TABLE, or leave it out")


def _locations(repositories: list[str], path: str | None) -> list[str]:
    """Each repository that --repo and --repos name, once."""
    places = list(repositories)
    if path is not None:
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


def open_table(data: Source, label: str | None, progress: Progress) -> Table:
    """Reads a table, and says how it was understood."""
    table = read_table(data, label)
    for line in table.describe().splitlines():
        progress.notice(line)
    return table


def _table(data: Source, label: str | None, options: Options) -> tuple[Trained, str]:
    table = open_table(data, label, options.progress)
    if samples := Samples.of_table(table):
        return train_samples(samples, shipped_model(), options), _LATER
    return train_table(table, options), "rows that it never saw"
