"""What `Risk-Accepted` trailers do to verdicts."""

from collections.abc import Iterable, Mapping, Sequence

from jitpredict.git.log import Commit
from jitpredict.hazards.hazard import Hazard
from jitpredict.hazards.text import is_part
from jitpredict.messages.acceptance import accepted_hazards, accepted_reason, trailer
from jitpredict.scoring.verdict import Verdict


class Trailers:
    """Those of some commits. One with ids speaks for all of the commits, and a plain one only for its own."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self.plain: dict[str, str] = {}
        """The reason, by commit."""
        self._by_id: dict[str, str] = {}
        for commit in commits:
            self._by_id |= accepted_hazards(commit.message or "")
            if reason := accepted_reason(commit.message or ""):
                self.plain[commit.hash] = reason

    def mark(self, verdict: Verdict) -> Verdict:
        """Its band stays."""
        hazards = [hazard._replace(accepted=self._by_id.get(hazard.id, "")) for hazard in verdict.hazards]
        return verdict._replace(hazards=hazards, accepted=self.plain.get(verdict.commit or "", ""))


def acceptance_lines(reasons: Mapping[str, str]) -> list[str]:
    return [f"Risk accepted in {commit[:10]}: {why}" for commit, why in reasons.items()]


def wanted_trailer(verdicts: Sequence[Verdict], level: str) -> str:
    """The narrowest one that lets these pass. Only the plain form accepts a score."""
    if any(verdict.with_hazards(()).reaches(level) for verdict in verdicts):
        return trailer()
    return trailer(dict.fromkeys(hazard.id for verdict in verdicts for hazard in _stopping(verdict, level)))


def _stopping(verdict: Verdict, level: str) -> list[Hazard]:
    """With the hazards that text folds into them, which would otherwise come back on their own."""
    left = [hazard for hazard in verdict.hazards if hazard.level != "note" and not hazard.accepted]
    grave = [hazard for hazard in left if verdict.with_hazards([hazard]).reaches(level)]
    return [hazard for hazard in left if hazard in grave or any(is_part(hazard, whole) for whole in grave)]
