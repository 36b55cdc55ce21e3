import sys
from typing import Annotated

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.output.console import Console
from jitpredict.output.safe import json_line


def szz(
    location: str,
    revisions: Annotated[list[str] | None, argument("Default: every fix up to HEAD.", "REV|A..B")] = None,
    references: Annotated[bool, Option("Trust a message that names the commit at fault.")] = True,
    format: options.Format = "text",
) -> None:
    """Trace a fix to the commit that caused the bug.

    A commit that you name counts as a fix, whatever its message says.

    Example: jitpredict szz HEAD~3
    """
    from jitpredict.history.opening import with_history
    from jitpredict.labels.szz import as_data, find_causes, render
    from jitpredict.project import open_project

    findings = with_history(
        open_project(location), lambda h: find_causes(h, revisions or [], references), Console()
    )
    if format == "json":
        sys.stdout.write(json_line({"fixes": [as_data(finding) for finding in findings]}))
    else:
        sys.stdout.write("\n".join(map(render, findings)))
