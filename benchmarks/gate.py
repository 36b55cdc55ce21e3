"""The gate's speed on a pull request of 20 commits: warm against repowise, and cold against `mine`.

python -m benchmarks.gate REPO... [--repowise PATH/bin/repowise]

The pull request is the last 20 commits of the first-parent line, made again as a straight branch. Warm means
a store that ends at the base, as a cache from the target branch does: the gate mines the 20 on every run.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

COMMITS = 20
JITPREDICT = [sys.executable, "-m", "jitpredict"]
ENV = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | {
    "DO_NOT_TRACK": "1"
}


def run(clone: Path, *command: str, **env: str) -> str:
    done = subprocess.run(command, cwd=clone, env=ENV | env, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stderr}")
    return done.stdout.strip()


def make_pull_request(clone: Path) -> tuple[str, str]:
    base = head = run(clone, "git", "rev-parse", f"HEAD~{COMMITS}")
    log = run(
        clone, "git", "log", "--first-parent", "--reverse", "--format=%T%n%an%n%ae%n%aI%n%s", f"{base}.."
    )
    lines = iter(log.split("\n"))
    for tree, name, email, date, subject in zip(*[lines] * 5, strict=True):
        who = {"NAME": name, "EMAIL": email, "DATE": date}
        env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        head = run(clone, "git", "commit-tree", tree, "-p", head, "-m", subject, **env)
    run(clone, "git", "checkout", "-q", "-b", "pull-request", head)
    return base, head


def clocks() -> tuple[float, float]:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), usage.ru_utime + usage.ru_stime


def race(
    clone: Path, commands: dict[str, list[str]], prepare: Callable[[], object], repeats: int
) -> tuple[float, float]:
    """Runs two commands in turns. Returns the first's median over the second's, in wall and in CPU time."""
    times: dict[str, list[list[float]]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            prepare()
            start = clocks()
            run(clone, *command)
            times[name].append([end - begin for begin, end in zip(start, clocks(), strict=True)])
    medians = [[median(column) for column in zip(*runs, strict=True)] for runs in times.values()]
    for name, (wall, cpu) in zip(commands, medians, strict=True):
        print(f"  {name:<14} {wall:7.2f} s wall {cpu:7.2f} s CPU")
    (wall, cpu), (other_wall, other_cpu) = medians
    return wall / other_wall, cpu / other_cpu


def report(source: Path, scratch: Path, repowise: str | None, repeats: int, cold_repeats: int) -> None:
    clone, cache = scratch / "clone", scratch / "cache"
    state = clone / ".git" / "jitpredict"
    run(scratch, "git", "clone", "-q", "--shared", str(source.resolve()), str(clone))
    base, head = make_pull_request(clone)
    gate = [*JITPREDICT, "gate", f"{base}..{head}", "--fail-on", "never"]
    mine = [*JITPREDICT, "mine", "--out", str(scratch / "rows.csv")]

    def forget() -> None:
        shutil.rmtree(state, ignore_errors=True)

    def restore() -> None:
        forget()
        shutil.copytree(cache, state)

    print(source.name)
    if repowise:
        run(clone, *JITPREDICT, "gate", f"{base}~1..{base}", "--fail-on", "never")
        shutil.copytree(state, cache)
        peer = [repowise, "risk", f"{base}..{head}"]
        run(clone, *peer)  # Its first run compiles its modules and fills its own caches.
        ratios = race(clone, {"repowise risk": peer, "gate, warm": gate}, restore, repeats)
        print("  repowise / gate: {:.1f}x wall, {:.1f}x CPU (target: at least 10)".format(*ratios))
    if cold_repeats:
        ratios = race(clone, {"gate, cold": gate, "mine, cold": mine}, forget, cold_repeats)
        print("  gate / mine: {:.2f}x wall, {:.2f}x CPU (target: at most 1.3)".format(*ratios))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO")
    parser.add_argument("--repowise", type=os.path.abspath, help="its executable, in a virtualenv of its own")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--cold-repeats", type=int, default=3)
    args = parser.parse_args()
    for source in args.repositories:
        with TemporaryDirectory() as scratch:
            report(source, Path(scratch), args.repowise, args.repeats, args.cold_repeats)


if __name__ == "__main__":
    main()
