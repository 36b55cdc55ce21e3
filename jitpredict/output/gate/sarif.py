"""SARIF 2.1.0, for code scanning."""

from typing import Any, TextIO
from urllib.parse import quote

from jitpredict import __version__
from jitpredict.gate.judgement import Judgement
from jitpredict.output.findings import RULES, Finding, conclusion, findings, omissions
from jitpredict.output.safe import json_line
from jitpredict.scoring.acceptance import TRAILER

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_HELP = f"Review the marked lines, or split the change. The trailer `{TRAILER}: <reason>` accepts the risk."
# In a message, brackets make a link and braces a placeholder.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def _rule(name: str, description: str) -> dict[str, Any]:
    return {
        "id": name,
        "shortDescription": {"text": description},
        "fullDescription": {"text": f"{description}: it resembles earlier changes that were fixed later."},
        "help": {"text": _HELP},
    }


def _note(finding: Finding) -> dict[str, Any]:
    return {"level": finding.level, "message": {"text": "\n".join(finding.message).translate(_LITERAL)}}


def _result(finding: Finding) -> dict[str, Any]:
    (path, line), verdict = finding.lines[0], finding.verdict
    where = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
        "region": {"startLine": line},
    }
    return {
        "ruleId": finding.rule,
        **_note(finding),
        "locations": [{"physicalLocation": where}],
        "properties": {"commit": verdict.commit, "band": verdict.band, "probability": verdict.probability},
    }


def write(judgement: Judgement, stream: TextIO) -> None:
    found = findings(judgement)
    rules = [_rule(*rule) for rule in RULES.items()]
    # GitHub rejects a whole file for one result without a location, and opens an alert for a suppressed one.
    alerts = [finding for finding in found if finding.lines and not finding.accepted]
    notes = [_note(finding) for finding in found if finding not in alerts]
    notes += [{"level": "note", "message": {"text": t.translate(_LITERAL)}} for t in omissions(judgement)]
    run = {
        "tool": {"driver": {"name": "jitpredict", "version": __version__, "rules": rules}},
        "results": [_result(finding) for finding in alerts],
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "properties": {"outcome": judgement.outcome, "conclusion": conclusion(judgement)},
    }
    stream.write(json_line({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}))
