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
    """The reason of each commit, merges included, that has the plain trailer."""
    places: dict[str | None, list[Line]]
    """For each commit that its score flags, and under None for the change: its lines that the change adds."""
    review: Review
    outgrown: bool = False
    """Whether the code added since the last trailer reaches the level by itself."""
    hazard_places: Mapping[Hazard, Line] = {}
    """The head's place for each hazard that only a commit has, unless its line is gone."""
    functions: Mapping[str | None, str] = {}
    """The function around the first line of each of `places`."""
    folder: str = "."
    """Where the command runs, from the root."""

    @property
    def unaccepted(self) -> list[Verdict]:
        """The commits that reach the level by themselves and have no trailer."""
        left = (verdict.without_accepted() for verdict in self.commits if verdict.commit not in self.accepted)
        return [verdict for verdict in left if verdict.reaches(self.fail_on)]

    @property
    def needs_plain_trailer(self) -> bool:
        """Whether the change reaches the level even without the hazards that are accepted by their ids."""
        return self.change is not None and self.change.without_accepted().reaches(self.fail_on)

    def is_whole(self, verdict: Verdict) -> bool:
        """Whether it is the change's verdict, or that of a commit which says the same."""
        change = self.change
        return change is not None and verdict._replace(commit=None, accepted=change.accepted) == change

    @property
    def outcome(self) -> str:
        """Only the change as a whole fails the gate. No trailer speaks for another commit that is flagged."""
        if self.change is None or not self.change.reaches(self.fail_on):
            return "passed"
        if not self.needs_plain_trailer:
            return "accepted"
        return "accepted" if self.accepted and not (self.unaccepted or self.outgrown) else "failed"
