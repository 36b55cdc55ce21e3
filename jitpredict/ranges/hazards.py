"""How the hazards of a change relate to those of its commits."""

from collections.abc import Sequence

from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import Commit
from jitpredict.hazards.finder import gravest_first
from jitpredict.hazards.hazard import Hazard
from jitpredict.history.history import History
from jitpredict.ranges.head_lines import follow
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.verdict import Line, Verdict


def cause(hazard: Hazard) -> tuple[str, str]:
    """What a hazard of the change has in common with that of the commit which brought it."""
    return hazard.kind, hazard.commit or hazard.path


def unshared(own: Sequence[Hazard], whole: Sequence[Hazard]) -> list[Hazard]:
    """The hazards of a commit that the change as a whole lacks."""
    shared = set(map(cause, whole))
    return [hazard for hazard in own if cause(hazard) not in shared]


def as_declared(change: Verdict, verdicts: Sequence[Verdict]) -> Verdict:
    """The change has no message. What only commits that announce it brought is a note, as it is in them."""
    if not change.has_grave_hazard:
        return change
    declared: dict[tuple[str, str], bool] = {}
    for verdict in verdicts:
        for hazard in verdict.hazards:
            declared[cause(hazard)] = declared.get(cause(hazard), True) and hazard.announced
    hazards = (
        h._replace(level="note", announced=True) if declared.get(cause(h)) else h for h in change.hazards
    )
    return change.with_hazards(gravest_first(hazards))


def with_resolutions(scorer: Scorer, change: Verdict, verdicts: Sequence[Verdict], whole: Commit) -> Verdict:
    """Adds each fix that a merge undid, if the head still lacks it when read as that merge was.

    `whole` is the head, with the base as its parent.
    """
    undone = {cause(hazard) for verdict in verdicts if not verdict.scored for hazard in verdict.hazards}
    if not (undone := undone - set(map(cause, change.hazards))):
        return change
    lasting = [hazard for hazard in scorer.resolution(whole).hazards if cause(hazard) in undone]
    return change.with_hazards(gravest_first([*lasting, *change.hazards]))


def at_head(history: History, verdicts: Sequence[Verdict], change: Verdict, head: str) -> dict[Hazard, Line]:
    """The head's place for each hazard that only a commit has, unless its line is gone."""
    own = {v.commit: left for v in verdicts if (left := unshared(v.hazards, change.hazards))}
    later = commit_patches(history.view, [f"{head} {commit}" for commit in own]) if own else ()
    return {
        hazard: line
        for hazards, patches in zip(own.values(), later, strict=True)
        for hazard in hazards
        for line in follow(history, [Line(hazard.path, hazard.line)], patches)
    }
