"""The gate from start to end: find the change, read the base's settings and model, and judge."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from jitpredict.errors import JitError
from jitpredict.gate.ranges import Span, find_span
from jitpredict.git.remote import open_repository
from jitpredict.git.repository import Repository
from jitpredict.in_thread import start_in_thread
from jitpredict.progress import Progress
from jitpredict.project import Project

if TYPE_CHECKING:
    from jitpredict.gate.judgement import Judgement


def run_gate(
    location: str, revisions: str | None, fail_on: str | None, model: str | None, progress: Progress
) -> "Judgement":
    repository = open_repository(location)
    found = start_in_thread(lambda: _find_change(repository, revisions))
    from jitpredict.gate.judge import judge
    from jitpredict.history.opening import with_history
    from jitpredict.scoring.model.file import find_model

    span, project = found()
    with _from_base(span) if model is None and project.settings.model else nullcontext():
        chosen = find_model(project, model)
    level = fail_on or project.settings.fail_on
    return with_history(project, lambda history: judge(history, chosen, span, level), progress)


def _find_change(repository: Repository, revisions: str | None) -> tuple[Span, Project]:
    span = find_span(repository, revisions, os.environ)
    with _from_base(span):
        project = Project(repository, base=span.rules)
    return span, project.with_mining_rules()


@contextmanager
def _from_base(span: Span) -> Iterator[None]:
    try:
        yield
    except JitError as error:
        raise JitError(
            f"in the base ({span.rules[:10]}), {error} (the gate never uses a change's own settings:"
            " push the repair to the target branch, or merge it without this check)"
        ) from None
