"""For GitHub Actions: annotations, the text for the log, and a step summary."""

import os
from collections import Counter
from typing import TextIO

from jitpredict.gate.findings import alerts
from jitpredict.gate.formats import markdown, text
from jitpredict.gate.judgement import Judgement
from jitpredict.output.safe import plain

_SHOWN = 10  # GitHub's limit for each level in one step.
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def write(judgement: Judgement, stream: TextIO) -> None:
    written: Counter[str] = Counter()
    for finding in alerts(judgement):
        written[finding.level] += 1
        if written[finding.level] > _SHOWN:
            continue
        where = "".join(f"file={plain(path.translate(_PROPERTY))},line={n}," for path, n in finding.lines[:1])
        title = f"jitpredict: {finding.title}" + ", accepted" * bool(finding.accepted)
        message = "\n".join(finding.message).translate(_DATA)
        stream.write(f"::{_COMMANDS[finding.level]} {where}title={title.translate(_PROPERTY)}::{message}\n")
    text.write(judgement, stream)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as summary:
            markdown.write(judgement, summary)
