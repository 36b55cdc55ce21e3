"""The last 20 landed changes: `gate` and `review` warm against repowise, and `gate` cold against `mine`.

python -m benchmarks.gate REPO... [--repowise PATH/bin/repowise]

The range is HEAD~20..HEAD, with its merges and the commits that they bring in. Warm means a store that ends
at the base, as a cache from the target branch does: each run mines the range.
"""

import argparse
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import (
    JITPREDICT,
    Timing,
    git,
    sampling,
    set_state,
    state,
    throwaway_clone,
    timed,
    typical,
)

CHANGES = 20
WARM, REVIEW, PEER = "gate, warm", "review, warm", "repowise risk"


def last_changes(clone: Path) -> tuple[str, str]:
    return git(clone, "rev-parse", f"HEAD~{CHANGES}"), git(clone, "rev-parse", "HEAD")


def gate(start: str, end: str) -> list[str]:
    return [*JITPREDICT, "gate", f"{start}..{end}", "--fail-on", "never"]


def race(
    clone: Path, commands: Mapping[str, Sequence[str]], cache: Path | None, repeats: int
) -> dict[str, Timing]:
    """Runs the commands in turns, each from the same store. Short ones get a first turn that is not timed."""
    turns: dict[str, list[Timing]] = {name: [] for name in commands}
    for turn in range(0 if cache else 1, repeats + 1):
        for name, command in commands.items():
            set_state(clone, cache)
            turns[name].append(timed(command, clone, sample_every=sampling(turn) if cache else 0.05))
    return {name: typical(runs if cache else [runs[0], *runs]) for name, runs in turns.items()}


def time_warm(clone: Path, base: str, head: str, repowise: str | None, repeats: int) -> dict[str, Timing]:
    timed(gate(f"{base}~1", base), clone)
    cache = shutil.copytree(state(clone), clone / ".git" / "cache")
    peer = {PEER: [repowise, "risk", f"{base}..{head}"]} if repowise else {}
    review = [*JITPREDICT, "review", f"{base}..{head}"]
    return race(clone, peer | {WARM: gate(base, head), REVIEW: review}, cache, repeats)


def compare(timings: dict[str, Timing], target: str) -> None:
    for name, timing in timings.items():
        print(f"  {name:<14} {timing.seconds:7.3f} s wall {timing.cpu_seconds:7.3f} s CPU")
    (first_name, first), *others = timings.items()
    for name, other in others:
        print(
            f"  {first_name} / {name}: {first.seconds / other.seconds:.2f}x wall,"
            f" {first.cpu_seconds / other.cpu_seconds:.2f}x CPU (target: {target})"
        )


def report(clone: Path, repowise: str | None, repeats: int, cold_repeats: int) -> None:
    print(clone.name)
    base, head = last_changes(clone)
    if repowise:
        compare(time_warm(clone, base, head, repowise, repeats), "at least 10")
    if cold_repeats:
        cold = {"gate, cold": gate(base, head), "mine, cold": [*JITPREDICT, "mine", "--out", ".git/rows.csv"]}
        compare(race(clone, cold, None, cold_repeats), "at most 1.3")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO")
    parser.add_argument("--repowise", type=os.path.abspath, help="its executable, in a virtualenv of its own")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--cold-repeats", type=int, default=3)
    args = parser.parse_args()
    for source in args.repositories:
        with TemporaryDirectory() as scratch:
            report(throwaway_clone(source, scratch), args.repowise, args.repeats, args.cold_repeats)


if __name__ == "__main__":
    main()
