"""The notes on a release, as text, Markdown and JSON."""

from collections.abc import Sequence
from typing import Any

from jitpredict.hazards.hazard import Fact
from jitpredict.output.markdown import escaped
from jitpredict.output.safe import plain
from jitpredict.review.known_bugs import KnownBug
from jitpredict.review.release import Area, Migration, Release
from jitpredict.scoring.text import sentence
from jitpredict.wording import counted, percent, shortened

_MOST, _MOST_GUESSES, _MOST_DANGERS = 15, 5, 3
Item = list[str]
"""A line, and its details."""


def _cite(commit: str, subject: str) -> str:
    return f'{commit[:10]} "{shortened(subject, 72)}"'


def _bugs(bugs: Sequence[KnownBug]) -> list[Item]:
    """One item for each cause, with its fixes."""
    items: dict[str, Item] = {}
    for bug in bugs:
        chance = "" if bug.probability is None else f" ({percent(bug.probability)} likely)"
        pick = f"Pick {_cite(bug.fix, bug.fix_subject)} from {bug.branch}{chance}"
        items.setdefault(bug.commit, [_cite(bug.commit, bug.subject)]).append(pick)
    return [[cause, *_first(picks, _MOST_GUESSES)] for cause, *picks in items.values()]


def _migration(migration: Migration) -> Item:
    dangers = [f"Line {fact.line} {fact.message}" for fact in migration.dangers]
    return [f"{sentence(migration.status)} {migration.path}", *_first(dangers, _MOST_DANGERS)]


def _area(area: Area) -> Item:
    commits = counted(area.commits, "commit") + (f", {area.flagged} flagged" if area.flagged else "")
    riskiest = _cite(area.riskiest, area.subject)
    return [f"{area.path} holds {percent(area.share)} of the risk ({commits})", f"Most from {riskiest}"]


def _first(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[:most], f"{len(lines) - most:,} more, which `--format json` lists"]


def _sections(release: Release) -> list[tuple[str, list[Item]]]:
    sections = [
        ("Known bugs that it ships (a later fix names the commit)", _bugs(release.known_bugs), _MOST),
        (
            "Likely bugs (guessed from the lines that a later fix changes)",
            _bugs(release.likely_bugs),
            _MOST_GUESSES,
        ),
        ("Not searched", [[sentence(limit)] for limit in release.limits], _MOST),
        ("Migrations", list(map(_migration, release.migrations)), _MOST),
        ("Dependency jumps", [[f"{f.path}:{f.line} {f.message}"] for f in release.dependencies], _MOST),
        ("Test first", list(map(_area, release.areas)), _MOST),
    ]
    return [
        (heading, items[:most] + [[line] for line in _first([item[0] for item in items], most)[most:]])
        for heading, items, most in sections
        if items
    ]


def release_text(release: Release) -> str:
    """Without a last newline; empty if there is nothing to say."""
    blocks = []
    for heading, items in _sections(release):
        lines = [heading]
        for line, *details in items:
            lines += [f"  - {plain(line)}", *(f"    {plain(detail)}" for detail in details)]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def release_markdown(release: Release) -> str:
    blocks = []
    for heading, items in _sections(release):
        lines = [f"**{heading}**\n"]
        for line, *details in items:
            lines += [f"- {escaped(line)}", *(f"  - {escaped(detail)}" for detail in details)]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _fact_data(fact: Fact) -> dict[str, Any]:
    return {"path": fact.path, "line": fact.line, "message": fact.message}


def release_data(release: Release) -> dict[str, Any]:
    return {
        "known_bugs": [bug._asdict() for bug in release.known_bugs],
        "likely_bugs": [bug._asdict() for bug in release.likely_bugs],
        "migrations": [
            m._asdict() | {"dangers": list(map(_fact_data, m.dangers))} for m in release.migrations
        ],
        "dependencies": list(map(_fact_data, release.dependencies)),
        "areas": [area._asdict() for area in release.areas],
        "limits": release.limits,
    }
