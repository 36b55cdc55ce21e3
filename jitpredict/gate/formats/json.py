"""For a program: `commits` as `score` prints them, then the change as a whole and the outcome."""

from typing import TextIO

from jitpredict.gate.findings import Finding, alerts, findings
from jitpredict.gate.judgement import Judgement
from jitpredict.output.safe import json_line
from jitpredict.scoring.json_form import as_data
from jitpredict.scoring.verdict import Line


def write(judgement: Judgement, stream: TextIO) -> None:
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
