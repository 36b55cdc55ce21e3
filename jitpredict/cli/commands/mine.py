import sys
from typing import Annotated

from jitpredict.cli import options
from jitpredict.cli.options import Option
from jitpredict.filesystem import replacing
from jitpredict.output.console import Console, notice
from jitpredict.wording import counted


def mine(
    location: str,
    out: Annotated[str, Option("The CSV file to write; - for stdout.", "FILE")],
    rev: options.Rev = None,
    after: options.After = None,
    since: options.Since = None,
    until: options.Until = None,
    jobs: options.Jobs = None,
) -> None:
    """Export each commit's metrics and label as CSV.

    Example: jitpredict mine --since 2020-01-01 --out commits.csv
    """
    from jitpredict.history.selection import Selection
    from jitpredict.labels.dataset import mine_dataset, write_csv

    examples = mine_dataset(location, Selection.parse(rev, after, since, until), jobs, Console()).examples
    if out == "-":
        write_csv(examples, sys.stdout)
        return
    with replacing(out) as draft, open(draft, "w", encoding="utf-8", newline="") as file:
        write_csv(examples, file)
    buggy = sum(example.label is not None for example in examples)
    notice(f"wrote {counted(len(examples), 'commit')}, {buggy:,} of them buggy, to {out}")
