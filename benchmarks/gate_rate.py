"""How many pull requests `gate --fail-on high` fails, and how many buggy ones it catches.

python -m benchmarks.gate_rate REPO... [--shipped-only]

Judges the last 40% of the pull requests merged on the first-parent line at least a year before HEAD, so that
later fixes have had time to blame them. The trained model sees only what landed before the first of them.
Each baseline fails as many pull requests as the gate does: those that add the most lines, or lines of code.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from jitpredict.gate.judge import judge
from jitpredict.gate.ranges import Span, find_span
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.mining.open_history import open_history
from jitpredict.project import Project
from jitpredict.scoring.model.file import load_model, shipped_model
from jitpredict.scoring.model.model import Model

YEAR = 365 * 86_400
LATER = 0.4
PULL_REQUEST = re.compile(r"^Merge (pull request|PR) #\d+|\(#\d+\)$")


def later_pull_requests(repository: Repository) -> list[Span]:
    log = repository.run("log", "--first-parent", "--reverse", "--format=%ct%x09%P%x09%s")
    commits = [line.split("\t", 2) for line in log.split("\n")]
    ranges = [
        parents.replace(" ", "..")
        for time, parents, subject in commits
        if parents.count(" ") == 1
        and PULL_REQUEST.search(subject)
        and int(time) <= int(commits[-1][0]) - YEAR
    ]
    return [find_span(repository, text, {}) for text in ranges[round(len(ranges) * (1 - LATER)) :]]


def judge_all(history: History, model: Model, spans: list[Span], buggy: set[str]) -> pd.DataFrame:
    """One row for each pull request."""
    judgements = (judge(history, model, span, "high") for span in spans)
    return pd.DataFrame(
        {
            "failed": judgement.outcome == "failed",
            "commits": len(judgement.commits),
            "buggy": sum(verdict.commit in buggy for verdict in judgement.commits),
            "la": judgement.change.metrics["la"],
            "code_la": judgement.change.metrics["code_la"],
        }
        for judgement in judgements
        if judgement.change
    )


def summarise(requests: pd.DataFrame) -> dict[str, dict[str, float]]:
    count = int(requests.failed.sum())
    rules = {
        "gate": requests[requests.failed],
        "lines added": requests.nlargest(count, "la"),
        "code lines added": requests.nlargest(count, "code_la"),
    }
    return {
        name: {
            "PRs failed": len(failed) / len(requests),
            "failed that are buggy": (failed.buggy > 0).mean(),
            "buggy PRs caught": (failed.buggy > 0).sum() / max(1, (requests.buggy > 0).sum()),
            "buggy commits caught": failed.buggy.sum() / max(1, requests.buggy.sum()),
        }
        for name, failed in rules.items()
    }


def trained_model(path: str, cut: str) -> Model:
    with TemporaryDirectory() as directory:
        file = str(Path(directory, "model.json"))
        command = [sys.executable, "-m", "jitpredict", "-C", path, "train", "--rev", cut, "--model", file]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return load_model(file)


def report(path: str, shipped_only: bool) -> None:
    repository = Repository(path)
    spans = later_pull_requests(repository)
    if not spans:
        sys.exit(f"{path} has no pull-request merges that are a year old")
    models = {"shipped": shipped_model()}
    if not shipped_only:
        models["trained"] = trained_model(path, spans[0].target)
    with open_history(Project(repository)) as history:
        buggy = {
            example.node.hash for example in load_dataset(history, Selection()).examples if example.label
        }
        for name, model in models.items():
            requests = judge_all(history, model, spans, buggy)
            print(
                f"\n{Path(path).name}, {name} model: {len(requests)} pull requests,"
                f" {(requests.buggy > 0).sum()} buggy;"
                f" {requests.commits.sum()} commits, {requests.buggy.sum()} buggy"
            )
            print(pd.DataFrame(summarise(requests)).T.to_string(float_format="{:.1%}".format))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", metavar="REPO")
    parser.add_argument("--shipped-only", action="store_true", help="do not train a model")
    args = parser.parse_args()
    for path in args.repositories:
        report(path, args.shipped_only)


if __name__ == "__main__":
    main()
