"""`--format line` and `--format sarif` for `score` and `review`, by the gate's writers."""

import sys
from collections.abc import Sequence

from jitpredict.gate.findings import Finding
from jitpredict.gate.lines import compiler_lines
from jitpredict.gate.sarif import sarif
from jitpredict.git.repository import Repository
from jitpredict.git.scope import current_folder
from jitpredict.output.console import notice
from jitpredict.scoring.text import not_scored, sentence
from jitpredict.scoring.verdict import Verdict


def write_findings(
    format: str, found: Sequence[Finding], verdicts: Sequence[Verdict], repository: Repository
) -> None:
    omitted = list(filter(None, map(not_scored, verdicts)))
    if format == "sarif":
        sys.stdout.write(sarif(found, list(map(sentence, omitted))))
        return
    sys.stdout.write(compiler_lines(found, current_folder(repository)))
    for text in omitted:
        notice(text)
