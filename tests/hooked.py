"""Changes that every model judges alike, and ways to watch the hooks at work."""

import os
import re
import subprocess
import time
from itertools import count

import pytest

START = {"README.md": "# A project\n", "src/app.py": "def main():\n    return 0\n"}
_serial = count()


def harmless():
    return {"README.md": f"# A project\n\nNote {next(_serial)}.\n"}


def risky(functions=50):
    """Eight lines of branchy code for each function."""
    n = next(_serial)
    body = (
        "def step_{n}_{i}(items, limit):\n    for item in items:\n        if item.size > limit + {i}:\n"
        "            while item.pending and not item.done_{i}:\n                item.retry({n}, {i})\n"
        "        elif item.parent is None or item.age < {i}:\n            raise ValueError(item)\n"
        "    return {i}\n"
    )
    return {f"src/engine_{n}.py": "".join(body.format(n=n, i=i) for i in range(functions))}


def attempt(repo, files, *options, message="Change things", **more):
    """Stage the files and run a real `git commit`."""
    repo.now += 60
    repo.stage(files)
    return repo.try_git("commit", "-q", "-m", message, *options, **more)


def verdicts(done):
    """The verdicts that a git command showed. It must have succeeded."""
    assert done.returncode == 0, done.stdout + done.stderr
    return shown(done)


def shown(done):
    text = done.stdout + done.stderr
    assert "Traceback" not in text and "internal error" not in text, text
    said = r"(?:jitpredict:|\":)(?: now| \w{10} is)? (?:flagged as (buggy)|(clean))"
    return [buggy or clean for buggy, clean in re.findall(said, re.sub(r"\x1b\[[\d;]*m", "", text))]


def script(path, body, shebang="#!/bin/sh"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{shebang}\n{body}\n")
    path.chmod(0o755)
    return path


def snapshot(folder):
    return {
        path: (os.readlink(path) if path.is_symlink() else path.read_bytes(), path.lstat().st_mode)
        for path in folder.rglob("*")
        if not path.is_dir()
    }


def add_remote(repo, path):
    subprocess.run(["git", "init", "-q", "--bare", str(path)], check=True)
    repo.git("remote", "add", "origin", str(path))


def pull_many(repo, commits):
    """Add commits as a pull would: no hook sees them."""
    head = repo.git("rev-parse", "HEAD")
    stream = "".join(
        f"commit refs/heads/main\ncommitter bo <bo@example.com> {repo.now + i} +0000\ndata 4\nWork\n"
        + (f"from {head}\n" if i == 0 else "")
        + f"M 644 inline src/counter.py\ndata <<END\ncount = {repo.now + i}\nEND\n"
        for i in range(commits)
    )
    repo.git("fast-import", "--quiet", feed=stream)
    repo.git("reset", "-q", "--hard")
    repo.now += commits


def wait_for_update(repo):
    """Until a background update has ended; returns its failure, if any."""
    outcome = repo.path / ".git/jitpredict/update.outcome"
    for _ in range(3000):
        if outcome.exists():
            return outcome.read_text()
        time.sleep(0.1)
    return pytest.fail("no background update ended")
