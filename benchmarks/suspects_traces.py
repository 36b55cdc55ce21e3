"""How well `suspects` finds a named cause from the stack trace in its fix's message.

python -m benchmarks.suspects_traces TRACES.jsonl

Each line has `repository`, the path of a clone, and `fix`, `cause` and `trace`.
"""

import argparse
import json
from pathlib import Path

from jitpredict.history.opening import open_history
from jitpredict.project import open_project
from jitpredict.suspects.search import find_suspects

_RANGE = 300


def ranks(repository: str, fix: str, cause: str, trace: str) -> list[int] | None:
    """The cause's rank without a clue and with the trace. None if it is older than the range."""
    with open_history(open_project(repository)) as history:
        before = history.view.run("rev-list", "--topo-order", f"-{_RANGE + 1}", f"{fix}^").decode().split()
        if cause not in before[:-1]:
            return None
        found = (
            find_suspects(history, f"{before[-1]}..{fix}^", "", [], clue, False) for clue in (None, trace)
        )
        return [[each.commit for each in ranking.suspects].index(cause) + 1 for ranking in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path)
    rows = []
    for case in map(json.loads, parser.parse_args().traces.read_text().splitlines()):
        if row := ranks(case["repository"], case["fix"], case["cause"], case["trace"]):
            print(case["repository"], case["fix"][:10], *row, flush=True)
            rows.append(row)
    for column, name in enumerate(("no clue", "the trace")):
        first, five = (sum(row[column] <= most for row in rows) for most in (1, 5))
        print(f"{name}: of {len(rows)}, first {first}, in the top five {five}")


if __name__ == "__main__":
    main()
