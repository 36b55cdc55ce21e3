"""Choosing a range, and ranking its commits as causes of a failure."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.garbage import no_collection
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository
from jitpredict.history.experience import DAY
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.labels.ranking import Features
from jitpredict.scoring.model.file import shipped_model
from jitpredict.suspects.bisecting import Bisect, Bounds, next_commit, read_bisect
from jitpredict.suspects.clues import Clues, read_clues
from jitpredict.suspects.evidence import Candidate, Evidence, own_evidence, read_candidates, symptom_evidence
from jitpredict.suspects.odds import chances, mixed
from jitpredict.suspects.places import hazards_of, place_evidence
from jitpredict.wording import counted

_WITHOUT_TAG = 300
_MOST_REASONS, _MOST_PLACES_TOLD = 4, 2
_BESIDE_TRACE = 0.3
"""How much it counts that the fault may lie in none of a trace's frames. The top frame counts 1."""


class Range(NamedTuple):
    name: str
    bounds: Bounds
    commits: list[str]
    """The newest first."""


def choose_range(repository: Repository, named: str | None, bisect: Bisect | None) -> Range:
    """By default, the one that the bisect began with, or else from the last tag before HEAD."""
    if named is not None:
        if "..." in named:
            raise JitError(f"{named} has two ends; give a range as GOOD..BAD, with two dots")
        start, _, end = named.partition("..")
        good, bad = repository.resolve([start or "HEAD", end or "HEAD"])
        return _listed(repository, f"{start or 'HEAD'}..{end or 'HEAD'}", Bounds(bad, (good,)))
    if bisect:
        return _listed(repository, "the bisect", bisect.steps[0])
    head = repository.require_head()
    try:
        tag = repository.run("describe", "--tags", "--abbrev=0", f"{head}^")
    except GitError:
        return _listed(repository, "the latest history", Bounds(head, ()), f"-{_WITHOUT_TAG}")
    return _listed(repository, f"{tag}..HEAD", Bounds(head, tuple(repository.resolve([f"refs/tags/{tag}"]))))


def _listed(repository: Repository, name: str, bounds: Bounds, *options: str) -> Range:
    listing = repository.view.run("rev-list", "--topo-order", *options, bounds.bad, "--not", *bounds.good)
    if not listing:
        raise JitError(f"{name} holds no commits; give a range as GOOD..BAD, with the older commit first")
    return Range(name, bounds, listing.decode().split())


class Suspect(NamedTuple):
    commit: str
    subject: str
    probability: float
    reasons: list[str]


class Ranking(NamedTuple):
    range: str
    suspects: list[Suspect]
    """Every commit that may be the cause, the likeliest first."""
    older: float
    """The probability that the cause is older than the range."""
    matched: bool | None
    """Whether the clues match any of these commits. None if there are no clues."""
    next: str | None = None
    """The commit to test in a bisect, if that was asked for."""
    culprit: str | None = None
    """The first commit at which the command fails, if one was run."""
    builds: int | None = None
    saved: int | None = None
    """How many more builds plain bisect would have needed. It is negative if the clues misled."""


def find_suspects(
    history: History,
    named: str | None,
    symptom: str,
    at: list[str],
    trace: str | None,
    advise: bool,
    command: str | None = None,
) -> Ranking:
    repository = history.project.repository
    if command is not None and (advise or not command.strip()):
        raise JitError("--run takes a command and does the whole bisect, so it goes without --next")
    bisect = read_bisect(repository) if advise or named is None else None
    if advise and not bisect:
        raise JitError("there is no bisect to go on with; begin one with `git bisect start BAD GOOD`")
    span = choose_range(repository, named, bisect)
    clues = read_clues(history, span.bounds.bad, symptom, at, trace)
    history.update([span.bounds.bad, *(bisect.commits() if bisect else ())])
    end, nodes = history.node(span.bounds.bad), list(map(history.node, span.commits))
    model = shipped_model()  # The weights were fitted to its risks.
    with no_collection():
        candidates = read_candidates(history, model, nodes, with_moves=bool(clues.places))
        found, reasons = _weigh(history, end, candidates, clues)
    left = set(bisect.steps[-1].numbers(history)) if bisect else {node.number for node in nodes}
    kept = [index for index, node in enumerate(nodes) if node.number in left]
    reaches_start = not repository.boundary and len(nodes) == len(Bounds(end.hash, ()).numbers(history))
    surely_inside = reaches_start or (bisect is not None and not bisect.unproven)
    older = 0.0 if surely_inside else max(0.0, 1 - sum(found))
    if not left:
        older = 1.0
    total = older + sum(found[index] for index in kept)
    suspects = [
        Suspect(
            nodes[index].hash,
            candidates[index].row.subject,
            found[index] / total,
            [*reasons[index][:_MOST_REASONS], _age(end, nodes[index])],
        )
        for index in sorted(kept, key=lambda index: -found[index])
    ]
    has_clues = bool(clues.symptom.strip() or clues.places or trace)
    matched = any(reasons[index] for index in kept) if has_clues else None
    by_number = {node.number: chance for node, chance in zip(nodes, found, strict=True)}
    step = next_commit(history, bisect, by_number) if bisect and advise else None
    ranking = Ranking(span.name, suspects, older and older / total, matched, step)
    if command is None:
        return ranking
    from jitpredict.suspects.running import run_bisect  # Its imports are slow, and a ranking needs none.

    history.update(span.bounds.good)
    return ranking._replace(
        **run_bisect(history, bisect or Bisect([span.bounds]), by_number, command)._asdict()
    )


def _weigh(
    history: History, end: Node, candidates: Sequence[Candidate], clues: Clues
) -> tuple[list[float], list[list[str]]]:
    """Each candidate's probability and reasons."""
    own = _table(own_evidence(candidates))
    words = _matches(candidates, clues.symptom)
    hazards = cache(partial(hazards_of, history))  # The frames of a trace often share their commits.
    places = [(place_evidence(history, end, candidates, place, hazards), w) for place, w in clues.places]
    readings = [(chances(own, _table(words), _table(place)), weight) for place, weight in places]
    if clues.names or not places:
        words = _matches(candidates, f"{clues.symptom} {clues.names}") if clues.names else words
        readings.append((chances(own, _table(words), None), _BESIDE_TRACE))
    reasons = []
    for index in range(len(candidates)):
        strongest = sorted(range(len(places)), key=lambda at: -readings[at][0][index] * readings[at][1])
        told = [reason for at in strongest for reason in places[at][0][index].reasons][:_MOST_PLACES_TOLD]
        reasons.append(list(dict.fromkeys([*told, *(words[index].reasons if words else ())])))
    return mixed(readings), reasons


def _matches(candidates: Sequence[Candidate], symptom: str) -> list[Evidence]:
    """Nothing if no commit has any of its words."""
    found = symptom_evidence(candidates, symptom)
    return found if any(each.reasons for each in found) else []


def _table(evidence: Sequence[Evidence]) -> list[Features]:
    return [each.features for each in evidence]


def _age(end: Node, node: Node) -> str:
    if node.number == end.number:
        return "it is the last commit of the range"
    days = max(0, end.committed - node.committed) // DAY
    return f"it was committed {counted(days, 'day') if days else 'less than a day'} before the range ends"
