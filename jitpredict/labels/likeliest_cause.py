"""SZZ's thorough half, done on request: the most likely cause of a fix, and the lines that point at it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.candidates import FixedFile, OwnedLines, owned_lines_by_commit, read_fixed_files
from jitpredict.labels.labeller import Labeller, is_recent, recency
from jitpredict.labels.ranking import (
    WEIGHTS,
    Candidate,
    Features,
    Trace,
    describe,
    probabilities,
    read_trace,
    size,
)
from jitpredict.source.kinds import PRODUCTION

_LIKELY, _POSSIBLE = 0.25, 0.1
_SOLE = 0.85
"""How often the only recent owner of the deleted code, or of that beside an insertion, was the cause."""
_SHORT_HISTORY = 50
_MOST_CANDIDATES = 40
_BATCH = 100
_LARGEST_READ = 10_000
"""In lines added and deleted."""


class Line(NamedTuple):
    path: str
    line: int
    """From 1, in the file as it was before the fix."""
    text: str
    role: str
    """The fix "deleted" or "moved" it, or edits "near" it."""


class Cause(NamedTuple):
    commit: str
    subject: str
    probability: float | None
    """None unless the candidates were ranked."""
    lines: list[Line]


class Finding(NamedTuple):
    commit: str
    subject: str
    basis: str
    """How the answer was reached: "named", "sole owner", "ranked" or "classic"."""
    inducing: list[str]
    labelled: list[str]
    """The commits that the fix marks as buggy for training."""
    evidence: list[Cause]
    """The inducing commits, then the other possible or labelled ones."""


class FixEvidence(NamedTuple):
    fix: Node
    row: Row
    fixed_files: list[FixedFile]
    owned_by: dict[int, OwnedLines]
    suspects: list[Node]
    """The commits in `owned_by` that can be the cause."""


class CauseFinder:
    """For commits that are mined. Each is taken to be a fix."""

    def __init__(self, history: History, labeller: Labeller) -> None:
        self._history, self._labeller = history, labeller
        self._node, self._row = history.numbered, history.row
        self._traces: dict[int, Trace] = {}

    def findings(self, fixes: Sequence[Node]) -> Iterator[Finding]:
        cases = self.cases(fixes)
        while batch := [(case, self._settled(case)) for case in islice(cases, _BATCH)]:
            described = self.described([case for case, settled in batch if not settled])
            for case, settled in batch:
                yield self._finding(case, *settled, {}) if settled else self._ranked(*next(described))

    def cases(self, fixes: Sequence[Node]) -> Iterator[FixEvidence]:
        for fix, fixed_files in zip(fixes, read_fixed_files(self._history, fixes), strict=True):
            row, owned_by = self._row(fix.number), owned_lines_by_commit(fixed_files, self._node)
            reported = self._labeller.reported(fix, row)
            nodes = [self._node(number) for number in owned_by if number >= 0]
            nodes = [node for node in nodes if len(node.parents) < 2 and node.time <= reported]
            nodes.sort(key=lambda node: (*_strength(owned_by[node.number]), recency(node)), reverse=True)
            yield FixEvidence(fix, row, fixed_files, owned_by, nodes[:_MOST_CANDIDATES])

    def described(self, cases: Sequence[FixEvidence]) -> Iterator[tuple[FixEvidence, list[Features]]]:
        """Each case with the features of its suspects."""
        traces = self._read_traces({node.number for case in cases for node in case.suspects})
        for case in cases:
            candidates = [
                Candidate(node, self._row(node.number), case.owned_by[node.number], traces.get(node.number))
                for node in case.suspects
            ]
            files = [fixed.file for fixed in case.fixed_files]
            code = [file for file in files if file.kind == PRODUCTION] or files
            yield case, describe(case.fix, case.row.subject, code, candidates)

    def _read_traces(self, numbers: set[int]) -> dict[int, Trace]:
        """Of those commits that are worth reading. They are kept for the next batch, which shares many."""
        known = {number: trace for number, trace in self._traces.items() if number in numbers}
        rows = {number: self._row(number) for number in sorted(numbers - known.keys())}
        unread = [number for number, row in rows.items() if row.features and sum(size(row)) < _LARGEST_READ]
        changes = self._history.reader.commits([self._node(number).hash for number in unread])
        self._traces = known | {
            n: read_trace(change.files) for n, change in zip(unread, changes, strict=True)
        }
        return self._traces

    def _settled(self, case: FixEvidence) -> tuple[str, list[int]] | None:
        """The basis and the answer, where there is no need to rank."""
        if named := self._labeller.named(case.fix, case.row):
            return "named", named
        if self._labeller.classic:
            if case.row.features:
                return "classic", self._labeller.blamed(case.fix, case.row)
            return "classic", [node.number for node in case.suspects if case.owned_by[node.number].deleted]
        return ("sole owner", []) if _owners_at_fault(case) == [-1] else None

    def _ranked(self, case: FixEvidence, features: list[Features]) -> Finding:
        numbers = (node.number for node in case.suspects)
        chances = dict(zip(numbers, probabilities(WEIGHTS, features), strict=True))
        sole = _sole_owner(case, features)
        if sole is not None and chances[sole] < _SOLE:
            rest = (1 - _SOLE) / (1 - chances[sole])
            chances = {n: _SOLE if n == sole else chance * rest for n, chance in chances.items()}
        ranking = sorted(chances, key=chances.__getitem__, reverse=True)
        likely = [n for n in ranking[:1] if _is_plausible(case, n, chances[n])]
        basis = "ranked" if sole is None else "sole owner"
        return self._finding(case, basis, likely, {number: chances[number] for number in ranking})

    def _finding(
        self, case: FixEvidence, basis: str, inducing: list[int], chances: dict[int, float]
    ) -> Finding:
        labelled = self._labeller.blamed(case.fix, case.row)
        possible = [n for rank, n in enumerate(chances) if not rank or chances[n] >= _POSSIBLE]
        causes = {
            n: Cause(self._node(n).hash, self._row(n).subject, chances.get(n), _lines(case.owned_by.get(n)))
            for n in dict.fromkeys((*inducing, *possible, *labelled))
        }
        return Finding(
            case.fix.hash,
            case.row.subject,
            basis,
            [causes[number].commit for number in inducing],
            [causes[number].commit for number in labelled],
            list(causes.values()),
        )


def _owners_at_fault(case: FixEvidence) -> list[int]:
    """The owners of the deleted code; failing that, of the code beside the insertions."""
    owned_by = case.owned_by.items()
    return [n for n, owned in owned_by if owned.deleted] or [n for n, owned in owned_by if owned.near]


def _sole_owner(case: FixEvidence, features: list[Features]) -> int | None:
    """The one commit that owns all the lines at fault, if it is recent."""
    owners, nodes = _owners_at_fault(case), {node.number: node for node in case.suspects}
    if len(owners) != 1 or owners[0] not in nodes:
        return None
    owned = case.owned_by[owners[0]]
    if not owned.deleted and any(row["restored"] for row in features):
        return None
    return owners[0] if is_recent(nodes[owners[0]], case.fix) else None


def _is_plausible(case: FixEvidence, number: int, chance: float) -> bool:
    """Developers mostly name recent causes in long histories, so the weights underrate the other kinds."""
    owned = case.owned_by[number]
    at_fault = owned.deleted or owned.near
    return bool(chance >= _LIKELY or at_fault or case.fix.generation < _SHORT_HISTORY)


def _strength(owned: OwnedLines) -> tuple[bool, bool, float]:
    return bool(owned.deleted), owned.file_recency > 0.3, owned.closeness


def _lines(owned: OwnedLines | None) -> list[Line]:
    if owned is None:
        return []
    roles = (
        (sorted(owned.deleted), "deleted"),
        (owned.near, "near"),
        (owned.moved, "moved"),
        (owned.closest, "near"),
    )
    places, role = next((pair for pair in roles if pair[0]), roles[0])
    return [
        Line(path, line, text[:500].decode(errors="replace").rstrip(), role) for path, line, text in places
    ]
