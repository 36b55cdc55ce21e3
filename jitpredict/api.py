"""The commands as functions. They print nothing, and save no model unless asked.

Each imports the package that does its work when it is called, so that scoring a commit loads no other.
"""

import os
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING, Literal

from jitpredict.errors import JitError
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.progress import SILENT, Progress
from jitpredict.project import Project, open_project
from jitpredict.scoring.model import file as model_file
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.request import score_named
from jitpredict.scoring.verdict import Verdict

if TYPE_CHECKING:
    from pandas import DataFrame

    from jitpredict.files.past_fixes import FixedFile
    from jitpredict.labels.likeliest_cause import Finding
    from jitpredict.labels.pydriller_commits import DrilledCommit
    from jitpredict.review.run import Review
    from jitpredict.suspects.search import Ranking
    from jitpredict.training.repository import Trained

Path = str | os.PathLike[str]
Date = str | date | None


def mine(
    source: "Path | Iterable[DrilledCommit]" = ".",
    *,
    rev: str | None = None,
    after: str | None = None,
    since: Date = None,
    until: Date = None,
    jobs: int | None = None,
    progress: Progress = SILENT,
) -> "DataFrame":
    """Each commit's metrics and label, from a path, a URL or PyDriller's commits."""
    from jitpredict.frames import commit_frame
    from jitpredict.labels.dataset import mine_dataset
    from jitpredict.labels.pydriller_commits import chosen_examples, locate

    _check_numbers(jobs)
    selection = _selection(rev, after, since, until)
    if isinstance(source, str | os.PathLike):
        return commit_frame(mine_dataset(os.fspath(source), selection, jobs, progress).examples)
    if selection != Selection():
        raise JitError("PyDriller has chosen these commits; use its filters, not rev, after, since or until")
    repository, hashes = locate(source)
    if repository is None:
        return commit_frame([])
    return commit_frame(
        with_history(Project(repository), lambda h: chosen_examples(h, hashes, jobs), progress)
    )


def score(
    repo: Path = ".",
    revisions: str | Iterable[str] | None = None,
    *,
    staged: bool = False,
    worktree: bool = False,
    paths: Path | Iterable[Path] = (),
    model: Model | Path | None = None,
    progress: Progress = SILENT,
) -> list[Verdict]:
    """A verdict for each revision and each commit of an `A..B` range, then for the staged change if asked.

    `worktree` asks for all uncommitted work in place of the staged change.
    With none of these: the staged change if there is one, else HEAD or what it merged.
    `paths`, named from `repo`, keeps only what changes under them.
    """
    project = open_project(repo)
    chosen = _model(project, model)
    named = None if revisions is None else _listed(revisions)
    return score_named(project, chosen, named, staged, progress, worktree=worktree, paths=_paths(paths))


def review(
    repo: Path = ".",
    revisions: str | None = None,
    *,
    staged: bool = False,
    worktree: bool = False,
    paths: Path | Iterable[Path] = (),
    model: Model | Path | None = None,
    progress: Progress = SILENT,
) -> "Review":
    """What to read first in an `A..B` range, a commit, the staged change or all uncommitted work."""
    from jitpredict.review.run import run_review

    project = open_project(repo)
    return run_review(project, _model(project, model), revisions, staged, worktree, progress, _paths(paths))


def past_fixes(
    repo: Path, paths: Path | Iterable[Path], *, rev: str | None = None, progress: Progress = SILENT
) -> "list[FixedFile]":
    """The past fixes of each of these files, by function."""
    from jitpredict.files.past_fixes import find_past_fixes

    return find_past_fixes(open_project(repo), _paths(paths), rev, progress)


def szz(
    repo: Path = ".",
    revisions: str | Iterable[str] | None = None,
    *,
    references: bool = True,
    progress: Progress = SILENT,
) -> "list[Finding]":
    """What each fix blames. A named commit counts as a fix; by default, every fix up to HEAD."""
    from jitpredict.labels.szz import find_causes

    project, named = open_project(repo), [] if revisions is None else _listed(revisions)
    if revisions is not None and not named:
        return []
    return with_history(project, lambda history: find_causes(history, named, references), progress)


