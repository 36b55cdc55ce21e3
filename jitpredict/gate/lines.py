"""One finding a line, as compilers print: `path:line: level: message [kind id]`."""

import posixpath
import re
from collections.abc import Sequence

from jitpredict.gate.findings import Finding
from jitpredict.output.safe import plain
from jitpredict.scoring.verdict import Line

# Vim would rather take `f(3):`, `a:1:2:` or `"a" 3:` in a message for the place than the start of the line.
_LIKE_A_PLACE = re.compile(r'(\(\d+\)|:\d+|"[^"\d]*\d+):')


def compiler_lines(found: Sequence[Finding], folder: str) -> str:
    """Paths are named from `folder`, which is where an editor will look for them."""
    return "".join(_line(finding, folder) + "\n" for finding in found)


def _line(finding: Finding, folder: str) -> str:
    hazard, (path, line) = finding.hazard, _place(finding)
    path = posixpath.relpath(f"/{path}", f"/{folder}")
    if path.lstrip().startswith("::"):  # A CI runner would obey it.
        path = f"./{path}"
    message = _LIKE_A_PLACE.sub(r"\1 :", "; ".join(finding.told(hazard.message if hazard else "")))
    name = f"{hazard.kind} {hazard.id}" if hazard else finding.rule
    return plain(f"{path}:{line}: {finding.level}: {message} [{name}]")


def _place(finding: Finding) -> Line:
    """Where no line is left, the one that it had. A score with no line at all points at the root."""
    if finding.lines:
        return finding.lines[0]
    if finding.hazard:
        return Line(finding.hazard.path, finding.hazard.line)
    return next(iter(finding.verdict.lines), Line(".", 1))
