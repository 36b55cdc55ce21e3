"""What `train` does around training: it guards the destination, saves the model and sums up."""

import os
from typing import Any

from jitpredict.errors import JitError
from jitpredict.filesystem import shortest_name
from jitpredict.output.console import Console
from jitpredict.output.training import kept_summary, summary
from jitpredict.scoring.model.file import save_model, trained_model_path
from jitpredict.training.destination import live_model_path, prepare, would_unlearn
from jitpredict.training.local import Options
from jitpredict.training.request import Job, Request


def run_train(
    request: Request, model: str | None, ends_early: bool, scheduler: str | None, **choices: Any
) -> str:
    _check_destination(request, model, ends_early)
    job = Job(request, Options(progress=Console(), **choices))
    path = live_model_path(job.project) if job.project and model is None else model or ""
    prepare(path)
    trained, unseen = job.run(scheduler)
    in_use = trained_model_path(job.project) if job.project and not job.project.settings.model else None
    kept = model or in_use or path
    if would_unlearn(trained.model, kept):
        return kept_summary(trained, model or shortest_name(kept))
    save_model(trained.model, path)
    if model is None:
        return summary(
            trained,
            unseen,
            shortest_name(path),
            "Next: `jitpredict install` scores each commit as you make it.",
        )
    usable = trained.model.origin != "table"
    return summary(trained, unseen, path, "Next: pass it to `score` or `gate` with --model." * usable)


def _check_destination(request: Request, model: str | None, ends_early: bool) -> None:
    elsewhere = request.repositories or request.repository_list is not None or request.data is not None
    if model is None and (ends_early or elsewhere):
        raise JitError(
            "--rev, --until, --data and --repo need --model PATH, so that the live model is not replaced"
        )
    inputs = {os.path.realpath(path) for path in (request.data, request.repository_list) if path}
    if model and os.path.realpath(model) in inputs:
        raise JitError(f"the model would overwrite {model}; give --model another path")
