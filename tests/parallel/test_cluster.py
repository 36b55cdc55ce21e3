"""Many repositories and the harmony search, on local processes and on a real Dask cluster."""

import gc
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from joblib import Parallel, delayed
from planted import call, live_model, plant, refusal
from repos import Repo
from tasks import die_if, die_once, fail

from jitpredict.errors import JitError
from jitpredict.learning.cluster import back_end
from jitpredict.parallel.joblib_backend import Expendable

LOOPBACK = "127.0.0.1"


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen


@contextmanager
def dask_cluster(folder, workers):
    distributed = pytest.importorskip("distributed")
    card = folder / "scheduler.json"
    common = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "DASK_"))}
    env |= {"PYTHONPATH": str(Path(__file__).parents[1]), "HOME": str(folder), "OMP_NUM_THREADS": "1"}
    env |= {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0", "DASK_TEMPORARY_DIRECTORY": str(folder)}
    processes = []

    def start(*args):
        command = [sys.executable, "-m", "dask", *args, *common, "--scheduler-file", str(card)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        processes.append(subprocess.Popen(command, cwd=folder, env=env, **quiet))

    try:
        start("scheduler", "--port", "0")
        for _ in range(workers):
            start("worker", "--nthreads", "1", "--no-nanny")
        with distributed.Client(scheduler_file=str(card), set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
            address = client.scheduler.address
        yield Cluster(address, processes[0])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def closed_port():
    """Bound, so that nobody else takes it, but not listening."""
    with socket.socket() as held:
        held.bind((LOOPBACK, 0))
        yield f"{LOOPBACK}:{held.getsockname()[1]}"


def one_worker_dies(tmp_path):
    marker = str(tmp_path / "died")
    assert Parallel(n_jobs=2)(delayed(die_once)(marker, n) for n in range(6)) == list(range(6))
    assert os.path.isdir(marker)
    with pytest.raises(JitError, match=r"^a cause; a remedy$"):
        Parallel(n_jobs=2)([delayed(fail)()])


def test_a_cluster_gives_the_local_result_and_outlives_faults(planted, work, tmp_path, monkeypatch):
    others = [plant(tmp_path / f"other{seed}", seed, 200).repo.path for seed in (2, 3, 4)]
    listing = tmp_path / "repos.txt"
    lines = ["# Ours", *others, "", Repo(tmp_path / "empty").path, work.path.as_uri()]
    listing.write_text("".join(f"{line}\r\n" for line in lines), encoding="utf-8-sig")
    many = ("train", "--repos", listing, "--repo", "../other2/", "--model", tmp_path / "many.json")
    search = ("evaluate", "--classifier", "dt-hs", "--hms", "2", "--mi", "1", "--format", "json")
    local = call(work, *many, "--jobs", "1"), (tmp_path / "many.json").read_bytes()
    assert "Mined 4 of 5 repositories: 1,100 commits" in local[0].out
    listing.write_text("\n".join(map(str, reversed(lines))))
    searched = call(work, *search, "--jobs", "1").out

    with dask_cluster(tmp_path, 2) as cluster:
        there = ("--scheduler", cluster.address)
        done = call(work, *many, *there)
        assert (done.out, (tmp_path / "many.json").read_bytes()) == (local[0].out, local[1])
        assert f"left out {tmp_path / 'empty'}: this repository has no commits" in done.err
        assert call(work, *search, *there).out == searched
        live_model(work).unlink()
        call(work, "train", *there)
        assert live_model(work).read_bytes() == live_model(planted.repo).read_bytes()

        with monkeypatch.context() as patch:
            patch.setattr("jitpredict.parallel.dask_pool._RELEASES", "jitpredict 0.0")
            assert "install" in call(work, *many, *there, expect=2).err.splitlines()[-1]
        monkeypatch.setattr("jitpredict.parallel.dask_pool.WORKER_SECONDS", 1)
        logged = []
        monkeypatch.setattr("logging.StreamHandler.emit", lambda _, record: logged.append(record))
        with back_end(cluster.address):
            one_worker_dies(tmp_path)
            with pytest.raises(JitError, match="has had no worker"):
                Parallel()([delayed(die_if)(True)])
            cluster.scheduler.kill()
            with pytest.raises(JitError, match="lost the Dask scheduler"):
                Parallel()([delayed(die_if)(False)])
        assert not logged


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::pytest.PytestUnraisableExceptionWarning")
def test_a_failure_ends_the_other_tasks_without_a_trace(tmp_path, caplog):
    with dask_cluster(tmp_path, 2) as cluster:
        for _ in range(12):
            with pytest.raises(JitError, match=r"^a cause; a remedy$"), back_end(cluster.address):
                Parallel(pre_dispatch="all")([delayed(fail)(), *[delayed(time.sleep)(0.02)] * 12])
        gc.collect()
    assert not [record for record in caplog.records if record.name == "asyncio"]


def test_a_scheduler_that_stops_answering_is_one_line(tmp_path, monkeypatch):
    with dask_cluster(tmp_path, 1) as cluster, back_end(cluster.address):
        monkeypatch.setattr("jitpredict.parallel.dask_pool.WORKER_SECONDS", 1)
        monkeypatch.setattr("jitpredict.parallel.dask_pool.CONNECT_SECONDS", 1)
        cluster.scheduler.send_signal(signal.SIGSTOP)
        with pytest.raises(JitError, match="lost the Dask scheduler"):
            Parallel()([delayed(die_if)(False)])


def test_a_killed_process_costs_only_its_task(tmp_path):
    with back_end(None, 2):
        one_worker_dies(tmp_path)
        results = Parallel(n_jobs=2)(delayed(Expendable(die_if))(n == 1, n) for n in range(4))
        assert "died at every try" in results.pop(1) and results == [0, 2, 3]
        with pytest.raises(JitError, match="a task failed: its process died"):
            Parallel(n_jobs=2)([delayed(die_if)(True)])


def test_workers_import_nothing_from_the_repository(repo, monkeypatch):
    repo.write({f"{name}.py": "open('ran', 'w')\n" for name in ("joblib", "pickle", "numpy")})
    monkeypatch.chdir(repo.path)
    with back_end(None, 2):
        assert Parallel(n_jobs=2)([delayed(os.getpid)()]) != [os.getpid()]
    assert not (repo.path / "ran").exists()


def test_an_unreachable_scheduler_is_one_line(work, closed_port, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("jitpredict.parallel.dask_pool.CONNECT_SECONDS", 0.2)
    before = live_model(work).read_bytes()
    for address in (f"tcp://{closed_port}", f"nonsense://{closed_port}", ""):
        assert "cannot reach a Dask scheduler" in refusal(work, "train", "--scheduler", address)
    assert live_model(work).read_bytes() == before


def test_without_dask_the_extra_is_named(work, closed_port, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "jitpredict.parallel.dask_pool", raising=False)
    assert "jitpredict[dask]" in refusal(work, "train", "--scheduler", closed_port)


@pytest.mark.parametrize(
    "url",
    ["http://me:s3cret@{}/a.git", "http://s3cret@{}/a.git", "http://{}/a?key=s3cret", "HTTP://s3cret@{}/a"],
)
def test_credentials_are_never_printed(repo, closed_port, url, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    url = url.format(closed_port)
    done = call(repo, "train", "--repo", url, "--model", "m.json", "--jobs", "1", expect=2)
    alone = call(repo, "-C", url, "train", expect=2)
    assert "left out" in done.err and closed_port in done.err
    assert "s3cret" not in str((done, alone))
