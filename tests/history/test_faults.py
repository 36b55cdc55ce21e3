"""Whatever happens to a run or to its files, the next run gives the rows of a fresh one."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from generated import generate
from mined import forget, mined, on_history

from jitpredict.errors import JitError
from jitpredict.history.store.files import writer_lock
from jitpredict.parallel.workers import Workers

MINE = """
import os, resource, signal
from jitpredict.__main__ import main
from jitpredict.history import history
from jitpredict.history.store import database

def on_call(owner, name, count, sent):
    function, calls = getattr(owner, name), iter(range(1, 10**9))
    def counted(*args, **options):
        if next(calls) == count:
            os.killpg(0, sent)
        return function(*args, **options)
    setattr(owner, name, counted)

signal.signal(signal.SIGINT, signal.default_int_handler)
history._SAVE_EVERY, history._SMALLEST_BATCH, history._SAVE_SECONDS = 10, 10, 10**6
{}
main()
"""


@pytest.fixture
def expected(repo):
    generate(repo, 5, 60)
    rows = mined(repo)
    forget(repo)
    return rows


def start(repo, fault=""):
    command = [sys.executable, "-P", "-c", MINE.format(fault), "mine", "--out", "-", "--jobs", "2"]
    pipe, env = subprocess.PIPE, os.environ | {"TMPDIR": str(repo.path.parent)}
    return subprocess.Popen(command, cwd=repo.path, stdout=pipe, stderr=pipe, env=env, start_new_session=True)


def store(repo):
    (path,) = (repo.path / ".git/jitpredict").glob("*.sqlite")
    return path


@pytest.mark.parametrize(
    "where", ["os, 'replace', 3", "database.Database, 'add_commit', 25", "database, 'pack', 100"]
)
def test_killed(repo, expected, where):
    process = start(repo, f"on_call({where}, signal.SIGKILL)")
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert mined(repo) == expected


def test_interrupted(repo, expected):
    process = start(repo, "history._PARALLEL_FROM = 1; on_call(database.Database, 'save', 2, signal.SIGINT)")
    out, err = process.communicate()
    assert (process.returncode, out) == (130, b"")
    assert b"Traceback" not in err
    assert not list(repo.path.parent.glob("jitpredict-*"))
    assert on_history(repo, lambda history: history.size) == 10
    assert mined(repo) == expected


def test_a_slow_run_saves_by_time(repo, expected):
    slow = "history._SAVE_SECONDS = -1; on_call(database.Database, 'add_commit', 6, signal.SIGKILL)"
    start(repo, slow).communicate()
    assert on_history(repo, lambda history: history.size) == 5
    assert mined(repo) == expected


@pytest.mark.parametrize("room", [10, 200_000])
def test_a_full_disk(repo, expected, room):
    process = start(repo, f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))")
    out, err = process.communicate()
    assert (process.returncode, out) == (2, b"")
    assert len(err.splitlines()) == 1
    assert b"free space" in err
    assert mined(repo) == expected


def test_miners_at_once(repo, expected):
    processes = [start(repo) for _ in range(3)]
    tables = {process.communicate()[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert [len(table.splitlines()) for table in tables] == [len(expected) + 1]
    assert mined(repo) == expected


def test_a_limited_update_never_waits_for_the_writer(repo, expected):
    head = repo.git("rev-parse", "HEAD")
    mined(repo, "HEAD~")

    def update(history):
        with writer_lock(history.path + ".lock", None):
            return history.update([head], limit=5) and history.node(head).hash

    assert on_history(repo, update) == head
    assert on_history(repo, lambda history: history.database.number(head)) is None
    forget(repo)
    assert on_history(repo, lambda history: history.update([head], limit=5)) is False


def test_a_damaged_store(repo, expected):
    mined(repo, "HEAD~2")
    path, rng = store(repo), random.Random(0)
    good = path.read_bytes()
    damaged = [b"", b"no database" * 99, good[:100], good[: len(good) // 2], good[:-1]]
    places = [18, 19, 47, 63, good.index(b"CREATE TABLE") + 3, good.index(b"generation")]
    for at in places + rng.sample(range(len(good)), 8):
        damaged.append(good[:at] + bytes([good[at] ^ 0x85]) + good[at + 1 :])
    for content in damaged:
        path.write_bytes(content)
        assert mined(repo) == expected


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE versions SET key = key + 1",
        "DELETE FROM versions WHERE number > 5",
        "DELETE FROM commits WHERE number = 3",
        "DELETE FROM authors WHERE id < 3",
        "UPDATE revisions SET data = NULL",
        "DROP TABLE missing",
    ],
)
def test_wrong_values_in_a_valid_file(repo, expected, damage):
    mined(repo, "HEAD~2")
    with closing(sqlite3.connect(store(repo), isolation_level=None)) as connection:
        connection.execute(damage)
    assert mined(repo) == expected


def test_every_file_damaged(repo, expected):
    mined(repo, "HEAD~2")
    for path in (repo.path / ".git/jitpredict").rglob("*"):
        if path.is_file():
            path.write_text("[damaged")
    assert mined(repo) == expected


def test_a_worker_reports_its_error_or_its_death():
    with closing(Workers(1)) as workers:
        assert list(workers.map(pow, [(2, n) for n in range(6)])) == [1, 2, 4, 8, 16, 32]
        with pytest.raises(ZeroDivisionError):
            workers.submit(divmod, 1, 0)()
        with pytest.raises(JitError, match="ended with status 9"):
            workers.submit(os._exit, 9)()
