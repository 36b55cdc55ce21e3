import os

import pytest
from changes import harmless, pull_request, risky
from github_server import BOT, FORBIDDEN, GitHub

from jitpredict.gate import pull_request_comment
from jitpredict.gate.pull_request_comment import MARKER, MAX_CHARACTERS, keep_comment, within_limit
from jitpredict.gate.run import run_gate
from jitpredict.output.console import Console


@pytest.fixture
def push(repo, github, hub):
    """The runner's variables for a pull request whose head is now this commit."""

    def environment(head):
        request = pull_request(repo.git("rev-parse", "main"), head)
        env = github("pull_request", "refs/pull/7/merge", head, pull_request=request)
        return env | hub.serve_event(env)

    return environment


@pytest.fixture
def attempt(repo, push, monkeypatch, capsys):
    """Comments on one risky change, and returns what that printed."""
    for name, value in push(risky(repo)).items():
        monkeypatch.setenv(name, value)
    judgement = run_gate(str(repo.path), None, None, None, Console())

    def run(**env):
        capsys.readouterr()
        keep_comment(judgement, os.environ | env, Console())
        return "".join(capsys.readouterr())

    return run


def test_one_comment_follows_the_pull_request(repo, push, hub):
    repo.run("gate", "--comment", env=push(clean := harmless(repo)))
    assert hub.comments == []
    env = push(risky(repo, message="Add <img src=x> for @team"))
    for _ in range(2):
        repo.run("gate", "--comment", env=env, expect=1)
    (posted,) = hub.comments
    assert "FAILED" in posted["body"] and "<img" not in posted["body"] and "@team" not in posted["body"]
    repo.run("gate", "--comment", env=push(clean))
    assert "clean now" in posted["body"] and "FAILED" not in posted["body"]
    assert hub.writes == ["POST", "PATCH"]


@pytest.mark.parametrize("account", [BOT, "ann"])
def test_only_its_own_comment_is_edited_on_any_page(attempt, hub, account):
    hub.account = account
    for login in {BOT, "ann", "other[bot]", None} - {account}:
        hub.add(login, f"{MARKER}\nA copy")
    for _ in range(220):
        hub.add(account, f"> {MARKER}\nA quotation")
    others = [dict(each) for each in hub.comments]
    own = hub.add(account, f"{MARKER}\nOld")
    assert attempt() == ""
    assert hub.comments == [*others, own] and "FAILED" in own["body"]


def test_each_fault_costs_one_notice(attempt, hub):
    faults = [
        ("POST", FORBIDDEN, "pull-requests: write"),
        ("GET", (403, {"message": "API rate limit exceeded"}, {"x-ratelimit-remaining": "0"}), "rate limit"),
        ("POST", (429, {"message": "Slow down"}, {"retry-after": "60"}), "rate limit"),
        ("GET", (502, b"<html>job-token", {}), "HTTP 502"),
        ("GET", (200, b"<html>job-token", {}), "malformed"),
        ("GET", (200, [1], {}), "malformed"),
        ("GET", (302, {}, {"Location": "/api/v3/user"}), "too often"),
        ("POST", "hang up", "connection"),
    ]
    for when, reply, cause in faults:
        hub.fault = lambda method, path, when=when, reply=reply: method == when and reply
        (line,) = attempt().splitlines()
        assert cause in line and "job-token" not in line
    assert hub.comments == []


@pytest.mark.parametrize(("make", "status"), [(risky, 1), (harmless, 0)])
def test_an_outage_keeps_the_exit_status(repo, push, hub, make, status):
    hub.fault = lambda method, path: (503, {}, {})
    assert "HTTP 503" in repo.run("gate", "--comment", env=push(make(repo)), expect=status).stderr


def test_a_silent_server_is_given_up(attempt, hub, monkeypatch):
    monkeypatch.setattr(pull_request_comment, "SECONDS", 0.05)
    hub.fault = lambda method, path: hub.closing.wait() and "hang up"
    assert "did not answer" in attempt()


def test_a_bad_token_is_not_printed(attempt):
    assert "GITHUB_TOKEN is not set" in attempt(GITHUB_TOKEN="")
    for token in ("secret", "secret\nsecret", "secret\u2026"):
        (line,) = attempt(GITHUB_TOKEN=token).splitlines()
        assert "secret" not in line


def test_the_token_stays_with_its_server(attempt, hub):
    with GitHub() as other:
        for reply in ((307, {}, {"Location": other.url}), (200, [], {"Link": f'<{other.url}>; rel="next"'})):
            hub.fault = lambda method, path, reply=reply: "comments" in path and reply
            assert "another server" in attempt()
        assert other.requests == hub.writes == []


def test_a_renamed_repository_is_followed(attempt, hub):
    hub.fault = lambda method, path: (
        "/repos/" in path and (307, {}, {"Location": path.replace("repos/team/app", "repositories/1")})
    )
    assert (attempt(), len(hub.comments)) == ("", 1)


def test_a_run_for_an_older_push_writes_nothing(attempt, hub):
    hub.head = "f" * 40
    assert "has changed" in attempt() and hub.writes == []


def test_a_push_has_no_comment(repo, github, hub):
    head = risky(repo)
    env = github("push", "refs/heads/topic", head, before=repo.git("rev-parse", "main"), after=head)
    assert repo.run("gate", "--comment", env=env | hub.serve_event(env), expect=1).stderr == ""
    assert hub.requests == []


def test_a_long_comment_is_cut_between_lines():
    line = "- \U0001f41b &lt;b&gt;\n"
    assert within_limit(line * 10) == line * 10
    for start, fences in ((f"{MARKER}\n", 0), (f"{MARKER}\n```\n", 2)):
        cut = within_limit(start + line * 20_000)
        assert MAX_CHARACTERS - 100 < len(cut.encode()) <= MAX_CHARACTERS
        assert cut.startswith(start) and cut.count("```") == fences and cut.endswith("has the rest.\n")
        assert cut.count("\U0001f41b") == cut.count(line)
