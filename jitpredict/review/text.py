"""The guide to a change, as text, Markdown and JSON. The gate's Markdown is made of the same blocks."""

from collections.abc import Sequence
from typing import Any

from jitpredict.hazards.text import distinct
from jitpredict.output.markdown import code, escaped
from jitpredict.output.safe import plain
from jitpredict.review.guide import Stop
from jitpredict.review.past_fixes import PastFix
from jitpredict.review.release_text import release_data, release_markdown, release_text
from jitpredict.review.run import Review
from jitpredict.scoring.accepted import acceptance_lines
from jitpredict.scoring.text import hazard_lines, headline, label, not_scored, score_line, sentence
from jitpredict.scoring.verdict import as_data, hazard_data
from jitpredict.wording import counted, day, shortened

_HAZARDS, _FIXES, _COMMITS = 40, 3, 3
_UNCOMMITTED = {"staged": "the staged change", "worktree": "the uncommitted change"}
_NOTHING = {"staged": "nothing is staged", "worktree": "the work tree does not differ from HEAD"}


def cite(fix: PastFix) -> str:
    subject = shortened(fix.subject, 72)
    return f'{fix.commit[:7]} {day(fix.time)} "{subject}"'


def fix_data(fix: PastFix) -> dict[str, Any]:
    return {"commit": fix.commit, "subject": fix.subject, "date": day(fix.time)}


def _summary(review: Review) -> str:
    """One line, which holds no text from git."""
    ends = f"{review.base or '':.10}..{review.head or '':.10}"
    if review.change is None:
        return (
            f"{_NOTHING.get(review.of, f'the range {ends} holds no commits')}, so there is nothing to review."
        )
    size = counted(sum(verdict.scored for verdict in review.commits), "commit")
    is_release = review.is_release and len(review.commits) > 1
    several = "release" if review.is_tagged else "range"
    name = _UNCOMMITTED.get(review.of, f"the {several if is_release else 'change'} {ends} ({size})")
    change = review.change
    if not is_release:
        return f"{name} is {headline(change)}."
    hazards = [*review.hazards, *(hazard for _, hazard in review.commit_hazards)]
    grave = sum(hazard.level != "note" for hazard in distinct(hazards))
    return f"{name} has {counted(grave, 'hazard') if grave else 'no hazard'}."


def _hazards(review: Review) -> list[str]:
    own = [h._replace(message=f"{h.message} (in commit {name[:10]})") for name, h in review.commit_hazards]
    return hazard_lines(sorted(distinct([*review.hazards, *own]), key=lambda h: h.level == "note"), _HAZARDS)


def _why(stop: Stop) -> str:
    return sentence("; ".join(stop.reasons))


def _fixes(stop: Stop) -> list[str]:
    lines = [f"Fixed in {cite(fix)}" for fix in stop.fixes[:_FIXES]]
    if left := len(stop.fixes) - len(lines):
        lines[-1] += f", and {counted(left, 'time')} before"
    return lines


def _heading(review: Review) -> str:
    total = len(review.read_first) + review.others
    return "Read first" + (
        f" ({len(review.read_first)} of {total:,} changed places)" if review.others else ""
    )


def _risk(review: Review) -> list[str]:
    """What the score adds. As one diff, any release is large, so only its commits are worth naming."""
    change, lines = review.change, []
    if change and change.score_band != "low" and not (review.is_release and review.commits[1:]):
        if change.has_grave_hazard:
            lines.append(sentence(score_line(change)))
        lines += map(sentence, change.reasons)
    flagged = sorted((v for v in review.commits if v.band != "low"), key=lambda v: v.urgency, reverse=True)
    if review.commits[1:]:
        lines += [f"{label(verdict)} {headline(verdict)}" for verdict in flagged[:_COMMITS]]
        if left := len(flagged[_COMMITS:]):
            lines.append(f"{counted(left, 'more flagged commit')}, which `jitpredict score` lists")
    return lines + ([sentence(left_out)] if change and (left_out := not_scored(change)) else [])


def _text_block(heading: str, lines: Sequence[str]) -> str:
    """Each line starts with a mark of ours, so none is a CI runner's command."""
    return "\n".join([heading, *(f"  - {plain(line)}" for line in lines)]) if lines else ""


def _stops_text(review: Review) -> str:
    lines = []
    for number, stop in enumerate(review.read_first, 1):
        lines.append(f"{number:3}. {stop.path}:{stop.line}" + (stop.function and f" in {stop.function}"))
        details = [f"{'+' if stop.added else '-'} {stop.source}", _why(stop), *_fixes(stop)]
        lines += [f"     {detail}" for detail in details]
    return "\n".join([_heading(review), *map(plain, lines)]) if lines else ""


def review_text(review: Review) -> str:
    blocks = [
        f"jitpredict review: {_summary(review)}",
        _text_block("Hazards", _hazards(review)),
        release_text(review.release) if review.release else "",
        _stops_text(review),
        _text_block("Risk", _risk(review)),
        _text_block("Accepted", acceptance_lines(review.accepted)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def markdown_block(heading: str, items: Sequence[str]) -> str:
    """`items`: lines of Markdown."""
    return "\n".join([f"**{heading}**\n", *items]) if items else ""


def _stops_markdown(review: Review) -> str:
    items = []
    for number, stop in enumerate(review.read_first, 1):
        place = code(f"{stop.path}:{stop.line}") + (stop.function and f" in {code(stop.function)}")
        source = ("" if stop.added else "Deleted: ") + code(stop.source)
        items.append(f"{number}. {place}")
        items += [f"    - {detail}" for detail in (source, *map(escaped, (_why(stop), *_fixes(stop))))]
    return markdown_block(_heading(review), items)


def guide_markdown(review: Review) -> list[str]:
    """The blocks that `review` and the gate share. Some may be empty."""
    return [
        markdown_block("Hazards", [f"- {escaped(line)}" for line in _hazards(review)]),
        release_markdown(review.release) if review.release else "",
        _stops_markdown(review),
    ]


def risk_markdown(review: Review) -> str:
    return markdown_block("Risk", [f"- {escaped(line)}" for line in _risk(review)])


def review_markdown(review: Review) -> str:
    if review.change is None:
        return sentence(_summary(review)) + "\n"
    blocks = [
        "### jitpredict review",
        sentence(_summary(review)),
        *guide_markdown(review),
        risk_markdown(review),
        markdown_block("Accepted", [f"- {escaped(line)}" for line in acceptance_lines(review.accepted)]),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def stop_data(stop: Stop) -> dict[str, Any]:
    return stop._asdict() | {"function": stop.function or None, "fixes": list(map(fix_data, stop.fixes))}


def review_data(review: Review) -> dict[str, Any]:
    return {
        "commits": [as_data(verdict) for verdict in review.commits],
        "change": as_data(review.change) if review.change else None,
        "base": review.base,
        "head": review.head,
        "hazards": [hazard_data(hazard) for hazard in review.hazards],
        "accepted": [{"commit": commit, "reason": why} for commit, why in review.accepted.items()],
        "read_first": [stop_data(stop) for stop in review.read_first],
        "others": review.others,
        "release": release_data(review.release) if review.release else None,
    }
