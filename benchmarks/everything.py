"""Time every command, every hook stage and the Python API, with peak memory.

python -m benchmarks.everything SMALL LARGE

All runs are whole processes in temporary clones. Long ones run once; short ones are medians. "/ git" is
against git printing the patches of the whole history. Memory is sampled, so a short run's is a lower bound.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.gate import WARM, last_changes, time_warm
from benchmarks.hook import BARE, time_quick_paths
from benchmarks.mining import PATCHES, time_mining
from benchmarks.timing import JITPREDICT, Timing, git, throwaway_clone, timed
from jitpredict.source.languages import is_source

MANY = 10_000
FLOOR, SOME_PATCHES = "git: all patches", "git: patches of many"
COLD, UPDATE, TRAIN = "mine, cold", "update after 10 commits", "train from nothing"
TEXT, JSON = "score many, text", "score many, JSON"
_COMMANDS = {
    "train again": "train",
    "szz of 20 commits": "szz HEAD~20..HEAD",
    "files": "files",
    "files PATH": "files {path}",
    "review of 20 commits": "review HEAD~20..HEAD",
    "suspects": "suspects HEAD~100..HEAD --symptom crash --at {path}:1",
    "score --worktree": "score --worktree",
    "evaluate": "evaluate",
    "report": "report --out .git/report.html",
    "report again": "report --out .git/report.html",
    "install": "install",
    "uninstall": "uninstall",
}
_API = {
    "API: import": "import jitpredict",
    "API: mine, warm": "import jitpredict; jitpredict.mine()",
    "API: score one": "import jitpredict; jitpredict.score('.', 'HEAD')",
    "API: score many": "import jitpredict, sys; jitpredict.score('.', sys.stdin.read().split())",
    "API: score worktree": "import jitpredict; jitpredict.score(worktree=True)",
    "API: review": "import jitpredict; jitpredict.review('.', 'HEAD~20..HEAD')",
    "API: suspects": "import jitpredict; jitpredict.suspects('.', 'HEAD~100..HEAD', at={path!r} + ':1')",
    "API: past_fixes": "import jitpredict; jitpredict.past_fixes('.', {path!r})",
}
_TARGETS: list[tuple[str, str, float]] = [
    *((name, BARE, 8) for name in ("--help", "--version", "doctor", "score HEAD")),
    *((name, SOME_PATCHES, 2) for name in (TEXT, JSON)),
]
"""A row, the row that it is held against, and the most that their ratio may be."""
_LARGE_TARGETS = [(UPDATE, COLD, 1 / 30), (TRAIN, FLOOR, 7)]


def long_runs(clone: Path) -> Iterator[tuple[str, Timing]]:
    yield from zip((FLOOR, COLD, UPDATE, "mine after 10 commits", TRAIN), time_mining(clone), strict=True)
    many = git(clone, "rev-list", "--no-merges", f"-{MANY}", "HEAD") + "\n"
    yield SOME_PATCHES, timed(PATCHES.split(), clone, many)
    for name, format in ((TEXT, "text"), (f"{TEXT}, again", "text"), (JSON, "json")):
        yield name, timed([*JITPREDICT, "score", "--stdin", "--format", format], clone, many)
    path = busiest_source(clone)
    with (clone / path).open("a") as file:  # Uncommitted work.
        file.write("changed = 1\n")
    for name, command in _COMMANDS.items():
        yield name, timed([*JITPREDICT, *(word.format(path=path) for word in command.split())], clone)
    for name, code in _API.items():
        yield name, timed([sys.executable, "-P", "-c", code.format(path=path)], clone, many)
    git(clone, "checkout", "-q", "HEAD", "--", path)


def busiest_source(clone: Path) -> str:
    """The source file that the last 500 commits changed most often."""
    changed = git(clone, "log", "-500", "--format=", "--name-only", "-z").split("\0")
    counts = Counter(path for path in changed if is_source(path) and (clone / path).is_file())
    return counts.most_common(1)[0][0]


def report(title: str, rows: dict[str, Timing], targets: list[tuple[str, str, float]]) -> None:
    print(f"\n{title}\n{'':<26}{'wall s':>9}{'CPU s':>9}{'MB':>7}{'/ python':>10}{'/ git':>8}")
    for name, (wall, cpu, megabytes, _) in rows.items():
        memory = f"{megabytes:,.0f}" if megabytes else "-"
        print(
            f"{name:<26}{wall:9.3f}{cpu:9.3f}{memory:>7}"
            f"{wall / rows[BARE].seconds:10.1f}{wall / rows[FLOOR].seconds:8.2f}"
        )
    for name, other, most in targets:
        ratio = rows[name].seconds / rows[other].seconds
        print(f"{'met' if ratio <= most else 'MISSED':<7}{name} / {other}: {ratio:.3g}, at most {most:.3g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--rounds", type=int, default=9, help="of each short run")
    options = parser.parse_args()
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        clones = [throwaway_clone(options.small, one), throwaway_clone(options.large, other)]
        heads = [git(clone, "rev-parse", "HEAD") for clone in clones]
        rows: dict[Path, dict[str, Timing]] = {clone: {} for clone in clones}
        for clone, head in zip(clones, heads, strict=True):
            for name, timing in long_runs(clone):
                print(f"{clone.name}: {name}: {timing}", file=sys.stderr)
                rows[clone][name] = timing
            rows[clone][WARM] = time_warm(clone, *last_changes(clone), None, options.rounds)[WARM]
            git(clone, "checkout", "-q", "--detach", head)
        quick = time_quick_paths(clones, options.rounds, None)
        for clone, head, targets in zip(clones, heads, (_TARGETS, _TARGETS + _LARGE_TARGETS), strict=True):
            count = int(git(clone, "rev-list", "--no-merges", "--count", head))
            title = f"{clone.name}: {count:,} commits; many is {min(count, MANY):,}"
            report(title, quick[clone] | rows[clone], targets)


if __name__ == "__main__":
    main()
