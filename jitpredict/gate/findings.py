"""The findings of the gate, `score` and `review`, for every format. Their text is not yet escaped."""

from typing import NamedTuple

from jitpredict.gate.judgement import Judgement
from jitpredict.hazards.hazard import Hazard
from jitpredict.hazards.text import deeds, describe, distinct
from jitpredict.messages.acceptance import TRAILER, trailer
from jitpredict.output.safe import plain
from jitpredict.ranges.hazards import unshared
from jitpredict.review.run import Review
from jitpredict.scoring.accepted import acceptance_lines, wanted_trailer
from jitpredict.scoring.text import hazard_lines, label, not_scored, nothing_to_score, score_line, sentence
from jitpredict.scoring.verdict import Line, Verdict
from jitpredict.wording import counted

WHOLE = "The change as a whole:"
RULES = {
    "risky-change": "Taken as one diff, the change is likely to need a fix",
    "risky-commit": "The commit is likely to need a fix",
}


class Finding(NamedTuple):
    verdict: Verdict
    level: str
    """"error" if it fails the gate, "note" if its risk is accepted or it is only a note, else "warning"."""
    lines: list[Line]
    """Lines that the change adds, as the head numbers them. None may be left of a commit."""
    accepted: str | None
    hazard: Hazard | None = None
    """If the finding is this one hazard. Then `lines` holds its place."""
    function: str = ""
    """The one that holds the first of `lines`."""

    @property
    def at_head(self) -> Verdict:
        """The verdict, pointing at the head's lines."""
        return self.verdict._replace(lines=self.lines, function=self.function)

    @property
    def rule(self) -> str:
        if self.hazard:
            return self.hazard.kind
        return "risky-commit" if self.verdict.commit else "risky-change"

    @property
    def name(self) -> str:
        return plain(label(self.verdict)) if self.verdict.commit else WHOLE

    @property
    def title(self) -> str:
        return self.hazard.deed if self.hazard else f"{self.verdict.score_band} risk"

    @property
    def message(self) -> list[str]:
        return self.told(describe(self.hazard._replace(accepted="")) if self.hazard else "")

    def told(self, hazard: str) -> list[str]:
        """The message, with these words for its hazard."""
        accepted = [f"{TRAILER}: {self.accepted}"] if self.accepted else []
        if self.hazard:
            said = [hazard, *([f"In {self.name[:-1]}"] if self.verdict.commit else [])]
        else:
            said = [f"{self.name} {score_line(self.verdict)}", *self.verdict.reasons]
        return [plain(text) for text in (*said, *accepted)]


def findings(judgement: Judgement) -> list[Finding]:
    """The change, if it is more than one commit; then commits, blocking and riskiest first.

    Each is flagged, or has a note.
    """
    outcome, change, found = judgement.outcome, judgement.change, []
    blocking = {verdict.commit for verdict in judgement.unaccepted} if outcome == "failed" else set()

    def add(verdict: Verdict, level: str, reason: str | None) -> None:
        lines = judgement.places.get(verdict.commit, [])
        function = judgement.functions.get(verdict.commit, "")
        level = "note" if verdict.without_accepted().band == "low" else level
        found.append(Finding(verdict, level, lines, reason, None, function))

    commits = [verdict for verdict in judgement.commits if verdict.band != "low" or verdict.hazards]
    if change and (change.band != "low" or change.hazards):
        reason = next(reversed(judgement.accepted.values()), None) if outcome == "accepted" else None
        if not any(map(judgement.is_whole, commits)):
            level = "error" if outcome == "failed" else "warning"
            add(change, "note" if reason else level, reason)
    for verdict in sorted(commits, key=lambda v: (v.commit in blocking, *v.urgency), reverse=True):
        reason = judgement.accepted.get(str(verdict.commit))
        level = "error" if verdict.commit in blocking else "warning"
        add(verdict, "note" if reason else level, reason)
    return found


def alerts(judgement: Judgement) -> list[Finding]:
    """For formats that mark places: each hazard once, then each score that flags."""
    found, fail_on = findings(judgement), judgement.fail_on
    whole = judgement.change.hazards if judgement.change else ()
    hazards: list[Finding] = []
    for finding in found:
        verdict = finding.verdict
        is_whole = judgement.is_whole(verdict)
        for hazard in verdict.hazards if is_whole else unshared(verdict.hazards, whole):
            place = Line(hazard.path, hazard.line) if is_whole else judgement.hazard_places.get(hazard)
            hazards.append(_of_hazard(finding, hazard, place, fail_on))
    return hazards + [_of_score(each, fail_on) for each in found if each.verdict.score_band != "low"]


def verdict_alerts(verdict: Verdict, fail_on: str) -> list[Finding]:
    """As `alerts`, for a verdict that stands alone."""
    whole = Finding(verdict, "note" if verdict.accepted else "error", verdict.lines, verdict.accepted or None)
    found = [_of_hazard(whole, hazard, Line(hazard.path, hazard.line), fail_on) for hazard in verdict.hazards]
    return [*found, _of_score(whole, fail_on)] if verdict.score_band != "low" else found


