import os
from typing import Annotated, Literal

from jitpredict.cli import options
from jitpredict.cli.options import Option
from jitpredict.errors import JitError
from jitpredict.filesystem import shortest_name
from jitpredict.output.console import Console


def train(
    location: str,
    rev: options.Rev = None,
    after: options.After = None,
    since: options.Since = None,
    until: options.Until = None,
    data: Annotated[str | None, Option("Learn from a table, not a repository.", "TABLE")] = None,
    label: options.Label = None,
    repo: Annotated[
        list[str] | None, Option("Make one model of many repositories: a path or URL; repeatable.", "REPO")
    ] = None,
    repos: Annotated[str | None, Option("A file that lists such repositories, one a line.", "FILE")] = None,
    model: Annotated[str | None, Option("Save here, and keep the model that hooks use.", "PATH")] = None,
    features: Annotated[
        Literal["all", "kamei"], Option("kamei uses only the 14 classic change metrics.")
    ] = "all",
    harmonies: Annotated[int, Option("How many model settings to try.", "N", min=1)] = 12,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Train a model on this repository's history.

    Example: jitpredict train --rev v2.0 --model old.json
    """
    from jitpredict.history.selection import Selection
    from jitpredict.scoring.model.file import save_model, trained_model_path
    from jitpredict.training.destination import live_model_path, prepare, would_unlearn
    from jitpredict.training.local import Options
    from jitpredict.training.run import TrainingRun, kept_summary, summary

    selection = Selection.parse(rev, after, since, until)
    if model is None and any(each is not None for each in (rev, until, data, repo or None, repos)):
        raise JitError(
            "--rev, --until, --data and --repo need --model PATH, so that the model which hooks use is kept"
        )
    if model and os.path.realpath(model) in {os.path.realpath(path) for path in (data, repos) if path}:
        raise JitError(f"the model would overwrite {model}; give --model another path")
    choices = Options(features == "kamei", seed, jobs, harmonies, Console())
    training = TrainingRun(location, selection, choices, data, label, repo or [], repos)
    project = training.project
    path = live_model_path(project) if project and model is None else model or ""
    prepare(path)
    trained, unseen = training.run(scheduler)
    in_use = trained_model_path(project) if project and not project.settings.model else None
    kept = model or in_use or path
    if would_unlearn(trained.model, kept):
        print(kept_summary(trained, model or shortest_name(kept)))
        return
    save_model(trained.model, path)
    if model is None:
        path, next_step = shortest_name(path), "Next: `jitpredict install` scores each commit as you make it."
    elif trained.model.origin == "table":
        next_step = ""
    else:
        next_step = "Next: pass it to `score` or `gate` with --model."
    print(summary(trained, unseen, path, next_step))
