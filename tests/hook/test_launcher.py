"""`hooks/run`, which starts jitpredict from a checkout in which nothing is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hooked import risky, script

from jitpredict.errors import describe_failure

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path):
    for name in ("jitpredict", "hooks", "models"):
        shutil.copytree(ROOT / name, tmp_path / "a copy" / name, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "a copy"


@pytest.fixture
def launch(started, checkout, tmp_path):
    script(tmp_path / "old/python3", "exit 0")  # An old Python answers the launcher's question with nothing.
    script(tmp_path / "new/python3.12", f'exec "{sys.executable}" "$@"')

    def run(*args, **env):
        path = os.pathsep.join([".", str(tmp_path / "old"), str(tmp_path / "new"), os.environ["PATH"]])
        command, env = ["sh", checkout / "hooks/run", *args], os.environ | {"PATH": path} | env
        return subprocess.run(command, cwd=started.path, env=env, capture_output=True, text=True)

    return run


def test_it_passes_over_an_old_python_and_runs_nothing_of_the_repository(started, checkout, launch):
    started.write(risky())
    started.git("add", "-A")
    started.write({f"{name}.py": "open('ran', 'w')" for name in ("json", "sitecustomize", "jitpredict")})
    script(started.path / "python3", "touch ran")
    done = launch("hook", "pre-commit", PYTHONPATH=".", PYTHONDONTWRITEBYTECODE="1")
    assert done.returncode == 0 and "flagged as buggy" in done.stdout + done.stderr
    assert not (started.path / "ran").exists()
    cache = checkout / "jitpredict/__pycache__"
    assert (cache / "python").read_text() == os.path.realpath(sys.executable) + "\n"
    assert list(cache.glob("errors.*.pyc"))


@pytest.mark.parametrize("python", ["old/python3", "absent"])
@pytest.mark.parametrize(("command", "status"), [("hook pre-commit", 0), ("gate", 2)])
def test_no_usable_python_is_one_line(launch, tmp_path, python, command, status):
    done = launch(*command.split(), JITPREDICT_PYTHON=str(tmp_path / python))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert "Python 3.11 or later was not found" in done.stderr


def test_a_python_that_broke_or_went_away_is_replaced(checkout, launch, tmp_path):
    launch("--version")
    broken = script(tmp_path / "broken", "exit 1")
    (checkout / "jitpredict/__pycache__/python").write_text(f"{broken}\n")
    done = launch("hook", "pre-commit")
    assert done.returncode == 0 and "ended with status 1" in done.stderr
    assert launch("--version").returncode == 0
    (checkout / "jitpredict/__pycache__/python").write_text(f"{tmp_path}/absent\n")
    assert launch("--version").returncode == 0


def test_only_the_commands_that_learn_need_libraries(started, launch):
    started.commit("Add the engine", risky())
    for command in ("score HEAD", "review HEAD~..HEAD", "gate HEAD~..HEAD --fail-on=never"):
        assert launch(*command.split()).returncode == 0
    for command in ("train", "evaluate", "report --out=risk.html"):
        done = launch(*command.split())
        assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "`pip install .`" in done.stderr


def test_a_missing_extra_is_named():
    assert "[plots]" in describe_failure(ModuleNotFoundError(name="matplotlib"))
    assert "internal error" in describe_failure(ModuleNotFoundError(name="jitpredict.absent"))
