"""Timing a command, with the peak memory of all of its processes together."""

import os
import resource
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

JITPREDICT = (sys.executable, "-P", "-m", "jitpredict")
# An installed package has its bytecode; without it each start would compile the modules again.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | {
    "DO_NOT_TRACK": "1"
}


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The sum of the processes' own memory, sampled; mapped files such as git's packs apart. Linux only."""
    stderr: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU, {self.megabytes:,.0f} MB)"


def timed(
    command: Sequence[str | Path],
    cwd: str | Path = ".",
    feed: str = "",
    env: Mapping[str, str] | None = None,
    sample_every: float | None = 0.05,
) -> Timing:
    """Sampling the memory slows a short command, so time that with `sample_every` None."""
    pipe, env = subprocess.PIPE, {**_ENVIRONMENT, **(env or {})}
    cpu, start = _children_cpu(), time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, env=env, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe)
    samples, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(sample_every):
            samples.append(_tree_kilobytes(process.pid))

    if sample_every:
        threading.Thread(target=sample, daemon=True).start()
    errors = process.communicate(feed.encode())[1].decode(errors="replace")
    seconds = time.perf_counter() - start
    done.set()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed: {errors}")
    return Timing(seconds, _children_cpu() - cpu, max(samples) / 1024, errors)


def sampling(turn: int) -> float | None:
    """For a short command's turns: the first fills the caches and measures memory, the others time it."""
    return None if turn else 0.002


def typical(turns: Sequence[Timing]) -> Timing:
    """The first turn's memory, and the median times of the others."""
    first, *others = turns
    return Timing(median(t.seconds for t in others), median(t.cpu_seconds for t in others), first.megabytes)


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


def git(clone: Path, *args: str, env: Mapping[str, str] | None = None) -> str:
    """Without hooks."""
    command = ["git", "-c", f"core.hooksPath={os.devnull}", *args]
    out = subprocess.check_output(command, cwd=clone, env={**_ENVIRONMENT, **(env or {})})
    return out.decode(errors="replace").strip()


def signed(name: str, email: str, date: str) -> dict[str, str]:
    """The environment for a commit by this person."""
    who = {"NAME": name, "EMAIL": email, "DATE": date}
    return {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}


def state(clone: Path) -> Path:
    """The folder of the store and the model."""
    return clone / ".git" / "jitpredict"


def set_state(clone: Path, copy: Path | None) -> None:
    shutil.rmtree(state(clone), ignore_errors=True)
    if copy:
        shutil.copytree(copy, state(clone))


def throwaway_clone(repository: str | Path, directory: str | Path) -> Path:
    """A clone that shares the objects, so that a benchmark leaves nothing in the original."""
    clone = Path(directory, Path(repository).resolve().name)
    subprocess.run(["git", "clone", "--quiet", "--shared", repository, clone], check=True)
    return clone


def mine(repository: Path, *options: str) -> Timing:
    return timed([*JITPREDICT, "mine", "--out", repository / ".git" / "rows.csv", *options], repository)
