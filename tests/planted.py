"""A history in which one file is fault-prone, whatever the size of a change, and the command, in-process."""

import io
import json
import random
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from typing import NamedTuple
from unittest import mock

import pytest
from mined import on_history
from repos import DAY, START, Repo

from jitpredict.__main__ import _run_command
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.training.samples import Samples

FRAGILE = "src/parser.py"
FILES = [FRAGILE, *(f"src/{name}.py" for name in ("cache", "view", "store", "clock", "queue"))]


class Planted(NamedTuple):
    repo: Repo
    hashes: list[str]
    buggy: set[str]


def statements(rng, count):
    """Distinct lines of Python, of several shapes."""
    shapes = ("value_{0} = compute({0})\n", "if ready_{0}: send({0})\n", "report(total_{0}, {0})\n")
    return [rng.choice(shapes).format(rng.getrandbits(40)) for _ in range(count)]


def import_changes(repo, changes, step=2 * DAY):
    """`changes` are pairs of a message and the files written. Returns the commits' hashes."""
    script = []
    for mark, (message, files) in enumerate(changes, 1):
        author = ("annika", "bogdan", "chiyo")[mark % 3]
        script.append(f"commit refs/heads/main\nmark :{mark}\n")
        script.append(f"committer {author} <{author}@example.com> {START + mark * step} +0000\n")
        script.append(f"data {len(message)}\n{message}\n")
        script += [f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()]
        script.append(f"\nget-mark :{mark}\n")
    hashes = repo.git("fast-import", "--quiet", feed="".join(script)).split()
    repo.git("reset", "-q", "--hard")
    repo.now = START + len(changes) * step
    return hashes


def plant(path, seed=1, count=500, step=2 * DAY):
    """Each fix rewrites one line of an earlier commit. A shorter history is the start of a longer one."""
    rng = random.Random(seed)
    texts = {name: statements(rng, 10) for name in FILES}
    changes = [("Start", {name: "".join(lines) for name, lines in texts.items()})]
    open_bugs, buggy = [], []
    while (number := len(changes)) < count:
        if open_bugs and open_bugs[0][0] + 5 < number:
            culprit, name, line = open_bugs.pop(0)
            texts[name][texts[name].index(line)] = f"mended_{number} = check({number})\n"
            buggy.append(culprit)
            changes.append((f"Fix a crash in step {culprit}", {name: "".join(texts[name])}))
        elif rng.random() < 0.1:
            changes.append((f"Describe step {number}", {"README.md": f"Step {number}.\n"}))
        else:
            name = FRAGILE if rng.random() < 0.25 else rng.choice(FILES[1:])
            added = statements(rng, rng.randint(1, 8))
            texts[name] += added
            if rng.random() < (0.8 if name == FRAGILE else 0.03):
                open_bugs.append((number, name, rng.choice(added)))
            changes.append((f"Add step {number}", {name: "".join(texts[name])}))
    repo = Repo(path)
    hashes = import_changes(repo, changes, step)
    return Planted(repo, hashes, {hashes[number] for number in buggy})


def copy(repo, path):
    """With its store and its model."""
    shutil.copytree(repo.path, path)
    copied = Repo(path, create=False)
    copied.now = repo.now
    return copied


class Done(NamedTuple):
    status: int
    out: str
    err: str


def call(repo, *args, expect=0, feed=""):
    """`jitpredict ARGS` in the repository, without the cost of starting Python."""
    words, out, err = list(map(str, args)), io.StringIO(), io.StringIO()
    with (
        chdir(repo.path),
        mock.patch.dict("os.environ", repo.environment() | {"JITPREDICT_DEBUG": "1"}),
        mock.patch("sys.stdin", io.StringIO(feed)),
        mock.patch("gc.disable"),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        done = Done(_run_command(words, ".", words), out.getvalue(), err.getvalue())
    assert "Traceback" not in done.err and "internal error" not in done.err, done.err
    assert expect is None or done.status == expect, done.out + done.err
    return done


def refusal(repo, *args):
    """The one line with which the command ends, which gives a cause and a remedy."""
    done = call(repo, *args, expect=2)
    assert not done.out and done.err.count("\n") == 1, done
    return done.err


def scored(repo, *args, **options):
    return json.loads(call(repo, "score", *args, "--format", "json", **options).out)["commits"]


@cache
def _trained(folder):
    planted = plant(folder / "planted")
    return planted, call(planted.repo, "train").out


@pytest.fixture
def planted(tmp_path_factory):
    """Built and trained once for all tests, so change only a `copy` of it."""
    return _trained(tmp_path_factory.getbasetemp())[0]


@pytest.fixture
def summary(tmp_path_factory):
    """What `train` printed for that history."""
    return _trained(tmp_path_factory.getbasetemp())[1]


@pytest.fixture
def work(planted, tmp_path):
    return copy(planted.repo, tmp_path / "work")


def live_model(repo):
    return repo.path / ".git/jitpredict/model.json"


def samples_of(repo):
    return Samples.of(on_history(repo, lambda history: load_dataset(history, Selection())))
