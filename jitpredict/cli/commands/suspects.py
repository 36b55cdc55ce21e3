import sys
from typing import Annotated

from jitpredict.cli import options
from jitpredict.cli.options import Option, argument
from jitpredict.errors import JitError
from jitpredict.output.console import Console
from jitpredict.output.safe import json_line


def suspects(
    location: str,
    revisions: Annotated[
        str | None, argument("Default: from the last tag, or the range of a bisect.", "GOOD..BAD")
    ] = None,
    symptom: Annotated[str | None, Option("What goes wrong, in a sentence.", "TEXT")] = None,
    at: Annotated[
        list[str] | None, Option("Where it goes wrong, numbered as at BAD; repeatable.", "PATH:LINE")
    ] = None,
    trace: Annotated[str | None, Option("A file with a stack trace, or - for stdin.", "FILE")] = None,
    next: Annotated[bool, Option("During a git bisect, print only the commit to test next.")] = False,
    run: Annotated[
        str | None, Option("Bisect with this shell command, and print the culprit.", "COMMAND")
    ] = None,
    format: options.Format = "text",
) -> None:
    """Find the commit that probably caused a failure.

    Example: jitpredict suspects v1.2..HEAD --symptom "redirects lose the query" --at router.py:65
    """
    from jitpredict.history.opening import with_history
    from jitpredict.project import open_project
    from jitpredict.suspects.search import find_suspects
    from jitpredict.suspects.text import as_data, render, render_culprit

    text = None if trace is None else _read(trace)
    ranking = with_history(
        open_project(location),
        lambda h: find_suspects(h, revisions, symptom or "", at or [], text, next, run),
        Console(),
    )
    if format == "json":
        sys.stdout.write(json_line(as_data(ranking)))
    elif ranking.culprit:
        sys.stdout.write(render_culprit(ranking))
    else:
        sys.stdout.write(f"{ranking.next}\n" if next else render(ranking))


def _read(path: str) -> str:
    """Only so much that a trace which is too long still shows as such."""
    from jitpredict.git.blobs import without_utf16
    from jitpredict.suspects.traces import MAX_CHARACTERS

    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as file:
            content = file.read(4 * (MAX_CHARACTERS + 2))
    except OSError as error:
        raise JitError(
            f"cannot read the trace {path!r} ({error.strerror}); name a file, or - for stdin"
        ) from None
    return without_utf16(content).decode("utf-8-sig", errors="replace")
