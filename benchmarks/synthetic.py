"""How `mine` scales: a generated history with branches, against its first tenth.

python -m benchmarks.synthetic DIRECTORY [--commits 400000]

The repository is made in DIRECTORY if that does not exist, and is kept for other benchmarks.
"""

import argparse
import random
import shutil
import subprocess
from pathlib import Path
from typing import IO, NamedTuple

from benchmarks.timing import mine

START, AUTHORS, OPEN_BRANCHES = 1_100_000_000, 3000, 12
MAINTAINED = 40
"""The files below this number change only on the maintenance branch, which is merged again and again."""

Files = dict[int, list[str]]


class Branch(NamedTuple):
    tip: list[int]
    base: Files
    changed: Files


class Generator:
    """Direct commits, topic branches that overlap and conflict, and maintenance branches that live long."""

    def __init__(self, out: IO[str]) -> None:
        self.out, self.random = out, random.Random(0)
        self.count = self.serial = 0
        self.files: Files = {number: self.lines(80) for number in range(200)}
        self.main = self.commit("Start", [], self.files)
        self.maintenance = Branch([self.main], {}, {})
        self.topics: list[Branch] = []

    def lines(self, count: int) -> list[str]:
        self.serial += count
        return [f"    x{n} = step{n % 97}(x{n - 1});\n" for n in range(self.serial - count, self.serial)]

    def commit(self, message: str, parents: list[int], files: Files) -> int:
        self.count += 1
        author = int(AUTHORS * self.random.random() ** 6)
        script = [f"commit refs/heads/main\nmark :{self.count}\n"]
        script.append(f"committer A{author} <a{author}@example.com> {START + 1500 * self.count} +0000\n")
        script.append(f"data {len(message)}\n{message}\n")
        script += [f"{'merge' if i else 'from'} :{parent}\n" for i, parent in enumerate(parents)]
        for number, lines in files.items():
            text = "".join(lines)
            script.append(
                f"M 644 inline s{number % 11}/d{number % 31}/f{number}.c\ndata {len(text)}\n{text}\n"
            )
        self.out.write("".join(script))
        return self.count

    def change(self, parent: int, before: Files) -> tuple[int, Files]:
        after = {}
        for number, lines in before.items():
            at = self.random.randint(0, len(lines))
            deleted = self.random.randint(0, 3 + len(lines) // 20)
            after[number] = lines[:at] + self.lines(self.random.randint(1, 12)) + lines[at + deleted :]
        message = "Fix a crash" if self.random.random() < 0.25 else "Add a step"
        return self.commit(message, [parent], after), after

    def some_files(self) -> Files:
        numbers = (
            self.random.randrange(MAINTAINED, len(self.files)) for _ in range(self.random.randint(1, 3))
        )
        return {number: self.files[number] for number in numbers}

    def extend(self, branch: Branch, before: Files) -> None:
        branch.tip[0], after = self.change(
            branch.tip[0], {n: branch.changed.get(n, v) for n, v in before.items()}
        )
        branch.changed.update(after)

    def merge(self, branch: Branch) -> None:
        merged = {}
        for number, lines in branch.changed.items():
            ours, base = self.files[number], branch.base.get(number)
            if base is None or base is ours:
                merged[number] = lines
            else:
                old = set(base)
                merged[number] = ours + [line for line in lines if line not in old]
        branch.changed.clear()
        self.land(self.commit("Merge branch 'topic'", [self.main, branch.tip[0]], merged), merged)

    def land(self, commit: int, files: Files) -> None:
        self.main = commit
        self.files.update(files)

    def step(self) -> None:
        roll = self.random.random()
        if roll < 0.01:
            self.land(*self.change(self.main, {len(self.files): self.lines(80)}))
        elif roll < 0.3:
            self.land(*self.change(self.main, self.some_files()))
        elif roll < 0.32:
            number = self.random.randrange(MAINTAINED)
            self.extend(self.maintenance, {number: self.files[number]})
            if self.random.random() < 0.2:
                self.merge(self.maintenance)
                if self.random.random() < 0.02:  # A release: maintenance starts again from here.
                    self.maintenance.tip[0] = self.main
        elif len(self.topics) < OPEN_BRANCHES:
            self.topics.append(Branch([self.main], self.some_files(), {}))
            self.extend(self.topics[-1], self.topics[-1].base)
        elif roll < 0.85:
            topic = self.random.choice(self.topics)
            self.extend(topic, topic.base)
        else:
            self.merge(self.topics.pop(self.random.randrange(OPEN_BRANCHES)))

    def run_until(self, count: int, tag: str) -> None:
        while self.count < count:
            self.step()
        self.land(*self.change(self.main, self.some_files()))
        self.out.write(f"reset refs/tags/{tag}\nfrom :{self.main}\n")


def generate(directory: Path, commits: int) -> None:
    subprocess.run(["git", "init", "--quiet", "-b", "main", directory], check=True)
    command = ["git", "-c", "core.compression=1", "fast-import", "--quiet"]
    with subprocess.Popen(command, cwd=directory, stdin=subprocess.PIPE, text=True) as git:
        assert git.stdin
        generator = Generator(git.stdin)
        generator.run_until(commits // 10, "tenth")
        generator.run_until(commits, "all")
    subprocess.run(["git", "reset", "--quiet", "--hard", "all"], cwd=directory, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=lambda text: Path(text).resolve())
    parser.add_argument("--commits", type=int, default=400_000)
    args = parser.parse_args()
    if not args.directory.exists():
        generate(args.directory, args.commits)
    seconds = []
    for tag in ("tenth", "all"):
        count = subprocess.check_output(["git", "rev-list", "--count", tag], cwd=args.directory)
        shutil.rmtree(args.directory / ".git" / "jitpredict", ignore_errors=True)
        timing = mine(args.directory, "--rev", tag)
        seconds.append(timing.seconds)
        print(f"{int(count):,} commits: {timing}", flush=True)
    print(f"ten times the commits take {seconds[1] / seconds[0]:.1f}x the time")


if __name__ == "__main__":
    main()
