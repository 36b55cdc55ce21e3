"""`train` from start to end on a repository, a table or many repositories, and what it then says."""

import os

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.labels.quality import Quality
from jitpredict.learning.cluster import back_end
from jitpredict.output.safe import plain
from jitpredict.progress import Progress
from jitpredict.project import Project, open_project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.tables import Source, Table, read_table
from jitpredict.training.corpus import train_corpus
from jitpredict.training.local import Options, Search
from jitpredict.training.repository import TOP_SHARE, HoldoutResult, Trained, train_history, train_samples
from jitpredict.training.samples import Samples
from jitpredict.training.table import train_table
from jitpredict.wording import counted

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


def quality_lines(quality: Quality) -> list[str]:
    commits = max(1, quality.commits)
    lines = [
        f"Found {counted(quality.commits, 'commit')},"
        f" {counted(quality.fixes, 'fix')} ({quality.fixes / commits:.0%})"
        f" and {counted(quality.buggy, 'buggy commit')} ({quality.buggy / commits:.0%})."
    ]
    if quality.days_to_fix is not None:
        lines.append(
            f"Median days from a bug to its fix: {quality.days_to_fix:,.0f}."
            f" Fixes that blame no commit: {quality.blameless / max(1, quality.fixes):.0%}."
        )
    return [*lines, *filter(None, [quality.advice()])]


def _search_lines(search: Search, share: float) -> list[str]:
    best, tried = search.best, counted(len(search.fitness), "setting")
    kept = f"up to {best['max_leaf_nodes']} leaves, {counted(best['max_features'], 'feature')} a split"
    return [
        f"Harmony search tried {tried} for the bagged trees,"
        f" with a balance of {min(search.fitness):.2f} to {max(search.fitness):.2f}.",
        f"It kept the best ({kept}). These trees give {share:.0%} of the score.",
    ]


def _trial_lines(trial: HoldoutResult, unseen: str) -> list[str]:
    width = max(len(standing.name) for standing in trial.standings)
    return [
        f"Tested on {trial.commits:,} {unseen}, {trial.buggy:,} of them buggy.",
        f"Share of those bugs in the riskiest {TOP_SHARE:.0%}, ranked by:",
        *(f"  {s.name:{width}}  {s.caught:4.0%}   (AUC {s.auc:.2f})" for s in trial.standings),
    ]


def summary(trained: Trained, unseen: str, path: str, next_step: str) -> str:
    """`unseen` says what the trial's rows were."""
    lines = [*(quality_lines(trained.quality) if trained.quality else []), *trained.notes]
    if trained.search:
        lines += _search_lines(trained.search, trained.share)
    if trained.trial:
        lines += _trial_lines(trained.trial, unseen)
    if trained.model.hotspots:
        lines.append(f"Fault-prone files: {len(trained.model.hotspots):,}; `jitpredict files` lists them.")
    return "\n".join([*lines, f"Saved the model to {plain(path)}.", *filter(None, [next_step])])


def kept_summary(trained: Trained, path: str) -> str:
    kept = (
        f"Kept the trained model in {plain(path)}, because the chosen commits have too few labels"
        " to learn from. To replace it, train on more commits or delete it."
    )
    return "\n".join([*(quality_lines(trained.quality) if trained.quality else []), kept])
