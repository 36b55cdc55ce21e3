"""How many recent commits are called buggy, and how many pull requests `gate --fail-on high` fails.

python -m benchmarks.gate_rate REPO... [--commits 300] [--requests 100] [--train] [--catches]

Commits are the newest that change code, hazards included. Pull requests are the newest merges and squashed
commits of the first-parent line, without those of bots; a project that has none gets its commits judged.
Each repository is mined in a clone of its own, so nothing is written to it.

--train uses a model that is trained on what landed before the first pull request.
--catches ends a year before HEAD, so that later fixes have had time to blame the pull requests, and compares
the gate with baselines that fail as many: those that add the most lines, or lines of code.
"""

import argparse
import subprocess
import sys
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from jitpredict.gate.run import judge
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.history.selection import Selection
from jitpredict.history.store.records import Node
from jitpredict.labels.dataset import load_dataset
from jitpredict.project import Project
from jitpredict.ranges.span import find_span
from jitpredict.scoring.model.file import load_model, shipped_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import code_lines
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.yardstick import Landing, landing_at

YEAR = 365 * 86_400


def commit_rates(history: History, model: Model, head: Node, count: int) -> dict[str, float]:
    newest_first = history.view.run("rev-list", head.hash).decode().split()
    rows = ((name, history.row(history.node(name).number).features) for name in newest_first)
    hashes = list(islice((name for name, row in rows if row and code_lines(array("d", row))), count))
    verdicts = list(Scorer(history, model, clean_lines=False).commits(hashes))
    return {
        "commits": len(verdicts),
        "buggy %": 100 * sum(verdict.band != "low" for verdict in verdicts) / len(verdicts),
        "by score %": 100 * sum(verdict.score_band != "low" for verdict in verdicts) / len(verdicts),
    }


def landings(history: History, head: Node) -> Iterator[Landing]:
    """The newest first, without the routine ones and those that bring in a release or another project."""
    while head.parents:
        landing = landing_at(history, head)
        if landing.is_ordinary:
            yield landing
        head = landing.base


def recent_requests(history: History, head: Node, count: int, until: int) -> list[Landing]:
    """The newest first."""
    landed = (each for each in landings(history, head) if each.head.committed <= until)
    recent = list(islice(landed, 10 * count))
    requests = [each for each in recent if each.is_request]
    return (requests if 2 * len(requests) >= count else recent)[:count]


def judge_all(history: History, model: Model, requests: list[Landing], buggy: set[str]) -> pd.DataFrame:
    """One row for each pull request."""
    tips = (history.numbered(h.parents[-1]) if h.parents[1:] else h for h, *_ in requests)
    ranges = (f"{each.base.hash}..{tip.hash}" for each, tip in zip(requests, tips, strict=True))
    judgements = (judge(history, model, find_span(history.project.repository, r, {}), "high") for r in ranges)
    return pd.DataFrame(
        {
            "failed": judgement.outcome == "failed",
            "by score": judgement.change.score_band == "high",
            "buggy": sum(verdict.commit in buggy for verdict in judgement.commits),
            "la": judgement.change.metrics["la"],
            "code_la": judgement.change.metrics["code_la"],
        }
        for judgement in judgements
        if judgement.change
    )


def catches(requests: pd.DataFrame) -> dict[str, float]:
    count = int(requests.failed.sum())
    rules = {
        "gate": requests[requests.failed],
        "lines": requests.nlargest(count, "la"),
        "code lines": requests.nlargest(count, "code_la"),
    }
    caught = {f"caught by {name}": (failed.buggy > 0).sum() for name, failed in rules.items()}
    return {"buggy PRs": (requests.buggy > 0).sum(), **caught}


def trained_model(path: str, cut: str) -> Model:
    file = str(Path(path, "model.json"))
    command = [sys.executable, "-m", "jitpredict", "-C", path, "train", "--rev", cut, "--model", file]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return load_model(file)


def measure(path: str, args: argparse.Namespace) -> dict[str, float]:
    repository = Repository(path)
    with open_history(Project(repository)) as history:
        history.update([repository.require_head()], jobs=1)
        head = history.node(repository.require_head())
        requests = recent_requests(history, head, args.requests, head.committed - YEAR * args.catches)
        model = trained_model(path, requests[-1].base.hash) if args.train else shipped_model()
        examples = load_dataset(history, Selection()).examples if args.catches else []
        judged = judge_all(history, model, requests, {each.node.hash for each in examples if each.label})
        return commit_rates(history, model, head, args.commits) | {
            "PRs": len(judged),
            "failed %": 100 * judged.failed.mean(),
            "failed by score %": 100 * judged["by score"].mean(),
            **(catches(judged) if args.catches else {}),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", metavar="REPO")
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--requests", type=int, default=100)
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--catches", action="store_true")
    args = parser.parse_args()
    for path in args.repositories:
        with TemporaryDirectory() as clone:
            subprocess.run(["git", "clone", "-q", "--shared", "--bare", path, clone], check=True)
            figures = ", ".join(f"{name} {value:.3g}" for name, value in measure(clone, args).items())
        print(f"{Path(path).name}: {figures}", flush=True)


if __name__ == "__main__":
    main()
