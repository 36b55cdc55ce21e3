"""The action's and the templates' own scripts, run as a runner would run them."""

import json
import os
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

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
    """Runs a step of the action."""

    def run(name, env, **inputs):
        context = {
            f"inputs.{key}": inputs.get(key, spec["default"]) for key, spec in ACTION["inputs"].items()
        }
        context |= {
            "steps.install.outputs.jitpredict": "jitpredict",
            "github.event.repository.default_branch": "main",
            "steps.install.outputs.run": inputs.get("run", "env"),
            "github.token": "job-token",
            "inputs.comment == 'true' && github.token || ''": "job-token" if "comment" in inputs else "",
            "github.event.pull_request.head.sha || github.event.before": inputs.get("commit", ""),
            "steps.python.outputs.python-path": inputs.get("python", sys.executable),
        }
        own = {key: context[value.strip("${ }")] for key, value in STEPS[name]["env"].items()}
        output = tmp_path / "output"
        output.write_text("")
        runner = {"RUNNER_TEMP": str(tmp_path), "RUNNER_OS": "Linux", "GITHUB_OUTPUT": str(output)}
        runner |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_WORKSPACE": str(repo.path)}
        done = bash(STEPS[name]["run"], repo.path, runner | env | own | tools("gh", "exit 127"))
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


class Caches(BaseHTTPRequestHandler):
    """Answers with the server's `count` of caches, and refuses if that is None."""

    def do_GET(self):
        self.server.asked.append((urlsplit(self.path), self.headers["Authorization"]))
        self.send_response(403 if self.server.count is None else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"total_count": self.server.count}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def enterprise():
    with HTTPServer(("127.0.0.1", 0), Caches) as server:
        server.count, server.asked = 0, []
        url = f"http://127.0.0.1:{server.server_port}/api/v3"
        server.env = {"GITHUB_API_URL": url, "GITHUB_REPOSITORY": "team/app", "no_proxy": "127.0.0.1"}
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "ref", "caches", "restore", "save"),
    [
        ("pull_request", "refs/pull/1/merge", 0, "true", "false"),
        ("pull_request", "refs/pull/1/merge", 1, "false", "false"),
        ("pull_request", "refs/pull/1/merge", None, "false", "false"),
        ("pull_request_target", "refs/heads/main", 1, "true", "false"),
        ("push", "refs/heads/topic", 1, "false", "false"),
        ("push", "refs/heads/main", 1, "true", "true"),
    ],
)
def test_only_the_default_branch_fills_the_cache(step, github, enterprise, name, ref, caches, restore, save):
    enterprise.count = caches
    _, outputs = step("plan", github(name, ref, "") | enterprise.env)
    assert (outputs["restore"], outputs["save"]) == (restore, save)


def test_the_token_goes_to_the_jobs_own_server(step, github, enterprise):
    step("plan", github("push", "refs/heads/a&b#c", "") | enterprise.env)
    ((url, token),) = enterprise.asked
    assert (url.path, token) == ("/api/v3/repos/team/app/actions/caches", "Bearer job-token")
    assert parse_qs(url.query) == {"ref": ["refs/heads/a&b#c"], "key": ["jitpredict-"]}


def test_cache_paths_are_the_same_on_every_runner(repo, step, github, tmp_path):
    env = github("push", "refs/heads/main", "")
    (tmp_path / "link").symlink_to(repo.path)
    for workspace, inside in ((repo.path, ""), (tmp_path / "link", ""), (repo.path.parent, repo.path.name)):
        _, outputs = step("plan", env | {"GITHUB_WORKSPACE": str(workspace)})
        assert Path(outputs["state"]) == Path(inside, ".git/jitpredict")
    assert STEPS["restore"]["with"]["path"] == STEPS["save"]["with"]["path"]


def test_the_action_works_in_a_checkout_of_another_user(repo, step, event, enterprise, tmp_path):
    origin = repo.clone(tmp_path / "origin")
    repo.git("remote", "add", "origin", str(origin.path))
    absent = harmless(origin)
    # The local origin stands for a server, which has no such doubts.
    repo.git("config", "remote.origin.uploadpack", "env -u GIT_TEST_ASSUME_DIFFERENT_OWNER git upload-pack")
    env = event | enterprise.env | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    step("fetch", env, commit=absent)
    assert repo.git("cat-file", "-t", absent) == "commit"
    assert step("plan", env)[1]["state"] == ".git/jitpredict"
    done, outputs = step("gate", env)
    assert done.returncode == 1 and outputs["sarif-file"]


def test_the_gitlab_job(repo, tools):
    env = {"GITLAB_CI": "true", "CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("rev-parse", "main")}
    job = yaml.safe_load(TEMPLATE)["jitpredict"]
    env |= {"CI_COMMIT_SHA": risky(repo)} | job["variables"] | tools("pip", "true")
    done = bash("\n".join(job["script"]), repo.path, env)
    assert done.returncode == 1 and "FAILED" in done.stderr
    (item,) = json.loads((repo.path / job["artifacts"]["reports"]["codequality"]).read_text())
    assert item["location"]["path"] == "engine.py"


def test_the_gitlab_job_needs_no_stage_and_starts_no_pipeline():
    """GitLab adds `.post` to every list of stages, and drops a pipeline that has jobs only there."""
    (job,) = yaml.safe_load(TEMPLATE).values()
    assert (job["stage"], job["needs"]) == (".post", [])


@pytest.mark.parametrize(
    ("branch", "protected", "requests", "findings"),
    [
        ("topic", "false", "", 1),
        ("topic", "true", "a/b!1", 1),
        ("topic", "true", "", 0),
        ("main", "false", "", 0),
    ],
)
def test_a_gitlab_branch_pipeline_judges_all_of_a_source_branch(
    repo, tools, branch, protected, requests, findings
):
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    job = yaml.safe_load(TEMPLATE)["jitpredict"]
    env = tools("pip", "true") | {
        "GITLAB_CI": "true",
        "CI_COMMIT_BEFORE_SHA": risky(repo),
        "CI_COMMIT_SHA": harmless(repo),
        "CI_COMMIT_BRANCH": branch,
        "CI_DEFAULT_BRANCH": "main",
        "CI_COMMIT_REF_PROTECTED": protected,
        "CI_OPEN_MERGE_REQUESTS": requests,
    }
    assert {"if": "$CI_COMMIT_BRANCH"} in job["rules"]
    assert bash("\n".join(job["script"]), repo.path, env).returncode == findings
    report = json.loads((repo.path / job["artifacts"]["reports"]["codequality"]).read_text())
    assert bool(report) == bool(findings)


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


def test_the_manual_gives_the_templates():
    manual = (ROOT / "docs/ci.md").read_text()
    assert f"```yaml\n{WORKFLOW}```" in manual
    assert "](../hooks/gitlab-ci.yml)" in manual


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
