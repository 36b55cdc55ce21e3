"""Timing a command, with the peak memory of all of its processes together."""

import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

JITPREDICT = (sys.executable, "-P", "-m", "jitpredict")


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The sum of the processes' own memory, sampled; mapped files such as git's packs apart. Linux only."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU, {self.megabytes:,.0f} MB)"


def timed(command: Sequence[str | Path], cwd: str | Path = ".") -> Timing:
    # An installed package has its bytecode; without it each start would compile the modules again.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    cpu, start = _children_cpu(), time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    samples, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(0.05):
            samples.append(_tree_kilobytes(process.pid))

    threading.Thread(target=sample, daemon=True).start()
    errors = process.communicate()[1]
    seconds = time.perf_counter() - start
    done.set()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed: {errors.decode(errors='replace')}")
    return Timing(seconds, _children_cpu() - cpu, max(samples) / 1024)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tree_kilobytes(pid: int) -> int:
    total = 0
    with suppress(OSError, IndexError):  # The process may end at any moment.
        total += int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0])
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_tree_kilobytes(int(child)) for child in listing.read_text().split())
    return total


def throwaway_clone(repository: str | Path, directory: str | Path) -> Path:
    """A clone that shares the objects, so that a benchmark leaves nothing in the original."""
    clone = Path(directory, Path(repository).resolve().name)
    subprocess.run(["git", "clone", "--quiet", "--shared", repository, clone], check=True)
    return clone


def mine(repository: Path, *options: str) -> Timing:
    return timed([*JITPREDICT, "mine", "--out", repository / ".git" / "rows.csv", *options], repository)
