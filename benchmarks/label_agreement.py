"""How well the labels that `jitpredict mine` writes agree with the validated ones of JIT-Defects4J.

python -m benchmarks.label_agreement DATA/jit-defects4j-validation.csv CLONES
"""

import re
from datetime import UTC, datetime

import pandas as pd

from benchmarks.labelling import opened, parser, scores
from jitpredict.git.log import read_log
from jitpredict.history.blamed_lines import Suspect
from jitpredict.history.history import History
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import Dataset, load_dataset

TUNING = (
    "ant-ivy",
    "commons-codec",
    "commons-configuration",
    "commons-io",
    "commons-net",
    "commons-vfs",
    "giraph",
)
KEYWORDS = re.compile(r"\b(fix(e[sd]|ing)?|bugs?|defects?|patch)\b", re.IGNORECASE)


def labels(history: History, dataset: Dataset) -> dict[str, set[str]]:
    """The commits that each rule calls buggy. Plain SZZ blames every owner of a deleted line of code."""
    messages = {commit.hash: commit.message or "" for commit in read_log(history.view, [dataset.head.hash])}
    by_keyword = [example.row for example in dataset.examples if KEYWORDS.search(messages[example.node.hash])]
    by_rules = [example.row for example in dataset.examples if example.row.fix]
    found = {"default": {example.node.hash for example in dataset.examples if example.label}}
    for name, rows in (("message rules, plain SZZ", by_rules), ("keywords, plain SZZ", by_keyword)):
        suspects = (Suspect(*suspect) for row in rows for suspect in row.suspects)
        found[name] = {history.numbered(suspect.number).hash for suspect in suspects if suspect.deleted}
    return found


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--until", type=int, metavar="YEAR", help="hide the fixes after this year")
    options = arguments.parse_args()
    selection = Selection(until=datetime(options.until + 1, 1, 1, tzinfo=UTC) if options.until else None)
    counts = []
    for name, commits in pd.read_csv(options.table).groupby("repository"):
        owner, project = str(name).split("/")
        if (project in TUNING) != options.tuning:
            continue
        with opened(options.clones / f"{owner}+{project}", options.stores) as history:
            found = labels(history, load_dataset(history, selection, jobs=1))
        for rule, buggy in found.items():
            given = commits.commit.isin(buggy)
            counts.append((rule, len(commits), commits.buggy[given].sum(), given.sum(), commits.buggy.sum()))
        print(f"{project:26}{scores(*counts[-len(found)][2:])}", flush=True)
    for rule, (size, right, given, true) in pd.DataFrame(counts).groupby(0).sum().iterrows():
        print(f"{rule:26}{scores(right, given, true)}  ({size:,} commits, {true} buggy)")


if __name__ == "__main__":
    main()