def suspects(
    repo: Path = ".",
    revisions: str | None = None,
    *,
    symptom: str = "",
    at: str | Iterable[str] = (),
    trace: str | None = None,
    next: bool = False,
    run: str | None = None,
    progress: Progress = SILENT,
) -> "Ranking":
    """The commits of a range, the likeliest cause of a failure first. `trace` is a stack trace's text."""
    from jitpredict.suspects.search import find_suspects

    places = _listed(at)
    return with_history(
        open_project(repo), lambda h: find_suspects(h, revisions, symptom, places, trace, next, run), progress
    )


def train(
    repo: Path | Iterable[Path] = ".",
    *,
    data: "Path | DataFrame | None" = None,
    label: str | None = None,
    rev: str | None = None,
    after: str | None = None,
    since: Date = None,
    until: Date = None,
    features: Literal["all", "kamei"] = "all",
    harmonies: int = 12,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> "Trained":
    """A model of a repository, of a list of them or of a table, and how it did on rows that it never saw."""
    from jitpredict.training.local import Options
    from jitpredict.training.run import TrainingRun

    _check_numbers(jobs, seed, harmonies)
    _check_choice("features", features, "all", "kamei")
    if isinstance(repo, str | os.PathLike):
        location, many = os.fspath(repo), []
    elif many := [os.fspath(each) for each in repo]:
        location = "."
    else:
        raise JitError("the list of repositories is empty; name at least one")
    options = Options(features == "kamei", seed, jobs, harmonies, progress)
    training = TrainingRun(location, _selection(rev, after, since, until), options, data, label, many)
    return training.run(scheduler)[0]


def evaluate(
    repo: Path = ".",
    *,
    data: "Path | DataFrame | None" = None,
    label: str | None = None,
    rev: str | None = None,
    classifiers: str | Iterable[str] = (),
    protocol: Literal["time", "paper", "nested"] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> "DataFrame":
    """A row of figures for each classifier; by default those that suit the data, with baselines."""
    from jitpredict.frames import evaluation_frame
    from jitpredict.learning.classifiers import Recipe
    from jitpredict.training import backtest_text as backtest
    from jitpredict.training import crossval_text as evaluation
    from jitpredict.training.backtest import Backtest
    from jitpredict.training.evaluate import load_source, run_evaluation
    from jitpredict.training.local import Options

    _check_numbers(jobs, seed)
    _check_choice("protocol", protocol, None, "time", "paper", "nested")
    options = Options(seed=seed, jobs=jobs, progress=progress)
    source = load_source(os.fspath(repo), rev, data, label, protocol, options)
    result = run_evaluation(source, _listed(classifiers), protocol, Recipe(seed), options, scheduler)
    return evaluation_frame(
        backtest.as_data(result, seed) if isinstance(result, Backtest) else evaluation.as_data(result)
    )


def predict(model: Model | Path, frame: "DataFrame") -> "DataFrame":
    """`probability`, `band` and `buggy` for each row. Columns are found by name, and others are ignored."""
    from jitpredict.frames import predict_frame

    return predict_frame(model if isinstance(model, Model) else load_model(model), frame)


def load_model(path: Path) -> Model:
    """The file is JSON: loading it runs no code."""
    return model_file.load_model(os.fspath(path))


def save_model(model: Model, path: Path) -> None:
    """As a file that `--model` takes."""
    model_file.save_model(model, os.fspath(path))


def _model(project: Project, model: Model | Path | None) -> Model:
    if isinstance(model, Model):
        return model_file.for_commits(model)
    return model_file.find_model(project, None if model is None else os.fspath(model))


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _paths(paths: Path | Iterable[Path]) -> list[str]:
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.fspath(path) for path in named]


def _selection(rev: str | None, after: str | None, since: Date, until: Date) -> Selection:
    first, last = (day.isoformat() if isinstance(day, date) else day for day in (since, until))
    return Selection.parse(rev, after, first, last)


def _check_numbers(jobs: int | None, seed: int = 0, harmonies: int = 1) -> None:
    if jobs is not None and jobs < 1:
        raise JitError(f"jobs is {jobs}; give 1 or more, or None for one process on each core")
    if not 0 <= seed < 2**32:
        raise JitError(f"seed is {seed}; give a number from 0 to {2**32 - 1}")
    if harmonies < 1:
        raise JitError(f"harmonies is {harmonies}; give 1 or more")


def _check_choice(name: str, value: str | None, *choices: str | None) -> None:
    if value not in choices:
        raise JitError(f"{name} is {value!r}; choose from {', '.join(map(repr, choices))}")
