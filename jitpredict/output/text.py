"""A verdict for a person at a terminal."""

from collections.abc import Sequence

from jitpredict.hazards.hazard import Hazard
from jitpredict.output.hazards import deeds, describe, distinct
from jitpredict.output.safe import plain
from jitpredict.scoring.reasons import counted
from jitpredict.scoring.verdict import Line, Verdict

_LINES, _PLACES, _NEAR = 5, 3, 5
_HAZARDS = 20
_COLOURS = {"low": "32", "elevated": "33", "high": "1;31"}


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{min(share, 0.99):.0%}"


def places(lines: list[Line]) -> list[str]:
    """The first few places, as `path:line` or, where risky lines are close, `path:first-last`."""
    top = lines[:_LINES]
    spans: list[list[Line]] = []
    for line in sorted(top):
        if spans and spans[-1][-1].path == line.path and line.line - spans[-1][-1].line <= _NEAR:
            spans[-1].append(line)
        else:
            spans.append([line])
    spans.sort(key=lambda span: min(map(top.index, span)))
    return [f"{s[0].path}:{s[0].line}" + (f"-{s[-1].line}" if s[1:] else "") for s in spans[:_PLACES]]


def not_scored(verdict: Verdict) -> str:
    """The code that the author may take for scored: what was unreadable first, then the largest. Or empty."""
    files = [file for file in verdict.unscored if file.is_unexpected]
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
    return score_line(verdict) if verdict.scored else "clean"


def score_line(verdict: Verdict) -> str:
    """What the score alone says."""
    source = " (shipped model)" if verdict.origin == "shipped" else ""
    if verdict.score_band == "low" and not verdict.changes_code:
        return "clean" if not_scored(verdict) else "clean, no code changed"
    if verdict.score_band == "low":
        return f"clean, {percent(verdict.probability)} risk{source}"
    where = "here" if verdict.ranked_here else "in public projects"
    text = (
        f"BUGGY, {verdict.score_band} risk: {percent(verdict.probability)}{source},"
        f" above {min(int(verdict.percentile), 99)}% of commits {where}."
    )
    if verdict.record:
        text += f" Of {verdict.record.commits:,} in this band, {verdict.record.buggy:,} needed a fix."
    return text


def hazard_lines(hazards: Sequence[Hazard], most: int = _HAZARDS) -> list[str]:
    lines = [describe(hazard) for hazard in hazards[:most]]
    if left := len(hazards) - len(lines):
        lines.append(f"{counted(left, 'more hazard')}, which `jitpredict score --format json` lists")
    return lines


def second_opinion(verdict: Verdict) -> list[str]:
    """The score's line, where it flags a change whose headline is about hazards."""
    both = verdict.has_grave_hazard and verdict.score_band != "low"
    return [f"By its score too: {score_line(verdict)}"] if both else []


def render(
    verdict: Verdict, prefix: str = "jitpredict:", colour: bool = False, hazards: Sequence[str] | None = None
) -> str:
    """One line for a clean change; for a risky one, also why and where. `hazards`: lines for its own."""
    head = headline(verdict)
    first = f"{plain(prefix)} " + (f"\x1b[{_COLOURS[verdict.band]}m{head}\x1b[0m" if colour else head)
    details = hazard_lines(distinct(verdict.hazards)) if hazards is None else list(hazards)
    # A path may begin with the `::` of a workflow command, which a CI runner obeys after spaces too.
    details = [f"./{line}" if line.lstrip().startswith("::") else line for line in details]
    if verdict.score_band != "low":
        details += [*second_opinion(verdict), *(f"+ {plain(reason)}" for reason in verdict.reasons)]
        if verdict.lines:
            details.append(f"Look first: {plain(', '.join(places(verdict.lines)))}")
    if (left_out := not_scored(verdict)) and verdict.band == "low":
        first += f"; {left_out}"
    elif left_out:
        details.append(sentence(left_out))
    return "\n  ".join([first, *details])


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def label(verdict: Verdict) -> str:
    """What to call a change in a list."""
    if verdict.commit is None:
        return "staged:"
    subject = verdict.subject if len(verdict.subject) <= 50 else verdict.subject[:47] + "..."
    return f'{verdict.commit[:10]} "{subject}":'
