"""What the gate found, and the rule that passes or fails it."""

from collections.abc import Mapping
from typing import NamedTuple

from jitpredict.hazards.hazard import Hazard
from jitpredict.ranges.span import Span
from jitpredict.review.run import Review
from jitpredict.scoring.verdict import Line, Verdict


class Judgement(NamedTuple):
    span: Span
    fail_on: str
    commits: list[Verdict]
    """Oldest first. A merge is there only if it has a hazard."""
    change: Verdict | None
    """What merging the head would add. None for an empty range."""
    accepted: dict[str, str]
    """The reason of each commit, merges included, that has the trailer."""
    places: dict[str | None, list[Line]]
    """For each commit that its score flags, and under None for the change: its lines that the change adds."""
    review: Review
    outgrown: bool = False
    """Whether the code added since the last trailer reaches the level by itself."""
    hazard_places: Mapping[Hazard, Line] = {}
    """The head's place for each hazard that only a commit has, unless its line is gone."""
    functions: Mapping[str | None, str] = {}
    """The function around the first line of each of `places`."""

    @property
    def unaccepted(self) -> list[Verdict]:
        """The commits that reach the level by themselves and have no trailer."""
        return [v for v in self.commits if v.reaches(self.fail_on) and v.commit not in self.accepted]

    @property
    def outcome(self) -> str:
        """Only the change as a whole fails the gate. No trailer speaks for another commit that is flagged."""
        if self.change is None or not self.change.reaches(self.fail_on):
            return "passed"
        return "accepted" if self.accepted and not (self.unaccepted or self.outgrown) else "failed"
