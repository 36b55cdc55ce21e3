"""`mine` and `train` beside plain PyDriller with its SZZ, and beside git printing the patches.

python -m benchmarks.mining REPOSITORY... [--sample 300]
"""

import argparse
import random
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import JITPREDICT, Timing, mine, set_state, state, throwaway_clone, timed
from jitpredict.labels.messages import FixRules

PATCHES = "git diff-tree --stdin -r -M -p -U0 --root"
FLOOR = f"git rev-list --no-merges HEAD | {PATCHES}"
UPDATE = """
from jitpredict.git.repository import Repository
from jitpredict.mining.open_history import with_history
from jitpredict.project import Project
with_history(Project(Repository()), lambda history: history.update([history.project.repository.head]))
"""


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--sample", type=int, help="estimate PyDriller's time from this many commits")
    args = parser.parse_args()
    for repository in args.repositories:
        with TemporaryDirectory() as directory:
            compare(throwaway_clone(repository, directory), args.sample)


if __name__ == "__main__":
    main()
