import os
import subprocess
import sys
import time

import pytest
from hooked import harmless, risky
from repos import jitpredict

from jitpredict import __main__ as entry
from jitpredict.cli.commands import uninstall
from jitpredict.hook import STAGES
from jitpredict.hook.limits import OutOfTime, time_limit


@pytest.mark.parametrize("stage", STAGES)
def test_the_hook_imports_only_the_standard_library(started, stage):
    started.git("switch", "-qc", "topic")
    started.commit("Docs", harmless())
    started.git("switch", "-q", "main")
    started.merge("topic")
    head = started.commit("Fix the engine", risky() | {".jitpredict.toml": "exclude = ['old/']"})
    started.stage(risky())
    feed = f"refs/heads/main {head} refs/heads/main {'0' * 40}\n"
    done = started.run("hook", stage, ".git/COMMIT_EDITMSG", env={"PYTHONPROFILEIMPORTTIME": "1"}, feed=feed)
    imported = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    after_start = {name.partition(".")[0] for name in imported[imported.index("jitpredict") :]}
    assert "flagged as buggy" in done.stdout
    assert after_start - sys.stdlib_module_names == {"jitpredict"}


def test_a_harmless_commit_loads_no_reader_of_fixes_or_statements(started):
    started.run("score", "HEAD")
    started.stage(harmless())
    done = started.run("hook", "pre-commit", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "clean" in done.stdout and "jitpredict.scoring.scorer" in imported
    assert not {"jitpredict.labels", "jitpredict.messages", "jitpredict.source.tree"} & imported


@pytest.mark.parametrize("args", [["pre-commit"], ["no-such-stage"], []])
def test_the_hook_exits_0_after_one_line_on_its_own_failures(tmp_path, args):
    done = jitpredict("hook", *args, cwd=tmp_path)
    assert done.stdout == "" and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "args", [["--version"], ["doctor"], ["score", "HEAD", "--format=json"], ["mine", "--out", "-"]]
)
def test_the_quick_commands_start_without_typer(started, args):
    done = started.run(*args, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout and "jitpredict.errors" in done.stderr and "typer" not in done.stderr


@pytest.mark.parametrize("args", [["score", "HEAD", "--format=json"], ["hook", "pre-commit"], ["files"]])
def test_no_module_is_imported_from_the_current_directory(started, tmp_path, args):
    trap = f"open({str(tmp_path / 'ran')!r}, 'a').write(__name__)\n"
    started.stage({f"{name}.py": trap for name in ("json", "sqlite3", "typer", "lizard", "lizard_languages")})
    started.run(*args, expect=None)
    assert not (tmp_path / "ran").exists()


def test_a_block_exits_1(started):
    started.stage(risky() | {".jitpredict.toml": 'block = "high"'})
    jitpredict("-C", started.path, "hook", "pre-commit", expect=1)


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["nonsense"],
        ["score", "--format", "xml"],
        ["install", "--hook", "nonsense"],
        ["install"],
        ["doctor"],
    ],
)
def test_usage_errors_and_failures_exit_2(tmp_path, args):
    assert jitpredict(*args, cwd=tmp_path, expect=2).stderr


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt, 130), (EOFError, 2), (ZeroDivisionError, 2), (SystemExit(1), 1)]
)
@pytest.mark.parametrize("through_typer", [[], ["--"]])
def test_only_a_deliberate_exit_reads_as_flagged(monkeypatch, error, status, through_typer):
    def fail(location):
        raise error

    monkeypatch.setattr(uninstall, "uninstall", fail)
    monkeypatch.setattr(sys, "argv", ["jitpredict", "uninstall", *through_typer])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    with pytest.raises(SystemExit) as done:
        entry.main()
    assert done.value.code == status


def test_a_closed_pipe_exits_2():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "jitpredict", "--version"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert done.returncode == 2 and done.stderr.count(b"\n") <= 1


def test_an_inner_time_limit_leaves_the_outer_one_running():
    with pytest.raises(OutOfTime), time_limit(0.2):
        with pytest.raises(OutOfTime), time_limit(0.01):
            time.sleep(60)
        time.sleep(60)
