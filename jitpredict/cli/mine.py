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
    import gc
    import sys

    from jitpredict.files import replacing
    from jitpredict.mining.dataset import load_dataset
    from jitpredict.output.console import notice
    from jitpredict.output.rows import write_csv

    gc.disable()  # All that is made lives until the command ends.
    selection = common.selection(rev, after, since, until)
    dataset = common.on_history(
        common.open_project(ctx), lambda history: load_dataset(history, selection, jobs)
    )
    if out == "-":
        write_csv(dataset.examples, sys.stdout)
        return
    with replacing(out) as draft, open(draft, "w", encoding="utf-8", newline="") as file:
        write_csv(dataset.examples, file)
    buggy = sum(example.label is not None for example in dataset.examples)
    notice(f"wrote {len(dataset.examples):,} commits, {buggy:,} of them buggy, to {out}")
