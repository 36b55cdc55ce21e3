"""A verdict for a person at a terminal."""

from collections.abc import Sequence

from jitpredict.hazards.hazard import Hazard
from jitpredict.hazards.text import deeds, describe, distinct
from jitpredict.output.safe import plain
from jitpredict.scoring.verdict import Verdict
from jitpredict.wording import counted, shortened

_HAZARDS = 20
_COLOURS = {"low": "32", "elevated": "33", "high": "1;31"}
_KINDS = {
    "test": "tests",
    "docs": "docs",
    "config": "configuration",
    "generated": "generated files",
    "vendored": "vendored files",
}


def first_place(verdict: Verdict) -> str:
    """Of a verdict that has lines."""
    path, line = verdict.lines[0]
    return f"{path}:{line}" + (f" in {verdict.function}" if verdict.function else "")


def not_scored(verdict: Verdict) -> str:
    """The code that the author may take for scored: what was unreadable first, then the largest. Or empty."""
    told = {hazard.path for hazard in verdict.hazards}
    files = [file for file in verdict.unscored if file.is_unexpected and file.path not in told]
    if not files:
        return ""
    path, kind, lines = min(files, key=lambda file: (file.lines > 0, -file.lines))
    size = f"{counted(lines, 'line')} in " if lines else ""
    others = f" and {counted(len(files) - 1, 'other file')}" if files[1:] else ""
    return plain(f"not scored: {size}{path} ({kind.replace('-', ' ')}){others}")


def headline(verdict: Verdict) -> str:
    """The verdict in one line, which holds no text from git."""
    if verdict.has_grave_hazard:
        return f"flagged as buggy: it {deeds(verdict.hazards)}"
    return score_line(verdict)


def score_line(verdict: Verdict) -> str:
    """What the score alone says."""
    if verdict.score_band != "low":
        return f"flagged as buggy: {_ground(verdict)}"
    line = "clean"
    if notes := [hazard for hazard in distinct(verdict.hazards) if hazard.level == "note"]:
        line += f", with {counted(len(notes), 'note')}"
    return f"{line}; {why}" if (why := nothing_to_score(verdict)) else line


def nothing_to_score(verdict: Verdict) -> str:
    """Why the score had no code to look at. Empty if it had some, or if `not_scored` tells."""
    if verdict.changes_code or verdict.changes_build or not_scored(verdict):
        return ""
    if not verdict.scored:
        return "merges are not scored"
    kinds = [name for kind, name in _KINDS.items() if any(file.kind == kind for file in verdict.unscored)]
    if not kinds:
        return "no code changed"
    *first, last = kinds
    listed = f"{', '.join(first)} and {last}" if first else last
    if len(verdict.unscored) == verdict.metrics["nf"]:
        return f"only {listed} changed"
    return f"no code changed outside {listed}"


def _ground(verdict: Verdict) -> str:
    if verdict.unread:
        return "some of its code could not be read"
    return f"the model rates its risk as {verdict.score_band}"


def hazard_lines(hazards: Sequence[Hazard], most: int = _HAZARDS) -> list[str]:
    lines = [describe(hazard) for hazard in hazards[:most]]
    if left := len(hazards) - len(lines):
        lines.append(f"{counted(left, 'more hazard')}, which `jitpredict score --format json` lists")
    return lines


def second_opinion(verdict: Verdict) -> list[str]:
    """The score's line, where it flags a change whose headline is about hazards."""
    both = verdict.has_grave_hazard and verdict.score_band != "low"
    return [f"Also, {_ground(verdict)}"] if both else []


def render(
    verdict: Verdict, prefix: str = "jitpredict:", colour: bool = False, hazards: Sequence[str] | None = None
) -> str:
    """One line for a clean change; for a risky one, also why and where. `hazards`: lines for its own."""
    head = headline(verdict)
    first = f"{plain(prefix)} " + (f"\x1b[{_COLOURS[verdict.band]}m{head}\x1b[0m" if colour else head)
    details = hazard_lines(distinct(verdict.hazards)) if hazards is None else list(hazards)
    if verdict.score_band != "low":
        details += [*second_opinion(verdict), *map(plain, verdict.reasons)]
        if verdict.lines:
            details.append(f"Read first: {plain(first_place(verdict))}")
    if verdict.accepted and verdict.band != "low":
        details.append(f"Risk accepted: {plain(verdict.accepted)}")
    # A path may begin with the `::` of a workflow command, which a CI runner obeys after spaces too.
    details = [f"./{line}" if line.lstrip().startswith("::") else line for line in details]
    if (left_out := not_scored(verdict)) and verdict.band == "low":
        first += f"; {left_out}"
    elif left_out:
        details.append(sentence(left_out))
    return "\n  ".join([first, *details])


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def label(verdict: Verdict, worktree: bool = False) -> str:
    """What to call a change in a list."""
    if verdict.commit is None:
        return "worktree:" if worktree else "staged:"
    subject = shortened(verdict.subject, 50)
    return f'{verdict.commit[:10]} "{subject}":'
