"""The action's and the templates' own scripts, run as a runner would run them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from changes import harmless, on_main, pull_request, risky, trial_merge

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
WORKFLOW = (ROOT / "hooks/github-workflow.yml").read_text()
TEMPLATE = (ROOT / "hooks/gitlab-ci.yml").read_text()


def bash(script, cwd, env):
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True)


@pytest.fixture
def tools(tmp_path):
    """Puts a script on PATH. The checkout's jitpredict is there already, in place of an installed one."""

    def add(name, script):
        path = tmp_path / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return {"PATH": f"{path.parent}{os.pathsep}{os.environ['PATH']}"}

    add("jitpredict", f'exec "{sys.executable}" -P -m jitpredict "$@"')
    return add


@pytest.fixture
def step(repo, tools, tmp_path):
    """Runs a step of the action. `caches` is what the stand-in for `gh` does."""

    def run(name, env, caches="echo 0", **inputs):
        context = {
            f"inputs.{key}": inputs.get(key, spec["default"]) for key, spec in ACTION["inputs"].items()
        }
        context |= {
            "steps.install.outputs.jitpredict": "jitpredict",
            "github.event.repository.default_branch": "main",
            "steps.install.outputs.run": inputs.get("run", ""),
            "github.token": "",
            "inputs.comment == 'true' && github.token || ''": "job-token" if "comment" in inputs else "",
            "github.event.pull_request.head.sha || github.event.before": inputs.get("commit", ""),
            "steps.python.outputs.python-path": inputs.get("python", ""),
        }
        own = {key: context[value.strip("${ }")] for key, value in STEPS[name]["env"].items()}
        output = tmp_path / "output"
        output.write_text("")
        runner = {"RUNNER_TEMP": str(tmp_path), "RUNNER_OS": "Linux", "GITHUB_OUTPUT": str(output)}
        runner["GITHUB_ACTION_PATH"] = str(ROOT)
        done = bash(STEPS[name]["run"], repo.path, env | runner | own | tools("gh", caches))
        return done, dict(line.split("=", 1) for line in output.read_text().splitlines())

    return run


@pytest.fixture
def event(repo, github):
    head, base = risky(repo), on_main(repo, harmless)
    return github(
        "pull_request", "refs/pull/1/merge", trial_merge(repo), pull_request=pull_request(base, head)
    )


def test_the_action_fails_a_risky_pull_request(step, event):
    done, outputs = step("gate", event)
    assert done.returncode == 1 and done.stdout.startswith("::error file=engine.py,line=")
    assert Path(event["GITHUB_STEP_SUMMARY"]).read_text().count("FAILED") == 1
    assert json.loads(Path(outputs["sarif-file"]).read_text())["runs"][0]["results"][0]["level"] == "error"
    assert step("gate", event, **{"fail-on": "never"})[0].returncode == 0


def test_the_action_comments_only_if_asked(repo, step, event, hub):
    env = event | hub.serve_event(event)
    assert (step("gate", env)[0].returncode, hub.requests) == (1, [])
    done, outputs = step("gate", env, comment="true")
    assert (done.returncode, done.stderr, hub.writes) == (1, "", ["POST"]) and outputs["sarif-file"]
    assert Path(event["GITHUB_STEP_SUMMARY"]).read_text().endswith(hub.comments[0]["body"].partition("\n")[2])


def test_inputs_stay_text(repo, step, event):
    assert not any("${{" in each.get("run", "") for each in STEPS.values())
    for text in ("$(touch made)..HEAD", "--fail-on=never"):
        done, outputs = step("gate", event, range=text)
        assert (done.returncode, outputs) == (2, {}) and text.partition("..")[0] in done.stderr
    assert not (repo.path / "made").exists()


@pytest.mark.parametrize(
    ("name", "ref", "caches", "restore", "save"),
    [
        ("pull_request", "refs/pull/1/merge", "echo 0", "true", "false"),
        ("pull_request", "refs/pull/1/merge", "echo 1", "false", "false"),
        ("pull_request", "refs/pull/1/merge", "exit 1", "false", "false"),
        ("pull_request_target", "refs/heads/main", "echo 1", "true", "false"),
        ("push", "refs/heads/topic", "echo 1", "false", "false"),
        ("push", "refs/heads/main", "echo 1", "true", "true"),
    ],
)
def test_only_the_default_branch_fills_the_cache(repo, step, github, name, ref, caches, restore, save):
    _, outputs = step("plan", github(name, ref, ""), caches)
    assert (outputs["restore"], outputs["save"]) == (restore, save)
    assert Path(outputs["state"]) == (repo.path / ".git/jitpredict").resolve()


