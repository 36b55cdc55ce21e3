"""What hazards would have said of past commits, and how those commits turned out."""

from array import array
from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from jitpredict.hazards.hazard import Hazard
from jitpredict.hazards.text import distinct
from jitpredict.history.feature_names import CODE_LA, CODE_LD
from jitpredict.history.history import History
from jitpredict.labels.dataset import Dataset, Example
from jitpredict.messages.subjects import is_revert
from jitpredict.scoring.reading import read_commits

_EXAMPLES = 2
"""For each kind."""


class Replayed(NamedTuple):
    commit: str
    subject: str
    time: int
    code_lines: int
    blamed: bool
    hazards: list[Hazard]

    def shows(self, kind: str | None, notes: bool = False) -> bool:
        """Whether it has a hazard above a note, or with `notes` a note. With None, of any kind."""
        return any(kind in (None, h.kind) and (h.level == "note") == notes for h in self.hazards)


class Tally(NamedTuple):
    flagged: int
    """The commits with a hazard above a note."""
    noted: int
    """The commits with only a note."""
    blamed: int
    """Of the flagged ones."""
    expected: float
    """How many would be blamed at the rate of unflagged commits of similar size."""


def replay(
    history: History, dataset: Dataset, most: int, code_only: bool = False, jobs: int | None = None
) -> Generator[Replayed, None, None]:
    """The newest commits first, each judged from the history before it. Declared reverts are left out."""
    examples = (e for e in reversed(dataset.examples) if not is_revert(e.row.subject))
    chosen = list(islice((e for e in examples if not code_only or _code_lines(e)), most))
    with closing(read_commits(history, [example.node.hash for example in chosen], jobs)) as readings:
        for e, (_, hazards, _) in zip(chosen, readings, strict=True):
            yield Replayed(e.node.hash, e.row.subject, e.node.time, _code_lines(e), bool(e.label), hazards)


def tally(commits: Sequence[Replayed], kind: str | None = None) -> Tally:
    """Of one kind, or of all. Sizes are similar within one power of two; failing that, the nearest serve."""
    unflagged = defaultdict(list)
    for commit in commits:
        if not commit.shows(None):
            unflagged[commit.code_lines.bit_length()].append(commit.blamed)
    rates = {size: fmean(outcomes) for size, outcomes in sorted(unflagged.items())} or {0: 0.0}

    def usual_rate(commit: Replayed) -> float:
        return rates[min(rates, key=lambda size: abs(size - commit.code_lines.bit_length()))]

    flagged = [commit for commit in commits if commit.shows(kind)]
    noted = sum(commit.shows(kind, notes=True) and not commit.shows(kind) for commit in commits)
    return Tally(len(flagged), noted, sum(c.blamed for c in flagged), sum(map(usual_rate, flagged)))


def _code_lines(example: Example) -> int:
    features = array("d", example.row.features)
    return int(features[CODE_LA] + features[CODE_LD])


class HazardRecord(NamedTuple):
    commits: int
    overall: Tally
    kinds: dict[str, Tally]
    """Those that are not switched off."""
    examples: list[tuple[Replayed, Hazard]]
    """Each kind's newest, and notes only where it has too few others."""

    @classmethod
    def of(cls, commits: Sequence[Replayed], names: Sequence[str]) -> "HazardRecord":
        kinds = {kind: tally(commits, kind) for kind in names}
        said = [(commit, hazard) for commit in commits for hazard in distinct(commit.hazards)]
        said.sort(key=lambda pair: pair[1].level == "note")
        examples: list[tuple[Replayed, Hazard]] = []
        for kind in kinds:
            firsts: dict[str, tuple[Replayed, Hazard]] = {}
            for commit, hazard in said:
                if hazard.kind == kind:
                    firsts.setdefault(commit.commit, (commit, hazard))
            examples += islice(firsts.values(), _EXAMPLES)
        return cls(len(commits), tally(commits), kinds, examples)
