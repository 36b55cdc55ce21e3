"""The gate's judgement in words, shared by its formats. The text is one line a piece, and not yet escaped."""

from typing import NamedTuple

from jitpredict.gate.judgement import Judgement
from jitpredict.output.safe import plain
from jitpredict.output.text import headline, label, not_scored, percent, sentence
from jitpredict.scoring.acceptance import TRAILER
from jitpredict.scoring.reasons import counted
from jitpredict.scoring.verdict import Line, Verdict

WHOLE = "The change as a whole:"
RULES = {
    "risky-change": "Taken as one diff, the change is likely to need a fix",
    "risky-commit": "The commit is likely to need a fix",
}


class Finding(NamedTuple):
    verdict: Verdict
    level: str
    """"error" if it fails the gate, "note" if its risk is accepted, else "warning"."""
    lines: list[Line]
    """Lines that the change adds, as the head numbers them. None may be left of a commit."""
    accepted: str | None

    @property
    def rule(self) -> str:
        return "risky-commit" if self.verdict.commit else "risky-change"

    @property
    def name(self) -> str:
        return plain(label(self.verdict)) if self.verdict.commit else WHOLE

    @property
    def details(self) -> list[str]:
        accepted = [f"{TRAILER}: {self.accepted}"] if self.accepted else []
        return [plain(text) for text in (*self.verdict.reasons, *accepted)]

    @property
    def message(self) -> list[str]:
        return [f"{self.name} {headline(self.verdict)}", *self.details]


def findings(judgement: Judgement) -> list[Finding]:
    """The change if it is risky and more than one commit; then risky commits, blocking and riskiest first."""
    outcome, change, found = judgement.outcome, judgement.change, []
    blocking = {verdict.commit for verdict in judgement.unaccepted} if outcome == "failed" else set()
    for verdict in sorted(judgement.commits, key=lambda v: (v.commit not in blocking, -v.probability)):
        if verdict.band != "low":
            reason = judgement.accepted.get(str(verdict.commit))
            level = "note" if reason else "error" if verdict.commit in blocking else "warning"
            found.append(Finding(verdict, level, judgement.places[verdict.commit], reason))
    if change and change.band != "low" and not any(f.verdict._replace(commit=None) == change for f in found):
        reason = next(reversed(judgement.accepted.values())) if outcome == "accepted" else None
        level = {"failed": "error", "accepted": "note", "passed": "warning"}[outcome]
        found.insert(0, Finding(change, level, judgement.places[None], reason))
    return found


def listed(judgement: Judgement) -> list[Finding]:
    """For formats that are read from the top: a commit does not repeat what is said of the whole change."""
    found = findings(judgement)
    if found and found[0].verdict.commit is None:
        said = found[0].verdict.reasons, found[0].lines
        for i, finding in enumerate(found[1:], 1):
            if (finding.verdict.reasons, finding.lines) == said:
                found[i] = finding._replace(verdict=finding.verdict._replace(reasons=[]), lines=[])
    return found


def conclusion(judgement: Judgement) -> str:
    """The outcome in one line, which holds no text from git."""
    change, span = judgement.change, judgement.span
    ends = f"{span.base[:10]}..{span.head[:10]}"
    if change is None:
        return f"passed: {ends} holds no commits, so there is nothing to judge."
    word = {"passed": "passed", "accepted": "passed, with its risk accepted", "failed": "FAILED"}
    if change.changes_code or change.band != "low":
        found = f"has {change.band} risk, {percent(change.probability)}"
    else:
        found = "has no code that was scored" if not_scored(change) else "is clean, no code changed"
    return (
        f"{word[judgement.outcome]}: the change ({counted(len(judgement.commits), 'commit')}, {ends})"
        f" {found}; fail-on is {judgement.fail_on}."
    )


def omissions(judgement: Judgement) -> list[str]:
    """A line for the code that the change's score leaves out, if there is any."""
    return [sentence(text)] if judgement.change and (text := not_scored(judgement.change)) else []


def acceptances(judgement: Judgement) -> list[str]:
    return [plain(f"Risk accepted in {commit[:10]}: {why}") for commit, why in judgement.accepted.items()]


def advice(judgement: Judgement) -> tuple[str, str] | None:
    """For a failed change: how to go ahead, and the command for it."""
    if judgement.outcome != "failed":
        return None
    trailer = f'"{TRAILER}: <reason>"'
    names = [str(verdict.commit)[:10] for verdict in judgement.unaccepted]
    if not names:
        why = "A trailer does not cover the code that was added after it. " * judgement.outgrown
        return (
            f"{why}Split the change, or accept its risk with a trailer on a new commit:",
            f'git commit --allow-empty -m "Accept the risk" -m {trailer}',
        )
    some = ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if names[10:] else "")
    how = "" if names == [judgement.span.head[:10]] else " (stop at each in `git rebase -i`)"
    return (
        f"Split the change, or accept its risk with a trailer on {some}{how}:",
        f"git commit --amend --no-edit --trailer {trailer}",
    )
