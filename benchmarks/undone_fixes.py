"""How many real fixes `undoes-fix` names when they are undone, and how often it speaks on real commits.

python -m benchmarks.undone_fixes REPO... [--fixes 40] [--commits 400] [--list]

Recall: a fix is a commit with "fix" in its subject that changes 1 to 30 lines of production code. Git applies
its reverse patch to those files at HEAD, in a scratch index; fixes that no longer apply are passed over. The
reverse of a recent commit to other files goes in with it, as the unrelated change. The baseline names the
newest fix that owns a deleted line. Noise: the newest commits that change code, declared reverts apart.
"""

import argparse
import os
import random
import re
import subprocess
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from tempfile import TemporaryDirectory

from jitpredict.change.change import FileChange
from jitpredict.git.diffs import staged_patches
from jitpredict.git.log import Commit, read_log
from jitpredict.git.repository import Repository
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.undoes_fix import find
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.history.ownership import SHIFT
from jitpredict.history.store.records import Row
from jitpredict.project import Project
from jitpredict.source.kinds import PRODUCTION

NOT_A_DEFECT = r"(?i)typo|lint|\bdocs?\b|\btests?\b|comment|warning|style|format|\bci\b|build|spelling"


def row_of(history: History, commit: Commit) -> Row:
    return history.row(history.node(commit.hash).number)


def code_lines(history: History, commit: Commit) -> float:
    values = dict(zip(NAMES, array("d", row_of(history, commit).features), strict=False))
    return values.get("code_la", 0) + values.get("code_ld", 0)


def facts(history: History, files: list[FileChange], message: str, parent: str) -> list[Fact]:
    settings = history.project.settings
    return list(find(Proposal(files, message, history.blobs, settings, history, history.node(parent))))


def newest_owning_fix(history: History, files: list[FileChange], head: str) -> str | None:
    numbers = set()
    for patch, _, edits in files:
        revision = history.miner.revision(patch.old_path, patch.old_blob, history.node(head).ancestry)
        owners = revision.lineage.owners or ()
        numbers |= {owner >> SHIFT for e in edits for owner in owners[e.old : e.old + e.old_count]}
    fixes = [number for number in numbers if number >= 0 and history.row(number).fix]
    return history.numbered(max(fixes)).hash if fixes else None


def undone_fixes(history: History, commits: list[Commit]) -> Iterator[tuple[Commit, list[FileChange]]]:
    repository = history.project.repository

    def git(*args: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        env = {**os.environ, "GIT_INDEX_FILE": repository.index}
        return subprocess.run(["git", *args], cwd=repository.cwd, env=env, input=feed, capture_output=True)

    def paths(commit: Commit) -> list[str]:
        listed = git("diff", "--name-only", "-z", f"{commit.hash}^!").stdout.decode().split("\0")[:-1]
        return [path for path in listed if history.reader.kinds.kind(path) == PRODUCTION]

    def undo(commit: Commit, files: list[str]) -> bool:
        patch = git("diff", f"{commit.hash}^!", "--", *files).stdout
        return bool(files) and not git("apply", "-R", "--cached", feed=patch).returncode

    fixes = [
        commit
        for commit in commits[:2000]
        if re.search(r"(?i)\bfix", subject := (commit.message or "").partition("\n")[0])
        and not re.search(NOT_A_DEFECT, subject)
        and 1 <= code_lines(history, commit) <= 30
    ]
    random.Random(0).shuffle(fixes)
    others = (c for c in commits if code_lines(history, c) > 10 and not row_of(history, c).fix)
    unrelated = [(commit, paths(commit)) for commit in islice(others, 12)]
    with TemporaryDirectory() as scratch:
        repository.index = os.path.join(scratch, "index")
        for fix in fixes:
            git("read-tree", "HEAD")
            if undo(fix, own := paths(fix)):
                any(undo(other, files) for other, files in unrelated if set(own).isdisjoint(files))
                yield fix, history.read(staged_patches(repository))


def measure(path: str, options: argparse.Namespace) -> Counter[str]:
    project, counts = Project(Repository(path)), Counter[str]()
    head = project.repository.require_head()
    with open_history(project) as history:
        history.update([head])
        commits = [commit for commit in read_log(history.view, [head]) if len(commit.parents) == 1]
        for fix, files in islice(undone_fixes(history, commits), options.fixes):
            named = fix.hash in [fact.commit for fact in facts(history, files, "Tidy up", head)]
            baseline = newest_owning_fix(history, files, head) == fix.hash
            counts.update(fixes=1, named=named, baseline=baseline)
            if options.list and not named:
                print("missed", path, fix.hash[:10], (fix.message or "").partition("\n")[0], sep="\t")
        real = list(islice((commit for commit in commits if code_lines(history, commit)), options.commits))
        for commit, files in zip(real, history.reader.commits([c.hash for c in real]), strict=True):
            found = [f for f in facts(history, files, commit.message or "", commit.parents[0]) if not f.minor]
            counts.update(commits=1, flagged=bool(found))
            for fact in found if options.list else ():
                print("found", path, commit.hash[:10], f"{fact.path}:{fact.line}", fact.message, sep="\t")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", nargs="+")
    parser.add_argument("--fixes", type=int, default=40)
    parser.add_argument("--commits", type=int, default=400)
    parser.add_argument("--list", action="store_true", help="print each missed fix and each finding")
    options = parser.parse_args()
    total = Counter[str]()
    for name in [*options.repos, "all"]:
        counts = total if name == "all" else measure(name, options)
        print(
            f"{name}: named {counts['named']} of {counts['fixes']} undone fixes"
            f" (baseline {counts['baseline']});"
            f" spoke on {counts['flagged']} of {counts['commits']} real commits",
            flush=True,
        )
        total = total + counts


if __name__ == "__main__":
    main()