def review_alerts(review: Review, fail_on: str) -> list[Finding]:
    """Those of the change as a whole, then the hazards that only a commit has."""
    if review.change is None:
        return []
    change = review.change.without_score() if review.is_release and review.commits[1:] else review.change
    reasons = {hazard.id: v.accepted for v in review.commits if v.accepted for hazard in v.hazards}
    hazards = [h._replace(accepted=h.accepted or reasons.get(h.id, "")) for h in change.hazards]
    found = verdict_alerts(change.with_hazards(hazards), fail_on)
    commits = {verdict.commit: verdict for verdict in review.commits}
    for name, hazard in review.commit_hazards:
        found += verdict_alerts(commits[name].without_score().with_hazards([hazard]), "never")
    return found


def _of_hazard(finding: Finding, hazard: Hazard, place: Line | None, fail_on: str) -> Finding:
    alone = finding.verdict.without_score().with_hazards([hazard])
    level = "note" if hazard.level == "note" or hazard.accepted else _level(finding, alone, fail_on)
    accepted = hazard.accepted or finding.accepted
    return finding._replace(level=level, lines=[place] if place else [], hazard=hazard, accepted=accepted)


def _of_score(finding: Finding, fail_on: str) -> Finding:
    return finding._replace(level=_level(finding, finding.verdict.with_hazards(()), fail_on))


def _level(finding: Finding, part: Verdict, fail_on: str) -> str:
    """Of a finding that fails the gate, only the parts that reach the level are errors."""
    return "warning" if finding.level == "error" and not part.reaches(fail_on) else finding.level


def listed(judgement: Judgement) -> list[tuple[Finding, list[str]]]:
    """For formats that are read from the top, with the lines for its hazards.

    A commit does not repeat what is said of the whole change.
    """
    found = findings(judgement)
    whole = found[0] if found and found[0].verdict.commit is None else None
    items = []
    for finding in found:
        verdict, hazards = finding.verdict, distinct(finding.verdict.hazards)
        if whole and finding is not whole:
            hazards = unshared(hazards, whole.verdict.hazards)
            if (verdict.reasons, finding.lines) == (whole.verdict.reasons, whole.lines):
                finding = finding._replace(verdict=verdict._replace(reasons=[]), lines=[])
        if hazards or verdict.band != "low":
            items.append((finding, hazard_lines(hazards)))
    return items


def conclusion(judgement: Judgement) -> str:
    """The outcome in one line, which holds no text from git."""
    change, span = judgement.change, judgement.span
    ends = f"{span.base[:10]}..{span.head[:10]}"
    if change is None:
        return f"passed: {ends} holds no commits, so there is nothing to judge."
    word = {"passed": "passed", "accepted": "passed, with its risk accepted", "failed": "FAILED"}
    if change.has_grave_hazard:
        found = f"has {change.band} risk: it {deeds(change.hazards)}"
    elif change.changes_code or change.changes_build or change.band != "low":
        found = f"has {change.band} risk"
    else:
        found = f"is clean ({why})" if (why := nothing_to_score(change)) else "has no code that was scored"
    size = counted(sum(verdict.scored for verdict in judgement.commits), "commit")
    return f"{word[judgement.outcome]}: the change ({size}, {ends}) {found}; fail-on is {judgement.fail_on}."


def omissions(judgement: Judgement) -> list[str]:
    """A line for the code that the change's score leaves out, if there is any."""
    return [sentence(text)] if judgement.change and (text := not_scored(judgement.change)) else []


def acceptances(judgement: Judgement) -> list[str]:
    return list(map(plain, acceptance_lines(judgement.accepted)))


def advice(judgement: Judgement) -> tuple[str, str] | None:
    """For a failed change: how to go ahead, and the command for it."""
    if judgement.change is None or judgement.outcome != "failed":
        return None
    if judgement.review.is_release:
        return (
            "These commits have landed, so leave them as they are; `--fail-on never` lets it through."
            " To see what to read and test first:",
            f"jitpredict review {judgement.span.base[:10]}..{judgement.span.head[:10]}",
        )
    wanted = wanted_trailer([judgement.change], judgement.fail_on)
    if wanted != trailer():
        return (
            "Put that right, or accept just those hazards with a trailer on any commit:",
            f'git commit --amend --no-edit --trailer "{wanted}"',
        )
    names = [str(verdict.commit)[:10] for verdict in judgement.unaccepted]
    hazardous = judgement.change.without_accepted().without_score().reaches(judgement.fail_on)
    remedy = "Put that right" if hazardous else "Split the change"
    if not names:
        why = "A trailer does not cover the code that was added after it. " if judgement.outgrown else ""
        return (
            f"{why}{remedy}, or accept its risk with a trailer on a new commit:",
            f'git commit --allow-empty -m "Accept the risk" -m "{wanted}"',
        )
    some = ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if names[10:] else "")
    how = "" if names == [judgement.span.head[:10]] else " (stop at each in `git rebase -i`)"
    return (
        f"{remedy}, or accept its risk with a trailer on {some}{how}:",
        f'git commit --amend --no-edit --trailer "{wanted}"',
    )
