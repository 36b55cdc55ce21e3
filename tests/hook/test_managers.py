"""The recipes of docs/hooks.md, with the real hook managers. A test skips if its manager is not on PATH."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hooked import add_remote, attempt, harmless, risky, script, shown, verdicts
from repos import Repo

from jitpredict.hook import STAGES
from jitpredict.hook.shim import manual_line

ROOT = Path(__file__).parents[2]
BLOCK = {".jitpredict.toml": 'block = "high"\n'}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def recipe(heading):
    section = (ROOT / "docs/hooks.md").read_text().partition(f"### {heading}\n")[2]
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]


def run(repo, *command):
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(autouse=True)
def command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    return script(tmp_path / "bin/jitpredict", f'exec "{sys.executable}" -P -m jitpredict "$@"')


def advises_and_blocks(repo):
    assert verdicts(attempt(repo, harmless() | BLOCK)) == ["clean"]
    blocked = attempt(repo, risky())
    assert blocked.returncode == 1 and shown(blocked) == ["buggy"]
    assert verdicts(attempt(repo, {}, "--no-verify")) == ["buggy"]


def blocks_the_push(repo, tmp_path):
    add_remote(repo, tmp_path / "origin")
    repo.git("push", "--no-verify", "origin", "HEAD^:refs/heads/main")
    done = repo.try_git("push", "origin", "main")
    assert done.returncode == 1 and "pushing 1 commit: 1 flagged as buggy" in done.stdout + done.stderr


FRAMEWORKS = [pytest.param(name, marks=needs(name)) for name in ("pre-commit", "prek")]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_pre_commit_framework(started, tmp_path, framework):
    source = Repo(tmp_path / "source")
    for name in ("jitpredict", "hooks", "models"):
        shutil.copytree(ROOT / name, source.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    source.commit("Publish", {".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    config = recipe("The pre-commit framework").replace("JITPREDICT_URL", source.path.as_uri())
    config += "      - id: jitpredict-commit-msg\n      - id: jitpredict-pre-push\n"
    started.commit("Adopt", {".pre-commit-config.yaml": config})
    run(started, framework, "install")
    assert f"{framework} install -t pre-push" in started.run("doctor", expect=2).stdout
    run(started, framework, "install", "-t", "commit-msg", "-t", "pre-push")
    assert started.run("install").stdout.count("already called from") == 2
    advises_and_blocks(started)
    blocks_the_push(started, tmp_path)
    assert started.run("doctor").stdout.count("last ran") == len(STAGES)


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("framework_first", [True, False])
def test_install_beside_the_framework(started, framework, framework_first):
    hook = "{id: lint, name: other-linter, entry: 'true', language: system, always_run: true}"
    started.commit("Lint", {".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"})
    if framework_first:
        run(started, framework, "install")
    started.run("install", "--hook", "pre-commit")
    run(started, framework, "install")
    assert "fires" in started.run("doctor").stdout
    done = attempt(started, harmless())
    assert verdicts(done) == ["clean"] and done.stderr.count("other-linter") == 1
    started.run("uninstall")
    done = attempt(started, harmless())
    assert verdicts(done) == [] and "other-linter" in done.stderr


@needs("husky")
def test_husky(started, tmp_path, command):
    assert recipe("husky") == manual_line("pre-commit") + "\n"
    started.commit("Adopt", {f".husky/{stage}": manual_line(stage) + "\n" for stage in STAGES})
    run(started, "husky")
    advises_and_blocks(started)
    blocks_the_push(started, tmp_path)
    assert started.run("doctor").stdout.count("last ran") == len(STAGES)
    script(command, "exit 1")
    assert verdicts(attempt(started, risky())) == []


@needs("husky")
def test_install_beside_husky_survives_its_regeneration(started):
    started.commit("Lint", {".husky/commit-msg": "echo other-linter\n"})
    run(started, "husky")
    started.run("install")
    run(started, "husky")
    assert started.git("status", "--porcelain") == ""
    assert started.run("doctor").stdout.count("fires") == 2
    advises_and_blocks(started)
    started.run("uninstall")
    assert attempt(started, harmless()).stderr == "other-linter\n"


@needs("lefthook")
def test_lefthook(started, tmp_path, command):
    started.commit("Adopt", {"lefthook.yml": recipe("lefthook")})
    run(started, "lefthook", "install")
    advises_and_blocks(started)
    blocks_the_push(started, tmp_path)
    started.git("checkout", "-q", "-b", "level", "--track", "origin/main")
    assert started.try_git("push", "origin", "main").returncode == 1
    assert started.run("doctor").stdout.count("last ran") == len(STAGES)
    script(command, "exit 1")
    assert verdicts(attempt(started, risky())) == []


@needs("lefthook")
def test_install_beside_lefthook(started):
    started.commit("Lint", {"lefthook.yml": "pre-commit: {commands: {lint: {run: echo other-linter}}}"})
    for _ in range(2):
        run(started, "lefthook", "install", "--force")
        started.run("install", "--hook", "pre-commit")
        done = attempt(started, harmless())
        assert verdicts(done) == ["clean"] and "other-linter" in done.stderr
    run(started, "lefthook", "install", "--force")
    assert "does not fire" in started.run("doctor", expect=2).stdout
    started.run("uninstall")
    assert "none installed" in started.run("doctor").stdout
    done = attempt(started, harmless())
    assert verdicts(done) == [] and "other-linter" in done.stderr


@needs("git-lfs")
@pytest.mark.parametrize("lfs_first", [True, False])
@pytest.mark.parametrize("uninstall", [True, False])
def test_git_lfs_uploads_in_either_order(started, tmp_path, lfs_first, uninstall):
    started.git("lfs", "install", *([] if lfs_first else ["--skip-repo"]))
    started.run("install", "--hook", "pre-push", "--hook", "post-commit")
    started.git("lfs", "track", "*.bin")
    assert verdicts(attempt(started, harmless() | {"data.bin": "data"})) == ["clean"]
    assert "git lfs post-merge" in (started.path / ".git/hooks/post-merge").read_text()
    if uninstall:
        started.run("uninstall")
    started.git("init", "-q", "--bare", str(tmp_path / "origin"))
    started.git("push", (tmp_path / "origin").as_uri(), "main")
    assert [path.read_text() for path in (tmp_path / "origin/lfs/objects").glob("*/*/*")] == ["data"]


def test_a_hook_in_the_config_counts_only_where_git_runs_it(hooked):
    hooked.git("config", "hook.risk.command", "jitpredict hook pre-commit")
    hooked.git("config", "hook.risk.event", "pre-commit")
    runs = hooked.try_git("hook", "list", "pre-commit").returncode == 0
    assert ("runs twice" in hooked.run("doctor", expect=2 * runs).stdout) == runs
    assert ("already called from hook.risk" in hooked.run("install").stdout) == runs
    assert verdicts(attempt(hooked, harmless())) == ["clean"]
    hooked.run("doctor")
    hooked.git("config", "hook.risk.enabled", "false")
    assert "already called" not in hooked.run("install").stdout


def test_lefthook_settings_with_comments(started):
    text = '{// jitpredict hook pre-push\n"pre-commit": {"jobs": [{"run": "jitpredict hook pre-commit"}]}}'
    started.write({"lefthook.jsonc": text})
    assert started.run("doctor", expect=2).stdout.count("run `lefthook install`") == 1


@needs("jj")
def test_jj_is_said_to_run_no_hooks(started):
    run(started, "jj", "git", "init", "--colocate")
    assert "jj runs no git hooks" in started.run("install").stderr
    assert started.run("doctor").stdout.count("never under jj") == 2
