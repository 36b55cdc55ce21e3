"""The command `szz`: what each fix among the revisions that a user names blames, as text and as data."""

import re
from collections.abc import Sequence
from typing import Any

from jitpredict.history.graph import landing_order, union
from jitpredict.history.history import History
from jitpredict.labels.labeller import Labeller
from jitpredict.labels.likeliest_cause import Cause, CauseFinder, Finding
from jitpredict.output.safe import plain
from jitpredict.wording import percent

_LINES_SHOWN, _WIDTH = 5, 100
_BASES = {
    "named": "the fix's message names it",
    "sole owner": "it wrote all the code at fault",
    "classic": "it wrote deleted code",
}


def find_causes(history: History, specs: Sequence[str] = (), references: bool = True) -> list[Finding]:
    """A named commit counts as a fix, a range stands for its fixes, and nothing for every fix up to HEAD."""
    repository = history.project.repository
    labeller = Labeller(history, references)
    named = repository.resolve(spec for spec in specs if ".." not in spec)
    ends = [end or "HEAD" for spec in specs if ".." in spec for end in re.split(r"\.\.\.?", spec, maxsplit=1)]
    heads = repository.resolve(ends[::-1] if specs else ["HEAD"])
    history.update([*heads, *named])
    rows = history.rows(union([history.node(head).ancestry for head in heads]))
    order = landing_order([history.node(h).number for h in heads], lambda n: history.numbered(n).parents)
    gives_labels = dict.fromkeys(named, True)
    for found, _ in labeller.find(order, [rows[number] for number in order]):
        name = history.numbered(found.number).hash
        gives_labels[name] = gives_labels.get(name, False) or not found.routine
    names = repository.expand(specs) if specs else [history.numbered(number).hash for number in order]
    fixes = [history.node(name) for name in names if name in gives_labels]
    findings = []
    for finding in CauseFinder(history, labeller).findings(fixes):
        findings.append(finding if gives_labels[finding.commit] else _unlabelled(finding))
        history.progress.step("Finding causes", len(findings), len(fixes))
    if repository.boundary:
        history.progress.notice(
            "this clone is shallow, so older causes cannot be found; run `git fetch --unshallow`"
        )
    elif not findings:
        history.progress.notice(
            "found no fixes; name a commit to treat it as one, or set `fix-patterns` or `issues`"
        )
    return findings


def _unlabelled(finding: Finding) -> Finding:
    evidence = [c for c in finding.evidence if c.commit in finding.inducing or c.probability is not None]
    return finding._replace(labelled=[], evidence=evidence)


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
