"""Time every hook stage and the quick commands, as whole processes, beside bare Python and a peer.

python -m benchmarks.hook FLASK CURL --peer path/to/impact-gate

Each round replays one of a repository's recent ordinary commits in a temporary clone. The repositories and
the commands take turns, so that a busy moment falls on all alike. A clone gets its repository's store and
model; with none it is mined first. With --hazards, each round also runs pre-commit with every kind of
hazard switched off. Both of those runs read a settings file.
"""

import argparse
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import (
    JITPREDICT,
    Timing,
    git,
    sampling,
    set_state,
    signed,
    throwaway_clone,
    timed,
    typical,
)
from jitpredict.hook import STAGES
from jitpredict.settings import OWN_FILE, hazard_kinds

BARE, PEER, STAGED = "python -c pass", "impact-gate score", "score --staged"
WITH, WITHOUT = "with hazards", "without hazards"
_SOURCES = ("*.py", "*.c", "*.go", "*.js", "*.ts", "*.java", "*.rs", "*.cpp", "*.rb")
_ORDINARY_LINES, _ORDINARY_FILES = range(5, 101), 5


class Step(NamedTuple):
    name: str
    command: list[str]
    feed: str = ""
    env: dict[str, str] | None = None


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


def hazard_steps(clone: Path, turn: int, env: dict[str, str]) -> Iterator[Step]:
    """In an order that changes each round."""
    file = clone / OWN_FILE
    if file.exists():
        raise SystemExit(f"{clone.name} has settings of its own, which --hazards would replace")
    for name in (WITH, WITHOUT) if turn % 2 else (WITHOUT, WITH):
        levels = {} if name == WITH else dict.fromkeys(hazard_kinds(), "off")
        file.write_text("[hazards]\n" + "".join(f'{kind} = "{level}"\n' for kind, level in levels.items()))
        yield Step(name, [str(clone / ".git" / "hooks" / "pre-commit")], env=env)
    file.unlink()


def steps(clone: Path, commit: str, turn: int, peer: str | None, hazards: bool) -> Iterator[Step]:
    """Puts the clone in the state that each step meets in real use."""
    hooks = clone / ".git" / "hooks"
    git(clone, "checkout", "-q", "--detach", commit)
    git(clone, "reset", "-q", "--soft", "HEAD^")
    message = clone / ".git" / "COMMIT_EDITMSG"
    message.write_text(f"{git(clone, 'log', '-1', '--format=%B', commit)}\n\nRound {turn}\n")
    who = signed("bench", "bench", f"@{int(time.time())} +0000")
    from_git = who | {"GIT_INDEX_FILE": ".git/index"}  # What `git commit` tells its hooks.
    yield Step(BARE, [sys.executable, "-c", "pass"])
    yield Step("python, 4 imports", [sys.executable, "-I", "-S", "-c", "import json, re, sqlite3, typing"])
    if peer:
        yield Step(PEER, [peer, "score"], env=from_git)
    yield Step("pre-commit", [str(hooks / "pre-commit")], env=from_git)
    yield Step(STAGED, [*JITPREDICT, "score", "--staged"], env=from_git)
    if hazards:
        yield from hazard_steps(clone, turn, from_git)
    yield Step("commit-msg", [str(hooks / "commit-msg"), str(message)], env=from_git)
    git(clone, "commit", "-q", "-F", str(message), env=who)
    yield Step("post-commit", [str(hooks / "post-commit")])
    new, old = git(clone, "rev-parse", "HEAD", "HEAD^").split()
    yield Step(
        "pre-push", [str(hooks / "pre-push"), "origin", "url"], f"refs/heads/a {new} refs/heads/a {old}\n"
    )
    for command in ("--version", "--help", "doctor", "score HEAD"):
        yield Step(command, [*JITPREDICT, *command.split()])


def time_quick_paths(
    clones: list[Path], rounds: int, peer: str | None, hazards: bool = False
) -> dict[Path, dict[str, Timing]]:
    """Leaves each clone with the hooks installed, and on a commit of its own."""
    commits = {clone: ordinary_commits(clone) for clone in clones}
    for clone, choice in commits.items():
        if not choice:
            raise SystemExit(f"{clone.name} has no recent ordinary commit to replay")
        timed([*JITPREDICT, "score", "HEAD"], clone)
        timed([*JITPREDICT, "install", *(f"--hook={stage}" for stage in STAGES)], clone)
    turns: dict[Path, dict[str, list[Timing]]] = {clone: defaultdict(list) for clone in clones}
    for turn in range(rounds + 1):
        for clone, choice in commits.items():
            for name, command, feed, env in steps(clone, choice[turn % len(choice)], turn, peer, hazards):
                timing = timed(command, clone, feed, env, sampling(turn))
                said = timing.stderr
                # A later hook of the same commit does all the work, and is silent if it has no news.
                mute = name == "pre-commit" and not re.search("clean|BUGGY|buggy", said)
                if mute or re.search("still reading|jitpredict: not scored", said):
                    raise SystemExit(f"{name} gave no full verdict in {clone.name}: {said}")
                turns[clone][name].append(timing)
    return {clone: {name: typical(runs) for name, runs in turns[clone].items()} for clone in clones}


def report(timings: dict[Path, dict[str, Timing]]) -> None:
    for clock, field in (("wall", "seconds"), ("CPU", "cpu_seconds")):
        times = {
            clone.name: {name: 1000 * getattr(timing, field) for name, timing in by_name.items()}
            for clone, by_name in timings.items()
        }
        first = next(iter(times))
        print(
            f"\nMedian {clock} time".ljust(33) + f"{'ms':>7}{'/ python':>10}{'peer /':>8}{'/ ' + first:>10}"
        )
        for repository, by_name in times.items():
            for name, value in by_name.items():
                lead = f"{by_name[PEER] / value:.1f}" if PEER in by_name and name in (*STAGES, STAGED) else ""
                print(
                    f"{repository:<12}{name:<20}{value:7.1f}{value / by_name[BARE]:10.1f}{lead:>8}"
                    f"{value / times[first][name]:10.2f}"
                )
            if WITH in by_name:
                print(f"{repository:<12}hazards cost {by_name[WITH] / by_name[WITHOUT]:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--peer", type=os.path.abspath, help="the impact-gate program")
    parser.add_argument("--hazards", action="store_true", help="compare the hook with and without hazards")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        clones = [throwaway_clone(source, folder) for source in options.repositories]
        for source, clone in zip(options.repositories, clones, strict=True):
            own = source / git(source, "rev-parse", "--git-common-dir") / "jitpredict"
            set_state(clone, own if own.is_dir() else None)
        report(time_quick_paths(clones, options.rounds, options.peer, options.hazards))


if __name__ == "__main__":
    main()