def test_the_gitlab_job(repo, tools):
    env = {"GITLAB_CI": "true", "CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("rev-parse", "main")}
    job = yaml.safe_load(TEMPLATE)["jitpredict"]
    env |= {"CI_COMMIT_SHA": risky(repo)} | job["variables"] | tools("pip", "true")
    done = bash("\n".join(job["script"]), repo.path, env)
    assert done.returncode == 1 and "FAILED" in done.stderr
    (item,) = json.loads((repo.path / job["artifacts"]["reports"]["codequality"]).read_text())
    assert item["location"]["path"] == "engine.py"


def test_the_gitlab_job_gives_the_target_branch_a_report(repo):
    job = yaml.safe_load(TEMPLATE)["jitpredict"]
    assert {"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"} in job["rules"]
    assert bash("\n".join(job["script"]), repo.path, {"GITLAB_CI": "true"}).returncode == 0
    assert json.loads((repo.path / job["artifacts"]["reports"]["codequality"]).read_text()) == []


@pytest.mark.parametrize("messages", ["", "\n\n* Add the engine\n\n* Risk-Accepted: reviewed"])
def test_an_accepted_pull_request_passes_a_squash_queue(repo, step, github, tmp_path, messages):
    base, head = repo.git("rev-parse", "main"), risky(repo, message="Add\n\nRisk-Accepted: reviewed")
    origin = repo.clone(tmp_path / "origin")
    origin.git("update-ref", "refs/pull/7/head", head)
    repo.git("remote", "add", "origin", str(origin.path))
    entry = repo.git("commit-tree", "-p", base, "-m", f"Add the engine (#7){messages}", "topic^{tree}")
    ref = f"refs/heads/gh-readonly-queue/main/pr-7-{base}"
    env = github(
        "merge_group", ref, entry, merge_group={"base_sha": base, "head_sha": entry, "head_ref": ref}
    )
    done = step("gate", env)[0]
    assert (done.returncode, "+refs/pull/7/head" in done.stderr) == ((0, False) if messages else (1, True))
    step("fetch", env)
    assert "Risk accepted in " + head[:10] in step("gate", env)[0].stdout


def test_the_action_fetches_a_commit_that_the_clone_lacks(repo, step, github, tmp_path):
    origin = repo.clone(tmp_path / "origin")
    repo.git("remote", "add", "origin", str(origin.path))
    old, env = harmless(origin), github("push", "refs/heads/main", "")
    assert [step("fetch", env, commit=name)[0].returncode for name in (old, "e" * 40, "0" * 40)] == [0] * 3
    assert repo.git("cat-file", "-t", old) == "commit"


def test_the_action_installs_nothing_for_the_gate(repo, step, event, tmp_path):
    done, outputs = step("install", {}, python=sys.executable)
    assert done.returncode == 0 and not (tmp_path / "jitpredict-venv").exists()
    done = bash(f'"{outputs["jitpredict"]}" gate', repo.path, event)
    assert done.returncode == 1 and "FAILED" in done.stdout


def test_training_installs_with_a_python_that_finds_its_library(step, tools, tmp_path):
    """The stand-in starts only with its library in sight, and installs copies of itself."""
    tools(
        "python",
        f'[ "${{LD_LIBRARY_PATH%%:*}}" = "{tmp_path}/lib" ] || exit 127\n'
        'if [ "$3" = venv ]; then mkdir -p "$4/bin"; cp "$0" "$4/bin"; fi; echo "$3 $4"',
    )
    python = str(tmp_path / "bin/python")
    done, _ = step("train", {}, python=python, run=step("install", {}, python=python)[1]["run"])
    assert (done.returncode, done.stdout.splitlines()[1:]) == (0, ["pip install", "jitpredict train"])


def test_the_manual_prints_the_templates():
    assert {WORKFLOW, TEMPLATE} <= set(
        re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
    )


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint(repo):
    """It lints workflows only, so the action's steps are also given to it as a reusable workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": list(STEPS.values())}
    repo.write(
        {
            "action/action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/printed.yml": WORKFLOW,
            ".github/workflows/local.yml": WORKFLOW.replace("OWNER/jitpredict@main", "./action"),
            ".github/workflows/steps.yml": yaml.safe_dump(
                {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
            ),
        }
    )
    done = bash("actionlint", repo.path, {})
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
