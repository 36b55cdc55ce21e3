"""`files` on a mined repository, against lizard alone over the same blobs, and against its own second run.

python -m benchmarks.files REPOSITORY
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import JITPREDICT, Timing, mine, throwaway_clone, timed
from jitpredict.files.snapshots import production_files
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.parallel.workers import cores
from jitpredict.project import Project


def mined_clone(repository: Path, directory: str) -> Path:
    """The original's store, if it has one, spares the mining."""
    clone = throwaway_clone(repository, directory)
    state = Path(Repository(str(clone)).state_dir)
    state.mkdir(exist_ok=True)
    for store in Path(Repository(str(repository)).state_dir).glob("store-*"):
        shutil.copy(store, state)
    mine(clone, "--from-tag", "HEAD")
    return clone


def write_blobs(history: History, commits: list[str], folder: Path) -> int:
    trees = [production_files(history, history.node(commit)) for commit in commits]
    sources = {source for tree in trees for source in tree.values() if source.extension}
    folder.mkdir()
    for blob, extension in sources:
        (folder / f"{blob}.{extension}").write_bytes(history.blobs.read(blob) or b"")
    return len(sources)


def ratio(first: Timing, second: Timing) -> str:
    return f"{first.seconds / second.seconds:.2f}x ({first.cpu_seconds / second.cpu_seconds:.2f}x in CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    with TemporaryDirectory() as directory:
        clone = mined_clone(parser.parse_args().repository, directory)
        command = [*JITPREDICT, "files", "--format", "json"]
        first, second = timed(command, clone), timed(command, clone)
        survey = json.loads(subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout)
        project = Project(Repository(str(clone)))
        commits = [*(period["commit"] for period in survey["periods"]), project.repository.require_head()]
        folder = Path(directory, "lizard-input")
        count = with_history(project, lambda history: write_blobs(history, commits, folder))
        alone = timed([sys.executable, "-m", "lizard", "-w", "-i", "-1", "-t", str(cores()), folder])
    print(f"lizard alone, {count:,} blobs on {cores()} cores: {alone}")
    print(f"files, first run: {first}; {ratio(first, alone)} of lizard alone, target 1.5x or less")
    print(f"files, second run: {second}; {ratio(first, second)} faster, target 10x or more")


if __name__ == "__main__":
    main()
