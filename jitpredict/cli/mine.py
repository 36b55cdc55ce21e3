from typing import Annotated

import typer

from jitpredict.cli import common


def mine(
    ctx: typer.Context,
    out: Annotated[str, typer.Option(metavar="FILE", help="The CSV file to write; - for stdout.")],
    rev: common.Rev = None,
    after: common.After = None,
    since: common.Since = None,
    until: common.Until = None,
    jobs: common.Jobs = None,
) -> None:
    """Write each commit's metrics and label as CSV.

    Example: jitpredict mine --since 2020-01-01 --out commits.csv
    """
    from jitpredict.cli.mine_run import run_mine

    run_mine(ctx.obj, out, rev, after, since, until, jobs)
