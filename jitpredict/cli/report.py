from typing import Annotated

import typer

from jitpredict.cli import common
from jitpredict.errors import JitError


def report(
    ctx: typer.Context,
    out: Annotated[str, typer.Option(metavar="FILE", help="The HTML file to write; - for stdout.")],
    rev: common.Rev = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The model that scores recent commits. The backtest fits its own."),
    ] = None,
    seed: common.Seed = 0,
    jobs: common.Jobs = None,
) -> None:
    """Write one offline page that shows what the gate would have caught here.

    Example: jitpredict report --out risk.html
    """
    import sys

    from jitpredict.filesystem import replacing
    from jitpredict.output.console import Console, notice
    from jitpredict.output.report.gather import gather
    from jitpredict.output.report.page import render
    from jitpredict.training.local import Options

    def page() -> bytes:
        options = Options(seed=seed, jobs=jobs, progress=Console())
        try:
            return render(gather(ctx.obj, rev or "HEAD", model, options)).encode()
        except OSError as error:  # Or it would pass for a failure to write the page.
            raise JitError(str(error)) from None

    if out == "-":
        sys.stdout.buffer.write(page())
        return
    # The file is opened first, so that a bad path fails before the long part.
    with replacing(out or ".") as draft, open(draft, "wb") as file:
        file.write(page())
    notice(f"wrote {out}")
