"""Whatever ends a training, the model from before goes on working."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from hooked import attempt, harmless, verdicts
from mined import mined
from planted import call, live_model, scored

# Stops the real command where a function is called, says so, and goes on at a line of input.
PAUSED = """
import signal, sys
from pkgutil import resolve_name
from jitpredict.__main__ import main

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it ignored.
owner, name = sys.argv.pop(1).rsplit(".", 1)
real = getattr(resolve_name(owner), name)
def pause(*args, **options):
    setattr(resolve_name(owner), name, real)
    print("paused", flush=True)
    sys.stdin.readline()
    return real(*args, **options)
setattr(resolve_name(owner), name, pause)
main()
"""
MINING, TUNING, SAVING = (
    "jitpredict.history.store.database:Database.save",
    "jitpredict.learning.race._record",
    "os.fsync",
)


@pytest.fixture
def start(work, tmp_path):
    processes = []

    def start(point, *args):
        command = [sys.executable, "-c", PAUSED, point, "train", "--harmonies", "1", *args]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        env = os.environ | {"TMPDIR": str(tmp_path)}
        process = subprocess.Popen(
            command, cwd=work.path, env=env, text=True, start_new_session=True, **pipes
        )
        processes.append(process)
        assert process.stdout.readline() == "paused\n", process.stderr.read()
        return process

    yield start
    for process in processes:
        process.kill()
        with suppress(ValueError):  # The test has read it to the end.
            process.communicate()


def drafts(repo):
    return list(live_model(repo).parent.glob("*.tmp"))


def forget_store(repo):
    for path in live_model(repo).parent.glob("store-*"):
        path.unlink()


def test_kills_leave_the_model_and_the_next_run_is_as_a_fresh_one(planted, work, start):
    before = scored(work)
    for point in (MINING, SAVING):
        forget_store(work)
        process = start(point)
        process.kill()
        assert process.communicate()[1].count("Traceback") == 0
        assert live_model(work).read_bytes() == live_model(planted.repo).read_bytes()
        assert scored(work) == before
    (draft,) = drafts(work)
    os.utime(draft, (0, 0))
    call(work, "train")
    assert not drafts(work) and live_model(work).read_bytes() == live_model(planted.repo).read_bytes()
    assert mined(work) == mined(planted.repo)


def test_ctrl_c_ends_the_workers_too_and_says_nothing(planted, work, start):
    process = start(TUNING, "--jobs", "2")
    os.killpg(process.pid, signal.SIGINT)
    errors = [line for line in process.communicate()[1].splitlines() if line and " of " not in line]
    assert (process.returncode, errors) == (130, [])
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert not drafts(work) and live_model(work).read_bytes() == live_model(planted.repo).read_bytes()


@pytest.mark.parametrize("cold", [False, True])
def test_a_full_disk(planted, work, cold):
    before, limits = scored(work), resource.getrlimit(resource.RLIMIT_FSIZE)
    if cold:
        forget_store(work)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
    try:
        done = call(work, "train", "--harmonies", "1", expect=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "free space" in done.err.splitlines()[-1] and not done.out and not drafts(work)
    assert live_model(work).read_bytes() == live_model(planted.repo).read_bytes()
    assert scored(work) == before


def test_two_trainings_and_a_commit_at_once(work, start, monkeypatch):
    call(work, "install")
    work.git("-c", "core.hooksPath=/dev/null", "commit", "-q", "--allow-empty", "-m", "Unmined")
    first = start(MINING)
    assert verdicts(attempt(work, harmless())) == ["clean"]
    notices = []

    def let_the_first_go_on(text):
        notices.append(text)
        print(file=first.stdin, flush=True)

    monkeypatch.setattr("jitpredict.output.console.notice", let_the_first_go_on)
    call(work, "train", "--harmonies", "1")
    out, errors = first.communicate()
    assert first.returncode == 0 and "Saved the model" in out, errors
    assert "waiting for another" in notices[0] and not drafts(work) and scored(work)[0]["model"] == "local"
