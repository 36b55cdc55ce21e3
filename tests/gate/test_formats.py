import io
import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from changes import branchy, harmless
from markdown_it import MarkdownIt

from jitpredict.gate.formats import FORMATS
from jitpredict.gate.judgement import Judgement
from jitpredict.ranges.span import Span
from jitpredict.review.run import Review
from jitpredict.scoring.verdict import Line, Verdict

TEXT = "::error::x ##[error]y \x1b[2J <img src=x> @team #12 [a](http://b.c) `|` {0} 50%\r\n::stop-commands::z"
PATH = "src/a, b: 50%\n::error::é##[x].py"


def judgement(count=3, text=TEXT):
    """The first commit is accepted, and no line is left of the second."""
    hashes = [f"{i:x}".ljust(39, "0") + f"{i % 16:x}" for i in range(1, count + 1)]
    lines = [Line(PATH, 7)]
    whole = Verdict(None, text, "high", 0.9, 99.0, {}, [text] * 3, lines, "shipped", False)
    commits = [whole._replace(commit=commit, probability=0.8) for commit in hashes]
    places = dict.fromkeys([None, *hashes], lines) | {hashes[1]: []}
    span = Span("b" * 40, "b" * 40, hashes[-1], "b" * 40)
    review = Review("range", span.base, span.head, commits, whole)
    return Judgement(span, "high", commits, whole, {hashes[0]: text}, places, review)


def written(name, judged=None):
    stream = io.StringIO()
    FORMATS[name](judged or judgement(), stream)
    return stream.getvalue()


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_steers_a_runner_or_a_terminal(name, capsys):
    output = written(name) + capsys.readouterr().err
    assert not re.search(r"##\[|\x1b|\r", output)
    commands = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == (4 if name == "github" else 0)


@pytest.mark.parametrize("name", ["text", "markdown"])
def test_a_commit_does_not_repeat_what_is_said_of_the_whole_change(name):
    output = written(name, judgement(text="why"))
    assert output.count("flagged as buggy") == 4
    assert output.count("Read first") == 1


def test_json_reads_back_unchanged():
    assert json.loads(written("json"))["commits"][0]["subject"] == TEXT


def test_annotations():
    lines = written("github").split("\n")
    place = "file=src/a%2C b%3A 50%25%0A%3A%3Aerror%3A%3Aé## [x].py,line=7,"
    title = "title=jitpredict%3A high risk"
    assert [line.split("::")[1] for line in lines[:4]] == [
        f"error {place}{title}",
        f"error {title}",
        f"error {place}{title}",
        f"notice {place}{title}%2C accepted",
    ]
    assert written("github", judgement(30)).count("\n::error ") == 9  # And the first line.


def test_markdown_shows_text_as_text():
    page = MarkdownIt("gfm-like", {"linkify": False}).render(written("markdown"))
    assert set(re.findall(r"<(\w+)", page)) == {"h3", "p", "ul", "li", "strong", "pre", "code"}
    assert not re.search(r"@team|#12|http://", page)
    assert "&lt;img src=x&gt; @team #12 [a](http://b.c) `|` {0} 50%" in page.replace("\u200b", "")


def test_a_summary_stays_within_the_limit():
    summary = written("markdown", judgement(300, "@" * 5000))
    assert len(summary.encode()) < 1 << 20 and "and 281 more" in summary


def test_sarif():
    (run,) = json.loads(written("sarif"))["runs"]
    assert [(r["ruleId"], r["level"]) for r in run["results"]] == [
        ("risky-change", "error"),
        ("risky-commit", "error"),
    ]
    where = run["results"][0]["locations"][0]["physicalLocation"]
    assert (unquote(where["artifactLocation"]["uri"]), where["region"]) == (PATH, {"startLine": 7})
    assert r"\[a\](http://b.c) `|` {{0}}" in run["results"][0]["message"]["text"]
    unplaced, accepted = run["invocations"][0]["toolExecutionNotifications"]
    assert (unplaced["level"], accepted["level"]) == ("error", "note")
    assert "Risk-Accepted: " in accepted["message"]["text"]


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no copy of the 2.1.0 schema")
def test_sarif_follows_the_schema():
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    for judged in (judgement(), judgement()._replace(commits=[], change=None)):
        jsonschema.validate(json.loads(written("sarif", judged)), schema)


def test_code_quality(capsys):
    items = json.loads(written("gitlab"))
    assert [item["severity"] for item in items] == ["critical", "critical", "info"]
    assert len({item["fingerprint"] for item in items}) == 3
    assert items[0]["location"] == {"path": PATH, "lines": {"begin": 7}}
    assert "FAILED" in capsys.readouterr().err


def test_on_a_runner_annotations_and_a_summary_are_the_default(repo, github, tmp_path):
    repo.commit("::warning::one ##[error]two", {"a,b.py": branchy("engine")})
    harmless(repo)
    output = repo.run("gate", "main..", env=github("push", "", ""), expect=1).stdout
    assert re.findall(r"^\s*::(\w+ file=[^,]*)", output, re.MULTILINE) == ["error file=a%2Cb.py"] * 2
    assert "##[" not in output
    assert "FAILED" in (tmp_path / "summary.md").read_text()
