"""The miner against git: LA, LD and NF by --numstat, LT by the blobs, line owners by `git blame -w`.

python -m benchmarks.exactness REPOSITORY... [--files 100]
"""

import argparse
import random
import subprocess
from array import array
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory

from git import Repo

from benchmarks.timing import throwaway_clone
from jitpredict.features.names import NAMES
from jitpredict.git.repository import Repository
from jitpredict.history.ownership import SHIFT
from jitpredict.mining.history import History
from jitpredict.project import Project

METRICS = ("la", "ld", "nf", "lt")
SUBMODULE = "160000"


def git(clone: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=clone).decode(errors="surrogateescape")


def true_metrics(clone: Path) -> Iterator[tuple[str, tuple[float, ...]]]:
    objects = Repo(clone).git

    @cache
    def lines(blob: str) -> int:
        content = objects.get_object_data(blob)[3] if blob.strip("0") else b""
        return 0 if b"\0" in content[:8000] else content.count(b"\n") + (content[-1:] not in (b"", b"\n"))

    log = git(clone, "log", "--no-merges", "-M", "--raw", "--numstat", "--no-abbrev", "--format=%x00%H")
    for record in log.split("\0")[1:]:
        commit, *entries = filter(None, record.split("\n"))
        count = len(entries) // 2
        added = deleted = before = 0
        for raw, numstat in zip(entries[:count], entries[count:], strict=True):
            old_mode, mode, old_blob = raw[1:].split()[:3]
            if SUBMODULE not in (old_mode, mode):
                plus, minus = numstat.replace("-", "0").split("\t")[:2]
                added, deleted, before = added + int(plus), deleted + int(minus), before + lines(old_blob)
        yield commit, (added, deleted, count, before / max(count, 1))


def compare_metrics(clone: Path, history: History) -> None:
    equal, total = dict.fromkeys(METRICS, 0), 0
    for commit, expected in true_metrics(clone):
        features = array("d", history.database.row(history.node(commit).number).features)
        total += 1
        for name, value in zip(METRICS, expected, strict=True):
            if isclose(found := features[NAMES.index(name)], value):
                equal[name] += 1
            else:
                print(f"  {commit}: {name} is {found}, git says {value}")
    print(f"  of {total:,} commits, equal: " + ", ".join(f"{name} {n:,}" for name, n in equal.items()))


def compare_owners(clone: Path, history: History, head: str, sample: int | None) -> None:
    paths = [name.partition(":")[2] for name in git(clone, "grep", "-Ilz", "", head).split("\0")[:-1]]
    paths = random.Random(0).sample(paths, min(sample or len(paths), len(paths)))
    equal = total = 0
    for path in paths:
        blame = git(clone, "blame", "-w", "-l", "-s", "--root", head, "--", path)
        expected = [line.partition(" ")[0] for line in blame.split("\n")[:-1]]
        blob = git(clone, "rev-parse", f"{head}:{path}").strip()
        owners = history.miner.revision(path, blob, history.node(head).ancestry).lineage.owners or ()
        found = [history.database.node(owner >> SHIFT).hash if owner >= 0 else "" for owner in owners]
        equal += sum(ours == theirs for ours, theirs in zip(found, expected, strict=True))
        total += len(expected)
    print(f"  of {total:,} lines in {len(paths):,} files, same owner: {equal / total:.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--files", type=int, help="blame only this many files of each, chosen at random")
    args = parser.parse_args()
    for repository in args.repositories:
        with TemporaryDirectory() as directory:
            clone = throwaway_clone(repository, directory)
            # The project's own attributes could make git call source code binary.
            (clone / ".git" / "info").mkdir(exist_ok=True)
            (clone / ".git" / "info" / "attributes").write_text("* !diff\n")
            project = Project(Repository(str(clone)))
            project.lens = project.lens._replace(plain=True)
            head = project.repository.require_head()
            print(clone.name)
            with closing(History(project)) as history:
                history.update([head])
                compare_metrics(clone, history)
                compare_owners(clone, history, head, args.files)


if __name__ == "__main__":
    main()
