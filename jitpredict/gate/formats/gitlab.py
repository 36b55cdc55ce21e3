"""GitLab's Code Quality report. It goes to a file, so the job's log gets the text on stderr."""

import sys
import zlib
from typing import TextIO

from jitpredict.gate.findings import Finding, alerts
from jitpredict.gate.formats import text
from jitpredict.gate.judgement import Judgement
from jitpredict.output.safe import json_line

_SEVERITIES = {"error": "critical", "warning": "minor", "note": "info"}


def _fingerprint(finding: Finding, head: str) -> str:
    """GitLab shows only one of the items that share it."""
    own = f"-{zlib.crc32(ascii(finding.hazard).encode()):08x}" if finding.hazard else ""
    return f"{finding.rule}-{finding.verdict.commit or head}{own}"


def write(judgement: Judgement, stream: TextIO) -> None:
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
    text.write(judgement, sys.stderr)
