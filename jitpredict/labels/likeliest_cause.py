"""SZZ's thorough half, done on request: the most likely cause of a fix, and the lines that point at it."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jitpredict.diff.kinds import PRODUCTION
from jitpredict.features.names import NAMES
from jitpredict.git.diffs import commit_patches
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.candidates import OwnedLines, owned_lines_by_commit
from jitpredict.labels.changed_names import Trace, read_trace
from jitpredict.labels.fixed_files import FixedFile, read_fixed_files
from jitpredict.labels.labeller import Labeller, is_recent, recency
from jitpredict.labels.ranking import Candidate, describe, probabilities

_LIKELY, _POSSIBLE = 0.25, 0.1
_SHORT_HISTORY = 50
_MOST_CANDIDATES = 40
_LARGEST_READ = 3000
_BATCH, _TRACES_KEPT = 100, 3000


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
        self._node, self._row = history.database.node, history.database.row
        self._traces: dict[int, Trace] = {}

    def findings(self, fixes: Sequence[Node]) -> Iterator[Finding]:
        cases = self.cases(fixes)
        while batch := [(case, self._settled(case)) for case in islice(cases, _BATCH)]:
            described = self.described([case for case, settled in batch if not settled])
            for case, settled in batch:
                yield self._finding(case, *settled, {}) if settled else self._ranked(case, next(described))

    def cases(self, fixes: Sequence[Node]) -> Iterator[FixEvidence]:
        for fix, fixed_files in zip(fixes, read_fixed_files(self._history, fixes), strict=True):
            row = self._row(fix.number)
            owned_by = owned_lines_by_commit(fixed_files, self._history.blobs.read, self._node)
            reported = self._labeller.reported(fix, row)
            nodes = [self._node(number) for number in owned_by if number >= 0]
            nodes = [node for node in nodes if len(node.parents) < 2 and node.time <= reported]
            nodes.sort(key=lambda node: (*_strength(owned_by[node.number]), recency(node)), reverse=True)
            yield FixEvidence(fix, row, fixed_files, owned_by, nodes[:_MOST_CANDIDATES])

    def described(self, cases: Sequence[FixEvidence]) -> Iterator[list[dict[str, float]]]:
        """For each case, the features of its suspects."""
        rows = {node.number: self._row(node.number) for case in cases for node in case.suspects}
        if len(self._traces) > _TRACES_KEPT:
            self._traces = {number: trace for number, trace in self._traces.items() if number in rows}
        unread = [n for n, row in rows.items() if n not in self._traces and sum(_size(row)) < _LARGEST_READ]
        patches = commit_patches(self._history.view, [self._node(number).hash for number in unread])
        self._traces.update(zip(unread, map(read_trace, patches), strict=True))
        for fix, row, fixed_files, owned_by, suspects in cases:
            candidates = [
                Candidate(node, rows[n].subject, _size(rows[n])[1], owned_by[n], self._traces.get(n))
                for node, n in ((node, node.number) for node in suspects)
            ]
            code = [fixed for fixed in fixed_files if fixed.file.kind == PRODUCTION] or fixed_files
            yield describe(fix, row.subject, [fixed.file.patch for fixed in code], candidates)

    def _settled(self, case: FixEvidence) -> tuple[str, list[int]] | None:
        """The basis and the answer, where there is no need to rank."""
        if named := self._labeller.named(case.fix, case.row):
            return "named", named
        if self._labeller.classic:
            if case.row.features:
                return "classic", self._labeller.blamed(case.fix, case.row)
            return "classic", [node.number for node in case.suspects if case.owned_by[node.number].deleted]
        sole = _sole_owner(case, [number for number, owned in case.owned_by.items() if owned.deleted])
        return None if sole is None else ("sole owner", sole)

    def _ranked(self, case: FixEvidence, features: list[dict[str, float]]) -> Finding:
        only_inserts = not any(owned.deleted for owned in case.owned_by.values())
        if only_inserts and not any(row["restored"] for row in features):
            sole = _sole_owner(case, [number for number, owned in case.owned_by.items() if owned.near])
            if sole is not None:
                return self._finding(case, "sole owner", sole, {})
        chances = dict(zip((node.number for node in case.suspects), probabilities(features), strict=True))
        ranking = sorted(chances, key=chances.__getitem__, reverse=True)
        likely = [n for n in ranking[:1] if _is_plausible(case, n, chances[n])]
        return self._finding(case, "ranked", likely, {number: chances[number] for number in ranking})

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


def _sole_owner(case: FixEvidence, owners: list[int]) -> list[int] | None:
    """The answer if one recent commit owns all the lines at fault; empty if their owners are unknown."""
    if owners == [-1]:
        return []
    sole = any(owners == [node.number] and is_recent(node, case.fix) for node in case.suspects)
    return owners if sole else None


def _is_plausible(case: FixEvidence, number: int, chance: float) -> bool:
    """Developers mostly name recent causes in long histories, so the weights underrate the other kinds."""
    owned = case.owned_by[number]
    return bool(chance >= _LIKELY or owned.deleted or owned.near or case.fix.generation < _SHORT_HISTORY)


def _strength(owned: OwnedLines) -> tuple[bool, bool, float]:
    return bool(owned.deleted), owned.file_recency > 0.3, owned.closeness


def _size(row: Row) -> tuple[float, float]:
    """The lines that a commit adds and deletes."""
    values = array("d", row.features) or [0.0] * len(NAMES)
    return values[NAMES.index("la")], values[NAMES.index("ld")]


def _lines(owned: OwnedLines | None) -> list[Line]:
    if owned is None:
        return []
    roles = (
        (owned.deleted, "deleted"),
        (owned.near, "near"),
        (owned.moved, "moved"),
        (owned.closest, "near"),
    )
    places, role = next((pair for pair in roles if pair[0]), roles[0])
    return [
        Line(path, line, text[:500].decode(errors="replace").rstrip(), role) for path, line, text in places
    ]
