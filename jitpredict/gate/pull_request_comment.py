"""Keeps the gate's Markdown as one comment on a GitHub pull request."""

import io
from collections.abc import Mapping
from contextlib import suppress
from threading import Thread

from jitpredict.errors import JitError
from jitpredict.gate.findings import conclusion, findings
from jitpredict.gate.formats import write_markdown
from jitpredict.gate.github_api import Api, Denied
from jitpredict.gate.judgement import Judgement
from jitpredict.progress import Progress
from jitpredict.ranges.ci_events import load_event, on_github

MARKER = "<!-- jitpredict gate -->"
MAX_CHARACTERS = 65_536
SECONDS = 30
_CUT = "\n\nThis comment is cut at GitHub's limit. The job's summary has the rest.\n"
_JOB_ACCOUNT = "github-actions[bot]"


def keep_comment(judgement: Judgement, env: Mapping[str, str], progress: Progress) -> None:
    """Posts or edits the comment. Whatever goes wrong costs one notice, and at most `SECONDS`."""
    problem = f"GitHub did not answer within {SECONDS} seconds"

    def work() -> None:
        nonlocal problem
        try:
            _keep(judgement, env)
            problem = ""
        except JitError as error:
            problem = str(error)
        except Exception as error:  # Its text may quote the token.
            problem = f"the event, the token or GitHub's reply is malformed ({type(error).__name__})"

    # A socket's time-out would bound neither a name lookup nor a reply that trickles in.
    worker = Thread(target=work, daemon=True)
    worker.start()
    worker.join(SECONDS)
    if problem:
        progress.notice(f"the pull request's comment was not written: {problem}")


def _keep(judgement: Judgement, env: Mapping[str, str]) -> None:
    if not on_github(env):
        raise JitError("--comment works only on GitHub Actions; elsewhere, post `--format markdown`")
    request = load_event(env.get("GITHUB_EVENT_PATH", "")).get("pull_request")
    if not request:
        return
    api = Api(_variable(env, "GITHUB_API_URL"), _variable(env, "GITHUB_TOKEN"))
    repository, number = f"repos/{_variable(env, 'GITHUB_REPOSITORY')}", int(request["number"])
    thread = f"{repository}/issues/{number}/comments"
    author = _account(api)
    marked = (each for each in api.items(thread) if (each.get("body") or "").startswith(MARKER))
    own = next((each for each in marked if (each["user"] or {}).get("login") == author), None)
    clean = not findings(judgement)
    body = _body(judgement, clean)
    if (clean and not own) or (own and own["body"].strip() == body.strip()):
        return
    if api.call("GET", f"{repository}/pulls/{number}")["head"]["sha"] != request["head"]["sha"]:
        raise JitError("the pull request has changed since this run began")
    if own:
        api.call("PATCH", f"{repository}/issues/comments/{int(own['id'])}", {"body": body})
    else:
        api.call("POST", thread, {"body": body})


def _variable(env: Mapping[str, str], name: str) -> str:
    if value := env.get(name, "").strip():
        return value
    raise JitError(f"{name} is not set")


def _account(api: Api) -> str:
    """Whose comments the token writes. GitHub does not let a job's own token ask."""
    with suppress(Denied):
        return str(api.call("GET", "user")["login"])
    return _JOB_ACCOUNT


def _body(judgement: Judgement, clean: bool) -> str:
    if clean:
        return f"{MARKER}\n### jitpredict gate\n\nThe change is clean now.\n\n{conclusion(judgement)}\n"
    text = io.StringIO()
    write_markdown(judgement, text)
    return within_limit(f"{MARKER}\n{text.getvalue()}")


def within_limit(text: str) -> str:
    """Cuts between lines, so that no escape is split. Counting bytes is safe however GitHub counts."""
    encoded, fence = text.encode(), "\n```"
    if len(encoded) <= MAX_CHARACTERS:
        return text
    kept = encoded[: MAX_CHARACTERS - len(_CUT + fence)].rpartition(b"\n")[0].decode()
    return kept + fence * (kept.count(fence) % 2) + _CUT
