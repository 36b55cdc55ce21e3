"""SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from jitpredict import __version__
from jitpredict.gate.findings import RULES, Finding
from jitpredict.hazards.finder import kind_of
from jitpredict.messages.acceptance import TRAILER
from jitpredict.output.safe import json_line
from jitpredict.settings import hazard_kinds

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_BY_SCORE = ": it resembles earlier changes that were fixed later"
# In a message, brackets make a link and braces a placeholder.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def _rule(name: str, description: str, why: str, advice: str) -> dict[str, Any]:
    return {
        "id": name,
        "shortDescription": {"text": description},
        "fullDescription": {"text": f"{description}{why}."},
        "help": {"text": f"{advice}. The trailer `{TRAILER}: <reason>` accepts the risk."},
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
        "properties": {
            "commit": verdict.commit,
            "band": verdict.band,
            "probability": verdict.probability,
            "id": finding.hazard.id if finding.hazard else None,
        },
    }


def sarif(found: Sequence[Finding], omitted: Sequence[str], **properties: str) -> str:
    """`omitted`: sentences on what was not scored."""
    rules = [
        _rule(name, text, _BY_SCORE, "Review the marked lines, or split the change")
        for name, text in RULES.items()
    ]
    rules += [
        _rule(kind, f"The change {kind_of(kind).deed}", "", "Check that this is meant")
        for kind in hazard_kinds()
    ]
    # GitHub rejects a whole file for one result without a location, and opens an alert for a suppressed one.
    placed = [finding for finding in found if finding.lines and not finding.accepted]
    notes = [_note(finding) for finding in found if finding not in placed]
    notes += [{"level": "note", "message": {"text": t.translate(_LITERAL)}} for t in omitted]
    run = {
        "tool": {"driver": {"name": "jitpredict", "version": __version__, "rules": rules}},
        "results": [_result(finding) for finding in placed],
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "properties": properties,
    }
    return json_line({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})
