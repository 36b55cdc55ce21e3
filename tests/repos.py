"""Real git repositories for tests, and ways to run the product on them."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

DAY = 86_400
START = 1_600_000_000


def code(name, count, start=0):
    """Distinct lines of Python."""
    return "".join(f"{name}_{i} = compute_{name}({i})\n" for i in range(start, start + count))


def jitpredict(*args, cwd=None, env=None, expect=0, feed=None):
    done = subprocess.run(
        [sys.executable, "-m", "jitpredict", *map(str, args)],
        cwd=cwd,
        env={**os.environ, "JITPREDICT_DEBUG": "1", **(env or {})},
        input=feed,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert expect is None or done.returncode == expect, done.stdout + done.stderr
    return done


class Repo:
    """Each commit is a day after the last, unless told otherwise."""

    def __init__(self, path, *init_options, create=True):
        self.path = Path(path)
        self.now = START
        if create:
            self.path.mkdir(parents=True)
            self.git("init", "-q", "-b", "main", *init_options)

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(path))
        copy = Repo(path, create=False)
        copy.now = self.now
        return copy

    def environment(self, author="ann"):
        who = {"NAME": author, "EMAIL": f"{author}@example.com", "DATE": f"@{self.now} +0000"}
        return {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}

    def try_git(self, *args, author="ann", env=None, feed=None):
        env = {**os.environ, **self.environment(author), **(env or {})}
        return subprocess.run(
            ["git", *args],
            cwd=self.path,
            env=env,
            input=feed,
            capture_output=True,
            text=True,
            errors="surrogateescape",
        )

    def git(self, *args, **options):
        done = self.try_git(*args, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Maps paths to text or bytes; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, message="Add a feature", files=None, author="ann", days=1):
        self.now += int(days * DAY)
        self.stage(files or {})
        self.git("commit", "-q", "--allow-empty", "-m", message, author=author)
        return self.git("rev-parse", "HEAD")

    def merge(self, *branches, message="Merge"):
        self.now += DAY
        self.git("merge", "-q", "--no-ff", "--allow-unrelated-histories", "-m", message, *branches)
        return self.git("rev-parse", "HEAD")

    def run(self, *args, env=None, **options):
        return jitpredict(*args, cwd=self.path, env={**self.environment(), **(env or {})}, **options)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--format", "json", **options).stdout)

    def rows(self, *args):
        """What `mine` writes, by commit; numbers as floats."""
        text = ("commit", "date", "author", "found_at")
        reader = csv.DictReader(io.StringIO(self.run("mine", "--out", "-", *args).stdout))
        return {row["commit"]: {k: v if k in text else float(v) for k, v in row.items()} for row in reader}
