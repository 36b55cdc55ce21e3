import sys
from typing import Annotated

from jitpredict.cli import options
from jitpredict.cli.options import Option
from jitpredict.errors import JitError
from jitpredict.filesystem import replacing
from jitpredict.output.console import Console, notice


def report(
    location: str,
    out: Annotated[str, Option("The HTML file to write; - for stdout.", "FILE")],
    rev: options.Rev = None,
    model: Annotated[
        str | None, Option("The model that scores recent commits. The backtest fits its own.", "PATH")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
) -> None:
    """Write a page on what the gate would have caught.

    Example: jitpredict report --out risk.html
    """
    from jitpredict.report.page import gather, render
    from jitpredict.training.local import Options

    def page() -> bytes:
        training = Options(seed=seed, jobs=jobs, progress=Console())
        try:
            return render(gather(location, rev or "HEAD", model, training)).encode()
        except OSError as error:  # Or it would pass for a failure to write the page.
            raise JitError(str(error)) from None

    if out == "-":
        sys.stdout.buffer.write(page())
        return
    # The file is opened first, so that a bad path fails before the long part.
    with replacing(out or ".") as draft, open(draft, "wb") as file:
        file.write(page())
    notice(f"wrote {out}")
