"""The gate's formats. Each is a function that writes a judgement to a stream, and has a row in `FORMATS`."""

import os
import sys
import zlib
from collections import Counter
from typing import TextIO

from jitpredict.gate.findings import (
    Finding,
    acceptances,
    advice,
    alerts,
    conclusion,
    findings,
    listed,
    omissions,
)
from jitpredict.gate.judgement import Judgement
from jitpredict.gate.lines import compiler_lines
from jitpredict.gate.sarif import sarif
from jitpredict.output.console import wants_colour
from jitpredict.output.markdown import escaped
from jitpredict.output.safe import json_line, plain
from jitpredict.review.text import guide_markdown, markdown_block, risk_markdown
from jitpredict.scoring.text import first_place, headline, render, second_opinion
from jitpredict.scoring.verdict import Line, as_data


def write_text(judgement: Judgement, stream: TextIO) -> None:
    """For a terminal or a job's log. No line begins with text from git, so none is a workflow command."""
    colour = wants_colour(stream)
    lines = [
        render(f.at_head._replace(unscored=(), accepted=""), f.name, colour, hazards)
        for f, hazards in listed(judgement)
    ]
    stream.write("\n".join([*lines, *_ending(judgement)]) + "\n")


def _ending(judgement: Judgement) -> list[str]:
    lines = [*omissions(judgement), *acceptances(judgement), f"jitpredict gate: {conclusion(judgement)}"]
    if way_ahead := advice(judgement):
        lines.append("\n  ".join(way_ahead))
    return lines


def write_line(judgement: Judgement, stream: TextIO) -> None:
    """For an editor. The outcome is no finding, so it goes to stderr."""
    stream.write(compiler_lines(alerts(judgement), judgement.folder))
    stream.flush()
    print(*_ending(judgement), sep="\n", file=sys.stderr)


def write_sarif(judgement: Judgement, stream: TextIO) -> None:
    found, omitted = alerts(judgement), omissions(judgement)
    stream.write(sarif(found, omitted, outcome=judgement.outcome, conclusion=conclusion(judgement)))


# This keeps a summary under GitHub's limit of 1 MiB, however much escaping adds.
_MAX_ITEMS = 20


def _more(items: int) -> list[str]:
    return [f"- and {items - _MAX_ITEMS:,} more"] if items > _MAX_ITEMS else []


def _flagged(judgement: Judgement) -> str:
    """Each commit that may need a trailer. The guide has told the hazards."""
    found, items = [finding for finding, _ in listed(judgement) if finding.verdict.band != "low"], []
    for finding in found[:_MAX_ITEMS]:
        verdict = finding.verdict
        items.append(f"- **{escaped(finding.name)}** {escaped(headline(verdict))}")
        items += [f"  - {escaped(line)}" for line in (*second_opinion(verdict), *verdict.reasons)]
        if finding.lines and not judgement.review.read_first:
            items.append(f"  - Read first: {escaped(first_place(finding.at_head))}")
    items += [*_more(len(found)), *(f"- {escaped(line)}" for line in omissions(judgement))]
    return markdown_block("Risk", items)


def write_markdown(judgement: Judgement, stream: TextIO) -> None:
    """For a comment on a pull request, and GitHub's step summary: the outcome, then the guide of `review`."""
    review, accepted = judgement.review, acceptances(judgement)
    blocks = [
        "### jitpredict gate",
        conclusion(judgement),
        *guide_markdown(review),
        risk_markdown(review) if review.is_release else _flagged(judgement),
        markdown_block(
            "Accepted", [*(f"- {escaped(a)}" for a in accepted[:_MAX_ITEMS]), *_more(len(accepted))]
        ),
    ]
    if way_ahead := advice(judgement):
        blocks += [way_ahead[0], f"```sh\n{way_ahead[1]}\n```"]
    stream.write("\n\n".join(filter(None, blocks)) + "\n")


_SHOWN = 10  # GitHub's limit for each level in one step.
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def write_github(judgement: Judgement, stream: TextIO) -> None:
    """For GitHub Actions: annotations, the text for the log, and a step summary."""
    written: Counter[str] = Counter()
    for finding in alerts(judgement):
        written[finding.level] += 1
        if written[finding.level] > _SHOWN:
            continue
        where = "".join(f"file={plain(path.translate(_PROPERTY))},line={n}," for path, n in finding.lines[:1])
        title = f"jitpredict: {finding.title}" + (", accepted" if finding.accepted else "")
        message = "\n".join(finding.message).translate(_DATA)
        stream.write(f"::{_COMMANDS[finding.level]} {where}title={title.translate(_PROPERTY)}::{message}\n")
    write_text(judgement, stream)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as summary:
            write_markdown(judgement, summary)


_SEVERITIES = {"error": "critical", "warning": "minor", "note": "info"}


def _fingerprint(finding: Finding, head: str) -> str:
    """GitLab shows only one of the items that share it."""
    own = f"-{zlib.crc32(ascii(finding.hazard).encode()):08x}" if finding.hazard else ""
    return f"{finding.rule}-{finding.verdict.commit or head}{own}"


def write_gitlab(judgement: Judgement, stream: TextIO) -> None:
    """GitLab's Code Quality report. It goes to a file, so the job's log gets the text on stderr."""
    items = [
        {
            "description": " | ".join(finding.message),
            "check_name": f"jitpredict/{finding.rule}",
            "fingerprint": _fingerprint(finding, judgement.span.head),
            "severity": _SEVERITIES[finding.level],
            # A lone surrogate, from a name that is not UTF-8, would make GitLab drop the report.
            "location": {"path": path.encode(errors="replace").decode(), "lines": {"begin": line}},
        }
        for finding in alerts(judgement)
        for path, line in finding.lines[:1]
    ]
    stream.write(json_line(items))
    write_text(judgement, sys.stderr)


def write_json(judgement: Judgement, stream: TextIO) -> None:
    """For a program: `commits` as `score` prints them, then the change as a whole and the outcome."""
    marks = [alert for alert in alerts(judgement) if alert.hazard and alert.hazard.level != "note"]

    def lines(finding: Finding) -> list[Line]:
        own = (mark for mark in marks if mark.verdict.commit == finding.verdict.commit)
        return [*(line for mark in own for line in mark.lines), *finding.lines]

    data = {
        "commits": [as_data(verdict) for verdict in judgement.commits],
        "change": as_data(judgement.change) if judgement.change else None,
        "outcome": judgement.outcome,
        "fail_on": judgement.fail_on,
        "base": judgement.span.base,
        "head": judgement.span.head,
        "accepted": [{"commit": commit, "reason": why} for commit, why in judgement.accepted.items()],
        "findings": [
            {"commit": f.verdict.commit, "level": f.level, "lines": [line._asdict() for line in lines(f)]}
            for f in findings(judgement)
            if f.verdict.band != "low"
        ],
    }
    stream.write(json_line(data))


FORMATS = {
    "github": write_github,
    "gitlab": write_gitlab,
    "json": write_json,
    "line": write_line,
    "markdown": write_markdown,
    "sarif": write_sarif,
    "text": write_text,
}
