"""What `gate` does, and a way to it past Typer, whose import takes longer than a warm gate."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from jitpredict.cli.plain import split_options
from jitpredict.errors import JitError
from jitpredict.gate.ranges import Span, find_span
from jitpredict.gate.services import on_github
from jitpredict.git.remote import open_repository
from jitpredict.git.repository import Repository
from jitpredict.in_thread import start_in_thread
from jitpredict.output.console import Console
from jitpredict.output.gate import FORMATS
from jitpredict.project import Project


def plain_options(args: list[str]) -> dict[str, str] | None:
    split = split_options(args, ("--fail-on", "--model", "--format"))
    if split is None or len(split[1]) > 1:
        return None
    options = split[0] | ({"revisions": split[1][0]} if split[1] else {})
    return options if options.get("fail_on", "high") in ("high", "buggy", "never") else None


def run_gate(
    location: str,
    revisions: str | None = None,
    fail_on: str | None = None,
    model: str | None = None,
    format: str | None = None,
) -> int:
    """Writes the report, and returns the exit code."""
    format = format or ("github" if on_github(os.environ) else "text")
    if format not in FORMATS:
        raise JitError(f"{format!r} is not a format; use one of: {', '.join(FORMATS)}")
    repository = open_repository(location)
    found = start_in_thread(lambda: _find_change(repository, revisions))
    from jitpredict.gate.judge import judge
    from jitpredict.mining.open_history import with_history
    from jitpredict.scoring.model.file import find_model

    span, project = found()
    with _from_base(span) if model is None and project.settings.model else nullcontext():
        chosen = find_model(project, model)
    level = fail_on or project.settings.fail_on
    judgement = with_history(project, lambda history: judge(history, chosen, span, level), Console())
    import_module(f"jitpredict.output.gate.{format}").write(judgement, sys.stdout)
    return int(judgement.outcome == "failed")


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
