import os
import sys
from typing import Annotated, Literal

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.output.console import Console


def gate(
    location: str,
    revisions: Annotated[
        str | None,
        argument(
            "Default: the pull request or push on GitHub and GitLab; elsewhere, what this branch adds.",
            "BASE..HEAD",
        ),
    ] = None,
    fail_on: Annotated[
        Literal["high", "buggy", "never"] | None,
        Option("The risk that fails the change. Default: the `fail-on` setting, else high."),
    ] = None,
    path: options.Paths = None,
    model: options.ModelPath = None,
    format: Annotated[
        Literal["github", "gitlab", "json", "line", "markdown", "sarif", "text"] | None,
        Option("How to print the result. Default: github on GitHub Actions, else text."),
    ] = None,
    comment: Annotated[
        bool, Option("On GitHub Actions, keep the summary in one comment on the pull request.")
    ] = False,
) -> int:
    """Pass or fail a pull request in CI.

    Example: jitpredict gate origin/main..HEAD
    """
    from jitpredict.gate.formats import FORMATS
    from jitpredict.gate.run import run_gate
    from jitpredict.ranges.ci_events import on_github

    format = format or ("github" if on_github(os.environ) else "text")
    writes_markdown = comment or format in ("github", "markdown")
    judgement = run_gate(location, revisions, fail_on, model, Console(), path or (), writes_markdown)
    FORMATS[format](judgement, sys.stdout)
    if comment:
        from jitpredict.gate.pull_request_comment import keep_comment

        sys.stdout.flush()
        keep_comment(judgement, os.environ, Console())
    return int(judgement.outcome == "failed")
