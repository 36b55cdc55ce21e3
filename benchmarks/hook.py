"""Time every hook stage and the quick commands, as whole processes, beside bare Python and a peer.

python -m benchmarks.hook FLASK CURL --peer path/to/impact-gate

Each round replays one of a repository's recent ordinary commits in a temporary clone. The repositories and
the commands take turns, so that a busy moment falls on all alike. A repository with no store is mined first.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from jitpredict.hooking import STAGES

JITPREDICT = [sys.executable, "-P", "-m", "jitpredict"]
BARE, PEER = "python -c pass", "impact-gate score"
_SOURCES = ("*.py", "*.c", "*.go", "*.js", "*.ts", "*.java", "*.rs", "*.cpp", "*.rb")
_ORDINARY_LINES, _ORDINARY_FILES = range(5, 101), 5
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | {
    f"GIT_{role}_{key}": "bench" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
}

Step = tuple[str, list[str], str]
"""A name, a command and its input."""


def run(clone: Path, command: list[str], feed: str = "") -> str:
    pipe = subprocess.PIPE
    return subprocess.run(
        command,
        cwd=clone,
        env=_ENVIRONMENT,
        input=feed,
        stdout=pipe,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    ).stdout.strip()


def git(clone: Path, *args: str) -> str:
    return run(clone, ["git", "-c", f"core.hooksPath={os.devnull}", *args])


def prepare(source: Path, clone: Path) -> None:
    run(source, [*JITPREDICT, "score", "HEAD"])
    git(source, "clone", "-q", "--shared", ".", str(clone))
    state = source / git(source, "rev-parse", "--git-common-dir") / "jitpredict"
    shutil.copytree(state, clone / ".git" / "jitpredict")
    run(clone, [*JITPREDICT, "install", *(f"--hook={stage}" for stage in STAGES)])


def ordinary_commits(clone: Path) -> list[str]:
    """Recent small changes to source files, made with the settings of HEAD, so that its store serves."""
    shaping = (".mailmap", "*.gitattributes", ".git-blame-ignore-revs", ".jitpredict.toml")
    log = git(
        clone, "log", "-300", "--no-merges", "--format=%x00%H", "--shortstat", "--full-diff", "--", *_SOURCES
    )
    chosen = []
    for entry in log.split("\0")[1:]:
        commit, _, summary = entry.partition("\n")
        files, *lines = [int(number) for number in re.findall(r"\d+", summary)] or [0]
        if files <= _ORDINARY_FILES and sum(lines) in _ORDINARY_LINES:
            chosen.append(commit)
    return [c for c in chosen[:30] if not git(clone, "diff", "--name-only", c, "HEAD", "--", *shaping)]


def steps(clone: Path, commit: str, turn: int, peer: str | None) -> Iterator[Step]:
    """Puts the clone in the state that each step meets in real use."""
    hooks = clone / ".git" / "hooks"
    git(clone, "checkout", "-q", "--detach", commit)
    git(clone, "reset", "-q", "--soft", "HEAD^")
    message = clone / ".git" / "COMMIT_EDITMSG"
    message.write_text(f"{git(clone, 'log', '-1', '--format=%B', commit)}\n\nRound {turn}\n")
    yield BARE, [sys.executable, "-c", "pass"], ""
    if peer:
        yield PEER, [peer, "score"], ""
    yield "pre-commit", [str(hooks / "pre-commit")], ""
    yield "commit-msg", [str(hooks / "commit-msg"), str(message)], ""
    git(clone, "commit", "-q", "-F", str(message))
    yield "post-commit", [str(hooks / "post-commit")], ""
    new, old = git(clone, "rev-parse", "HEAD", "HEAD^").split()
    yield "pre-push", [str(hooks / "pre-push"), "origin", "url"], f"refs/heads/a {new} refs/heads/a {old}\n"
    for command in ("--version", "--help", "doctor", "score HEAD"):
        yield command, [*JITPREDICT, *command.split()], ""


def measure(clone: Path, step: Step) -> tuple[float, float]:
    """Milliseconds on the clock, and of CPU in the process and its children."""
    name, command, feed = step
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = run(clone, command, feed)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if name in STAGES and (not re.search("clean|BUGGY", output) or "still reading" in output):
        raise SystemExit(f"{name} gave no full verdict in {clone.name}: {output}")
    return 1000 * wall, 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def report(samples: dict[str, dict[str, list[tuple[float, float]]]]) -> None:
    for column, clock in enumerate(("wall", "CPU")):
        times = {
            repository: {name: median(pair[column] for pair in pairs) for name, pairs in by_name.items()}
            for repository, by_name in samples.items()
        }
        first = next(iter(times))
        print(
            f"\nMedian {clock} time".ljust(33) + f"{'ms':>7}{'/ python':>10}{'peer /':>8}{'/ ' + first:>10}"
        )
        for repository, by_name in times.items():
            for name, value in by_name.items():
                lead = f"{by_name[PEER] / value:.1f}" if PEER in by_name and name in STAGES else ""
                print(
                    f"{repository:<12}{name:<20}{value:7.1f}{value / by_name[BARE]:10.1f}{lead:>8}"
                    f"{value / times[first][name]:10.2f}"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--peer", type=os.path.abspath, help="the impact-gate program")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    samples: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as folder:
        commits = {}
        for source in options.repositories:
            clone = Path(folder, source.resolve().name)
            prepare(source.resolve(), clone)
            commits[clone] = ordinary_commits(clone)
            if not commits[clone]:
                raise SystemExit(f"{source} has no recent ordinary commit to replay")
        for turn in range(options.rounds + 1):
            for clone, choice in commits.items():
                for step in steps(clone, choice[turn % len(choice)], turn, options.peer):
                    sample = measure(clone, step)
                    if turn:  # The first round fills the caches.
                        samples[clone.name][step[0]].append(sample)
    report(samples)


if __name__ == "__main__":
    main()
