"""`mine` and `train` beside plain PyDriller with its SZZ, and beside git printing the patches.

python -m benchmarks.mining REPOSITORY... [--sample 300]
python -m benchmarks.mining REPOSITORY... --cold [--beside path/to/jitpredict] [--commits 10000] [--rounds 3]
python -m benchmarks.mining REPOSITORY... --trained|--scored [--beside path/to/jitpredict]
"""

import argparse
import random
import shutil
import sys
import time
from bisect import bisect_right
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import JITPREDICT, Timing, git, mine, set_state, state, throwaway_clone, timed
from jitpredict.messages.fix_rules import FixRules

PATCHES = "git diff-tree --stdin -r -M -p -U0 --root"
FLOOR = f"git rev-list --no-merges HEAD | {PATCHES}"
UPDATE = """
from jitpredict.git.repository import Repository
from jitpredict.history.opening import with_history
from jitpredict.project import Project
with_history(Project(Repository()), lambda history: history.update([history.project.repository.head]))
"""


Programs = dict[str, tuple[str, ...]]
"""Each version's command, by its name."""


def pydriller_seconds(clone: Path, sample: int | None) -> float:
    """What its manual shows: each commit's files with their old content, and its SZZ on each fix."""
    from pydriller import Git

    git, rules = Git(str(clone)), FixRules()
    commits = list(git.get_list_commits(no_merges=True))
    chosen = random.Random(0).sample(commits, sample) if sample and sample < len(commits) else commits
    start = time.perf_counter()
    for commit in chosen:
        with suppress(ValueError):  # It cannot read a submodule.
            for file in commit.modified_files:
                _ = file.added_lines, file.deleted_lines, file.content_before
            if rules.is_fix(commit.msg):
                git.get_commits_last_modified_lines(commit)
    seconds = time.perf_counter() - start
    git.clear()
    return seconds * len(commits) / len(chosen)


class Mining(NamedTuple):
    floor: Timing
    cold: Timing
    update: Timing
    """Of the store alone, after ten new commits."""
    warm: Timing
    """The same, and then labelling and writing every row."""
    train: Timing
    """From nothing, mining included."""


def time_mining(clone: Path) -> Mining:
    floor = timed(["sh", "-c", FLOOR], clone)
    # The store is filled up to ten commits back for the two updates. This also warms the caches.
    mine(clone, "--rev", "HEAD~10")
    behind = shutil.copytree(state(clone), clone / ".git" / "behind")
    update = timed([sys.executable, "-P", "-c", UPDATE], clone)
    set_state(clone, behind)
    warm = mine(clone)
    set_state(clone, None)
    cold = mine(clone)
    set_state(clone, None)
    return Mining(floor, cold, update, warm, timed([*JITPREDICT, "train"], clone))


def compare(clone: Path, sample: int | None) -> None:
    floor, cold, update, warm, train = time_mining(clone)
    baseline = pydriller_seconds(clone, sample)
    print(f"{clone.name}\n  cold mine: {cold}")
    print(f"  PyDriller: {baseline:.1f} s, {baseline / cold.seconds:.1f}x the cold mine")
    print(f"  git's floor: {floor}; the cold mine takes {cold.seconds / floor.seconds:.1f}x")
    print(f"  store update after HEAD~10: {update}, {cold.seconds / update.seconds:.1f}x faster than cold")
    print(f"  whole mine after HEAD~10: {warm}, {cold.seconds / warm.seconds:.1f}x faster than cold")
    print(f"  train from nothing: {train}, {train.seconds / floor.seconds:.1f}x git's floor", end="")
    print(f" and {train.seconds / baseline:.3f} of PyDriller's mining")


def compare_cold(clone: Path, programs: Programs, rounds: int) -> None:
    """Only the cold `mine` and the size of its store, in turn with the floor and with another version."""
    floors: list[Timing] = []
    runs: dict[str, list[Timing]] = {name: [] for name in programs}
    sizes = {}
    for _ in range(rounds):
        floors.append(timed(["sh", "-c", FLOOR], clone))
        for name, program in programs.items():
            set_state(clone, None)
            runs[name].append(timed([*program, "mine", "--out", clone / ".git" / "rows.csv"], clone))
            sizes[name] = sum(path.stat().st_size for path in state(clone).glob("store-*"))
    floor = min(floors)
    print(f"{clone.name}, {git(clone, 'rev-list', '--count', 'HEAD')} commits\n  git's floor: {floor}")
    for name in programs:
        cold = min(runs[name])
        print(f"  {name}: {cold}, {cold.seconds / floor.seconds:.1f}x; store {sizes[name] / 1e6:.1f} MB")


def compare_trained(clone: Path, programs: Programs) -> None:
    """What follows a first `train`. The first report also looks for hazards, which the second finds kept."""
    report = ["report", "--out", ".git/report.html"]
    commands = {"train again": ["train"], "report": report, "report again": report}
    print(clone.name)
    for name, program in programs.items():
        set_state(clone, None)
        timed([*program, "train"], clone)
        for title, command in commands.items():
            print(f"  {name}, {title}: {timed([*program, *command], clone)}")


def compare_scored(clone: Path, programs: Programs) -> None:
    """Every commit of a mined history. The first run looks for hazards, which the second finds kept."""
    commits = git(clone, "rev-list", "--no-merges", "HEAD") + "\n"
    print(f"{clone.name}, {len(commits.split())} commits")
    for name, program in programs.items():
        set_state(clone, None)
        timed([*program, "score", "HEAD"], clone)
        for title in ("score", "score again"):
            print(f"  {name}, {title}: {timed([*program, 'score', '--stdin'], clone, commits)}")


def go_back(clone: Path, commits: int) -> None:
    """To the last commit of the main line that has at most this many in its history."""
    line = git(clone, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    fitting = bisect_right(line, commits, key=lambda name: int(git(clone, "rev-list", "--count", name)))
    git(clone, "checkout", "--quiet", "--detach", line[fitting - 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--sample", type=int, help="estimate PyDriller's time from this many commits")
    parser.add_argument("--commits", type=int, help="use only about this many, from the start")
    parser.add_argument("--cold", action="store_true", help="time only the cold mine, and weigh its store")
    parser.add_argument("--trained", action="store_true", help="time only train again, and report")
    parser.add_argument("--scored", action="store_true", help="time only the score of every commit")
    parser.add_argument("--beside", help="with one of those three: another version's jitpredict program")
    parser.add_argument("--rounds", type=int, default=1, help="with --cold: report the best of this many")
    args = parser.parse_args()
    programs: Programs = {"this version": JITPREDICT}
    if args.beside:
        programs[args.beside] = (args.beside,)
    for repository in args.repositories:
        with TemporaryDirectory() as directory:
            clone = throwaway_clone(repository, directory)
            if args.commits:
                go_back(clone, args.commits)
            if args.cold:
                compare_cold(clone, programs, args.rounds)
            elif args.trained:
                compare_trained(clone, programs)
            elif args.scored:
                compare_scored(clone, programs)
            else:
                compare(clone, args.sample)


if __name__ == "__main__":
    main()
