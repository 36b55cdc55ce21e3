"""What a fix blames, for a person and for a program."""

from typing import Any

from jitpredict.labels.likeliest_cause import Cause, Finding
from jitpredict.output.safe import plain
from jitpredict.scoring.text import percent

_LINES_SHOWN, _WIDTH = 5, 100
_BASES = {
    "named": "the fix's message names it",
    "sole owner": "it wrote all the code at fault",
    "classic": "it wrote deleted code",
}


def as_data(finding: Finding) -> dict[str, Any]:
    evidence = [
        cause._asdict()
        | {
            "probability": cause.probability and round(cause.probability, 3),
            "lines": [line._asdict() for line in cause.lines],
        }
        for cause in finding.evidence
    ]
    return finding._asdict() | {"evidence": evidence}


def render(finding: Finding) -> str:
    lines = [f"{finding.commit[:10]} {finding.subject[:_WIDTH]}"]
    if not finding.inducing:
        lines.append("  no likely cause found")
    for cause in finding.evidence:
        lines.append(f"  {_heading(finding, cause)}")
        lines += [
            f"    {path}:{line} ({role}): {text.strip()[:_WIDTH]}"
            for path, line, text, role in cause.lines[:_LINES_SHOWN]
        ]
        if len(cause.lines) > _LINES_SHOWN:
            lines.append(f"    and {len(cause.lines) - _LINES_SHOWN:,} more")
    return "".join(f"{plain(line)}\n" for line in lines)


def _heading(finding: Finding, cause: Cause) -> str:
    blamed = cause.commit in finding.inducing
    notes = [] if cause.probability is None else [f"{percent(cause.probability)} likely"]
    if blamed and finding.basis in _BASES:
        notes.append(_BASES[finding.basis])
    if not blamed and cause.commit in finding.labelled:
        notes.append("labelled buggy")
    return (
        f'{"blames" if blamed else "maybe "} {cause.commit[:10]} "{cause.subject[:60]}" ({", ".join(notes)})'
    )
