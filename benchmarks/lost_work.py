"""How often lost work is told, when accidents are staged in real histories.

python -m benchmarks.lost_work CLONE... [--cases 60]

A stale squash is a real commit, applied to the tree of three commits earlier and put on its real parent. An
undone fix is a real fix's edits of production code, reversed at the head. Cases that do not apply cleanly are
left out. The baseline for fixes names the newest fix that owns a deleted line.
"""

import argparse
import os
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import jitpredict
from benchmarks.timing import throwaway_clone
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.labels.fixes import Fixes
from jitpredict.project import open_project

_IDENTITY = {f"GIT_{role}_{part}": "replay" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def git(clone: Path, *args: str, feed: bytes = b"") -> bytes:
    env = os.environ | _IDENTITY | {"GIT_INDEX_FILE": str(clone / ".git" / "replay")}
    return subprocess.run(
        ["git", *args], cwd=clone, input=feed, env=env, capture_output=True, check=True
    ).stdout


def commit_with(clone: Path, tree: str, patch: bytes, parent: str, message: bytes) -> str | None:
    git(clone, "read-tree", tree)
    try:
        git(clone, "apply", "--cached", feed=patch)
    except subprocess.CalledProcessError:
        return None
    written = git(clone, "write-tree").decode().strip()
    return git(clone, "commit-tree", written, "-p", parent, feed=message).decode().strip()


def stale_squashes(clone: Path) -> Iterator[str]:
    line = git(clone, "rev-list", "--first-parent", "HEAD").decode().split()
    for commit, parent, old in zip(line[::4], line[1::4], line[4::4], strict=False):
        patch, message = (
            git(clone, "diff", "--binary", parent, commit),
            git(clone, "log", "-1", "--format=%B", commit),
        )
        if made := commit_with(clone, old, patch, parent, message):
            yield made


def undone_fixes(clone: Path, history: History) -> Iterator[tuple[str, str]]:
    """Each fix, with the commit that undoes it."""
    head, is_fix = history.node(history.project.repository.require_head()), Fixes(history).is_fix
    for name in git(clone, "rev-list", "--no-merges", "--min-parents=1", "HEAD").decode().split():
        number = history.node(name).number
        change = history.changes([number]).get(number) if is_fix(number, head) else None
        if change and change.changes_code:
            paths = [file.path for file in change.production]
            patch = git(clone, "--literal-pathspecs", "diff", name, f"{name}^", "--", *paths)
            if made := commit_with(clone, head.hash, patch, head.hash, b"Tidy up"):
                yield name, made


def newest_owning_fix(history: History, commit: str) -> str | None:
    node, fixes = history.node(commit), Fixes(history)
    head = history.numbered(node.parents[0])
    owners = {
        number
        for file in history.changes([node.number])[node.number].production
        for edit in file.edits
        for number in history.writers(file.patch.old_path, file.patch.old_blob, head)[edit.old :][
            : edit.old_count
        ]
    }
    found = [number for number in owners if number >= 0 and fixes.is_fix(number, head)]
    return history.numbered(max(found)).hash if found else None


def measure(clone: Path, cases: int, show: bool) -> list[int]:
    squashes = list(islice(stale_squashes(clone), cases))
    with open_history(open_project(clone)) as history:
        history.update([history.project.repository.require_head()])
        fixes = {made: fix for fix, made in islice(undone_fixes(clone, history), cases)}
        history.update(list(fixes))
        guessed = sum(newest_owning_fix(history, made) == fix for made, fix in fixes.items())
    hazards = {verdict.commit: verdict.hazards for verdict in jitpredict.score(clone, [*squashes, *fixes])}
    stopped = [made for made in squashes if any(hazard.level == "high" for hazard in hazards[made])]
    named = [made for made, fix in fixes.items() if any(fix in hazard.commits for hazard in hazards[made])]
    for made in sorted({*squashes, *fixes} - {*stopped, *named}) if show else ():
        print(
            "missed:", fixes.get(made) or git(clone, "rev-parse", f"{made}^").decode().strip(), made in fixes
        )
    return [len(squashes), len(stopped), len(fixes), len(named), guessed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--cases", type=int, default=60, help="of each sort, from each clone")
    parser.add_argument("--misses", action="store_true", help="list the fix, or the squash's parent")
    options = parser.parse_args()
    print(" " * 20, *(f"{name:>10}" for name in ("squashes", "stopped", "fixes", "named", "baseline")))
    rows = []
    for repository in options.clones:
        with TemporaryDirectory() as directory:
            clone = throwaway_clone(repository, directory)
            rows.append(measure(clone, options.cases, options.misses))
        print(f"{clone.name:20}", *(f"{count:10}" for count in rows[-1]), flush=True)
    print("all".ljust(20), *(f"{sum(column):10}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
