"""Living with a finding: its id, accepting it, seeing it in an editor, and judging a part of a change."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hooked import add_remote, attempt, risky
from repos import jitpredict

from jitpredict import api
from jitpredict.gate.findings import verdict_alerts
from jitpredict.gate.lines import compiler_lines
from jitpredict.hazards.hazard import Hazard
from jitpredict.messages.acceptance import accepted_hazards, accepted_reason
from jitpredict.scoring.verdict import Verdict

RANGE = "main..topic"
MANUAL = (Path(__file__).parents[2] / "docs/review.md").read_text()
SETTINGS = 'block = "high"\n[hazards]\nguard-removed = "high"\n'


def shop(*guarded, folder="a"):
    def function(name):
        guard = f"    if {name}_item is None:\n        raise ValueError('no {name}')\n"
        return (
            f"def {name}({name}_item):\n{guard if name in guarded else ''}    return {name}_item.price\n\n\n"
        )

    return {f"{folder}/shop.py": "".join(map(function, (f"buy{folder}", f"sell{folder}")))}


@pytest.fixture
def repo(repo):
    repo.git("checkout", "-q", "main")
    files = shop("buya", "sella") | shop("buyb", "sellb", folder="b") | {".jitpredict.toml": SETTINGS}
    repo.commit("Add the shops", files)
    repo.git("checkout", "-q", "-B", "topic")
    return repo


def ids(repo, *args):
    return [hazard["id"] for commit in repo.json("score", *args)["commits"] for hazard in commit["hazards"]]


def block(language, holding):
    (text,) = (b for b in re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL) if holding in b)
    return text


def test_an_id_lasts(repo):
    repo.stage(shop())
    first = ids(repo, "--staged")
    assert len(set(first)) == 2
    repo.commit("Simplify")
    repo.stage({"a/shop.py": "import os\n\n" + shop()["a/shop.py"]})
    repo.git("commit", "-q", "--amend", "-m", "Tidy")
    assert ids(repo, "HEAD") == first
    repo.commit("Note it", {"README.md": "More\n"})
    repo.git("checkout", "-q", "main")
    repo.commit("Move on", {"a/shop.py": shop("buya", "sella")["a/shop.py"] + "LIMIT = 3\n"})
    repo.git("rebase", "-q", "main", "topic")
    assert ids(repo, RANGE) == first
    assert [hazard["id"] for hazard in repo.json("gate", RANGE, expect=1)["change"]["hazards"]] == first


def test_the_same_loss_twice_in_a_file_has_two_ids(repo):
    body = "class {}:\n    def load(self, x):\n{}        return x.{}\n\n\n"
    guard = "        if x is None:\n            return 0\n"
    repo.commit("Add", {"twice.py": body.format("A", guard, "a") + body.format("B", guard, "b")})
    repo.commit("Tidy", {"twice.py": body.format("A", "", "a") + body.format("B", "", "b")})
    assert len(set(ids(repo, "HEAD"))) == 2


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("[abc1234 DEF5678] moved", ["abc1234", "def5678"]),
        ("[abc1234, abc12] moved", ["abc1234"]),
        *((f"{listed} moved", []) for listed in ("[abc123]", "[abc1234", "[ID]", "[]", "[abc12345]", "[zz]")),
        *((f"[abc1234]{reason}", []) for reason in ("", " <reason>", " no", " (#7)")),
    ],
)
def test_a_list_of_ids_is_never_a_plain_acceptance(text, accepted):
    message = f"Tidy\n\nRisk-Accepted: {text}\n"
    assert accepted_hazards(message) == dict.fromkeys(accepted, "moved")
    assert accepted_reason(message) is None


def test_no_mistyped_id_is_a_plain_acceptance():
    rng = random.Random(1)
    for _ in range(2000):
        typed = list(f"{rng.getrandbits(28):07x}]")
        at = rng.randrange(8)
        typed[at : at + rng.randrange(2)] = rng.choice(["", *"gO0 ,#-[]"])
        assert accepted_reason(f"Tidy\n\nRisk-Accepted: [{''.join(typed)} moved") is None, typed


def test_the_gate_accepts_only_the_named_hazards(repo):
    repo.commit("Simplify", shop("sella"))
    (first,) = ids(repo, "HEAD")
    assert f'"Risk-Accepted: [{first}] <reason>"' in repo.run("gate", RANGE, expect=1).stdout
    repo.commit(f"Explain\n\nRisk-Accepted: [{first}] we remove the check, as the caller has it")
    assert repo.json("gate", RANGE)["outcome"] == "accepted"
    for command in ("gate", "review", "score"):
        assert f"[{first}] Accepted: we remove the check" in repo.run(command, RANGE).stdout
    repo.stage(shop())
    repo.git("commit", "-q", "--amend", "--no-edit")
    (second,) = ids(repo, "HEAD")
    assert f'"Risk-Accepted: [{second}] <reason>"' in repo.run("gate", RANGE, expect=1).stdout
    lines = repo.run("gate", RANGE, "--format=line", expect=1).stdout.splitlines()
    assert [line.split(": ")[1] for line in lines] == ["note", "error"]


def test_the_remedy_names_what_text_folds_away(repo):
    repo.commit("Use the usual levels", {".jitpredict.toml": None, **shop("sella")})
    base = repo.commit("Fix the crash on buying nothing", shop("buya", "sella"))
    repo.commit("Tidy", shop("sella"))
    undone, guard = ids(repo, "HEAD")
    text = repo.run("gate", f"{base}..HEAD", expect=1).stdout
    assert f'"Risk-Accepted: [{undone} {guard}] <reason>"' in text and text.count(guard) == 1


def test_an_id_does_not_accept_the_score(repo):
    repo.commit("Grow", shop("sella") | risky(150))
    repo.git("commit", "-q", "--amend", "-m", f"Grow\n\nRisk-Accepted: [{ids(repo, 'HEAD')[0]}] moved")
    assert '"Risk-Accepted: <reason>"' in repo.run("gate", RANGE, "--fail-on=buggy", expect=1).stdout
    repo.run("score", "HEAD", "--fail-on=buggy", expect=1)
    repo.git("commit", "-q", "--amend", "-m", "Grow\n\nRisk-Accepted: behind a flag")
    assert "Risk accepted: behind a flag" in repo.run("score", "HEAD", "--fail-on=buggy").stdout
    assert ": behind a flag" in repo.run("review", RANGE).stdout


def test_hooks_accept_only_the_named_hazards(repo, tmp_path):
    add_remote(repo, tmp_path / "remote")
    repo.git("push", "-q", "origin", "main")
    repo.run("install", "--hook=commit-msg", "--hook=pre-push")
    stopped = attempt(repo, shop())
    first, second = ids(repo, "--staged")
    assert stopped.returncode and f'"Risk-Accepted: [{first} {second}] <reason>"' in stopped.stderr
    stopped = attempt(repo, {}, "-m", f"Risk-Accepted: [{first}] we remove the check")
    assert stopped.returncode and f'"Risk-Accepted: [{second}] <reason>"' in stopped.stderr
    assert f"[{first}] Accepted: we remove the check" in stopped.stderr
    assert attempt(repo, {}, "-m", f"Risk-Accepted: [{first} {second}] moved").returncode == 0
    repo.git("commit", "-q", "--amend", "--no-verify", "-m", f"Tidy\n\nRisk-Accepted: [{first}] moved")
    stopped = repo.try_git("push", "origin", "topic")
    assert stopped.returncode and f'"Risk-Accepted: [{second}] <reason>"' in stopped.stderr
    repo.commit(f"Explain\n\nRisk-Accepted: [{second}] moved too")
    pushed = repo.try_git("push", "origin", "topic")
    assert pushed.returncode == 0 and f"[{second}] Accepted: moved too" in pushed.stdout + pushed.stderr


@pytest.mark.parametrize("command", ["score", "review"])
@pytest.mark.parametrize("what", ["--worktree", "--staged"])
def test_lines_fit_the_problem_matcher_and_sarif(repo, command, what):
    assert repo.run(command, what, "--format=line").stdout == ""
    repo.stage(shop())
    pattern = json.loads(block("json", "problemMatcher"))["tasks"][0]["problemMatcher"]["pattern"]
    lines = repo.run(command, what, "--format=line").stdout.splitlines()
    keys = ("file", "line", "severity", "code")
    found = [re.match(pattern["regexp"], line).group(*(pattern[key] for key in keys)) for line in lines]
    first, second = ids(repo, what)
    assert found == [
        ("a/shop.py", "2", "error", f"guard-removed {first}"),
        ("a/shop.py", "6", "error", f"guard-removed {second}"),
    ]
    (run,) = json.loads(repo.run(command, what, "--format=sarif").stdout)["runs"]
    assert [(r["level"], r["properties"]["id"]) for r in run["results"]] == [
        ("error", first),
        ("error", second),
    ]


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_vim_finds_each_place(tmp_path):
    messages = ["drops `if f(3): return`", 'undoes "Fix it" and `if x > 0: y`', "drops `a[b:1:2:]`", "plain"]
    hazards = [Hazard("guard-removed", "high", "a/b c.py", 7, text, None, "abc1234") for text in messages]
    verdict = Verdict(None, "", "low", 0.0, 0.0, {}, [], [], "shipped", False).with_hazards(hazards)
    (tmp_path / "found").write_text(compiler_lines(verdict_alerts(verdict, "high"), "a"))
    places = "call writefile(map(getqflist(), {_, e -> bufname(e.bufnr) . ':' . e.lnum}), 'places')"
    command = ["vim", "--clean", "-es", "-c", "cgetfile found", "-c", places, "-c", "qa!"]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    assert (tmp_path / "places").read_text().splitlines() == ["b c.py:7"] * 4


def test_a_path_keeps_only_what_changes_under_it(repo):
    repo.commit("Simplify", shop("sella") | {"b/more.py": "LIMIT = 3\n"})
    repo.commit("Note it", {"README.md": "More\n"})
    (verdict,) = api.score(repo.path, RANGE, paths="b")
    assert (verdict.metrics["la"], verdict.metrics["ld"], list(verdict.hazards)) == (1, 0, [])
    assert {stop.path for stop in api.review(repo.path, RANGE, paths=["b"]).read_first} == {"b/more.py"}
    repo.run("gate", RANGE, "--path=b/")
    assert "nothing to judge" in repo.run("gate", "HEAD~2..HEAD~1", "--path=core.py").stderr
    repo.run("gate", RANGE, "--path=b", "--path", repo.path / "a", expect=1)
    lines = jitpredict("gate", RANGE, "--path=../a", "--format=line", cwd=repo.path / "b", expect=1).stdout
    assert lines.startswith("../a/shop.py:2: error: ")
    repo.write(shop(folder="b") | {"new/file.py": "X = 1\n"})
    assert len(ids(repo, "--worktree", "--path=b")) == 2
    assert ids(repo, "--worktree", "--path=new") == []
    assert repo.json("review", "--worktree", "--path=a")["change"] is None


@pytest.mark.parametrize("command", ["score", "review", "gate"])
def test_a_path_that_names_nothing_is_an_error(repo, command):
    repo.commit("Simplify", shop())
    for path in ("a/sho", "..", ""):
        assert repr(path) in repo.run(command, RANGE, "--path=b", "--path", path, expect=2).stderr


def test_settings_in_a_subfolder_are_said_to_be_ignored(repo):
    repo.commit("Configure", {"a/.jitpredict.toml": "", "b/pyproject.toml": "[tool.jitpredict]\n"})
    assert "a/.jitpredict.toml is ignored" in jitpredict("score", cwd=repo.path / "a").stderr
    assert "b/pyproject.toml is ignored" in repo.run("gate", "HEAD..HEAD", "--path=b/shop.py").stderr
    assert "a/.jitpredict.toml is ignored" in repo.run("gate", RANGE).stderr
    assert "ignored" not in repo.run("score").stderr
    assert repo.run("doctor", expect=None).stdout.count("is ignored") == 2


def test_the_recipe_for_agents_sends_one_back_once(repo):
    repo.commit("Check the agent", {".claude/jitpredict.sh": block("sh", "stop_hook_active")})
    (hook,) = json.loads(block("json", '"Stop"'))["hooks"]["Stop"][0]["hooks"]
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]

    def stop(again):
        event = {"stop_hook_active": again, "last_assistant_message": '"stop_hook_active": true'}
        env = {**os.environ, "PATH": path, "CLAUDE_PROJECT_DIR": str(repo.path)}
        options = {"input": json.dumps(event), "env": env, "text": True, "capture_output": True}
        return subprocess.run(["sh", "-c", hook["command"]], check=False, **options)

    assert stop(False).returncode == 0
    repo.write(shop("sella"))
    sent_back = stop(False)
    assert sent_back.returncode == 2 and "a/shop.py:2: error: " in sent_back.stderr
    assert stop(True).returncode == 0
