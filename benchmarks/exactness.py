"""The miner against git: LA, LD and NF by --numstat, LT by the blobs, line owners by `git blame -w`.

python -m benchmarks.exactness REPOSITORY... [--files 100]
"""

import argparse
import random
import subprocess
from array import array
from collections.abc import Iterator
from functools import cache
from math import isclose
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from git import Repo

from benchmarks.timing import throwaway_clone
from jitpredict.change.change import Change, FileChange
from jitpredict.change.reader import MiningRules, Reader
from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import Patch, blob_or_empty
from jitpredict.git.repository import Repository
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.history.ownership import SHIFT
from jitpredict.project import Project
from jitpredict.source.kinds import VENDORED

METRICS = ("la", "ld", "nf", "lt")
SUBMODULE = "160000"

Blamed = dict[tuple[str, str], list[tuple[str, bool]]]
"""For a path and its blob: each line's commit, and whether the line has any text."""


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
        features = array("d", history.row(history.node(commit).number).features)
        total += 1
        for name, value in zip(METRICS, expected, strict=True):
            if isclose(found := features[NAMES.index(name)], value):
                equal[name] += 1
            else:
                print(f"  {commit}: {name} is {found}, git says {value}")
    print(f"  of {total:,} commits, equal: " + ", ".join(f"{name} {n:,}" for name, n in equal.items()))


class BlameDiffs(Reader):
    """Takes the edits from the whitespace-blind diff that `git blame -w` makes, and carries no line over."""

    def __init__(self, mining_rules: MiningRules, blobs: Blobs, clone: Path) -> None:
        super().__init__(mining_rules, blobs)
        self._clone = clone
        self._hunks = self._ask("log", "--no-merges", "-M", "-p", "--format=")

    def _ask(self, *args: str) -> dict[tuple[str, ...], bytes]:
        """For each pair of blobs, its hunks with the lines left empty."""
        hunks: dict[tuple[str, ...], list[bytes]] = {}
        pair: tuple[str, ...] = ()
        command = ["git", *args, "-w", "-U0", "--full-index"]
        with subprocess.Popen(command, cwd=self._clone, stdout=subprocess.PIPE) as process:
            for line in process.stdout or ():
                if line.startswith(b"diff --git "):
                    pair = ()
                elif line.startswith(b"index "):
                    pair = tuple(map(blob_or_empty, line.split()[1].split(b"..")))
                    hunks[pair] = []
                elif line.startswith(b"@@"):
                    hunks[pair].append(b"\n" + line.rstrip())
                elif line.startswith((b"-", b"+")) and hunks.get(pair):
                    hunks[pair].append(b"\n" + line[:1])
        return {pair: b"".join(lines) for pair, lines in hunks.items()}

    def read(self, patches: list[Patch], commit: str = "", message: str | None = None) -> Change:
        files = []
        for patch in patches:
            pair, hunks = (patch.old_blob, patch.blob), patch.hunks
            if hunks and all(pair):
                hunks = (self._hunks if pair in self._hunks else self._ask("diff", *pair)).get(pair, b"")
            files.append(FileChange(patch.with_hunks(hunks), VENDORED, self.source))
        return Change(files)


def blame_files(clone: Path, head: str, sample: int | None) -> Blamed:
    paths = [name.partition(":")[2] for name in git(clone, "grep", "-Ilz", "", head).split("\0")[:-1]]
    blamed = {}
    for path in random.Random(0).sample(paths, min(sample or len(paths), len(paths))):
        lines = git(clone, "blame", "-w", "-l", "-s", "--root", head, "--", path).split("\n")[:-1]
        blob = git(clone, "rev-parse", f"{head}:{path}").strip()
        blamed[path, blob] = [
            (line.partition(" ")[0], bool(line.partition(") ")[2].strip())) for line in lines
        ]
    print(f"  git blame -w: {sum(map(len, blamed.values())):,} lines in {len(blamed):,} files")
    return blamed


def compare_owners(title: str, history: History, head: str, blamed: Blamed) -> None:
    results = []
    for (path, blob), lines in blamed.items():
        owners = history.miner.revision(path, blob, history.node(head).ancestry).lineage.owners or ()
        for owner, (commit, has_text) in zip(owners, lines, strict=True):
            results.append((owner >> SHIFT == history.node(commit).number, has_text))
    everywhere, with_text = mean(same for same, _ in results), mean(same for same, text in results if text)
    print(f"  same owner, {title}: {everywhere:.2%}; without blank lines {with_text:.2%}", flush=True)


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
            project.mining_rules = project.mining_rules._replace(plain=True)
            head = project.repository.require_head()
            print(clone.name)
            blamed = blame_files(clone, head, args.files)
            with open_history(project) as history:
                history.update([head])
                compare_owners("from the miner's diffs", history, head, blamed)
                compare_metrics(clone, history)
            with open_history(project, path=f"{directory}/second.sqlite") as history:
                history.digester.reader = BlameDiffs(project.mining_rules, history.blobs, clone)
                history.update([head], jobs=1)
                compare_owners("from blame's diffs", history, head, blamed)


if __name__ == "__main__":
    main()
