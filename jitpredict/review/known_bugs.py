"""The commits of a range whose fix exists elsewhere, and is neither merged nor cherry-picked."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from jitpredict.git.landed import merge_base
from jitpredict.git.log import Commit
from jitpredict.history.blamed_lines import Suspect
from jitpredict.history.graph import contains
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.fixes import changes_code
from jitpredict.labels.labeller import Labeller
from jitpredict.labels.likeliest_cause import CauseFinder
from jitpredict.labels.named_causes import NamedCauses
from jitpredict.progress import SILENT
from jitpredict.review.copies import ByPrefix, Picks, marks, standing, subject
from jitpredict.review.later import later_commits

MOST_RANKED = 200
_LIKELY = 0.9
"""From here on, four guesses in five are right; `benchmarks/likely_bugs.py` measures it."""
_REGRESSION = re.compile(r"(?i)\b(?:regress(?:ion|ed)|broken?)\b")


class KnownBug(NamedTuple):
    commit: str
    """The cause, which is in the range."""
    subject: str
    fix: str
    """The commit to pick."""
    fix_subject: str
    branch: str
    """One that holds the fix."""
    named: bool
    """Whether the fix's message names the cause."""
    probability: float | None
    """That this commit is the cause, where candidates were ranked."""


class _Link(NamedTuple):
    fix: str
    cause: str
    named: bool
    probability: float | None = None


def find_known_bugs(history: History, base: str | None, head: str) -> tuple[list[KnownBug], list[str]]:
    """The bugs, with fixes in the order in which to pick them, and what the search left out."""
    shipped = {c.hash: c for c in standing(history.view, [head, *([f"^{base}"] if base else [])])}
    if not shipped:
        return [], []
    later = later_commits(history.project.repository, head, list(shipped.values()))
    if not later.commits:
        return [], later.limits
    commits = {commit.hash: commit for commit in later.commits}
    history.update([head, *commits.keys() - {p for commit in later.commits for p in commit.parents}])
    search = _Search(history, commits, {name: name for name in shipped} | later.originals)
    links = search.links()
    picks, bugs, told = Picks(history.view, head), [], set[tuple[object, ...]]()
    for link in links:
        fix, cause = commits[link.fix], history.node(link.cause)
        same = {(cause.hash, *mark) for mark in marks(fix)}  # One fix may be on several branches.
        if told.isdisjoint(same) and not _is_picked(history, picks, fix, head):
            titles = cause.hash, history.row(cause.number).subject, fix.hash, subject(fix)[:200]
            bugs.append(KnownBug(*titles, later.branch[fix.hash], link.named, link.probability))
        told |= same
    return bugs, [*later.limits, *search.limits]


def _is_picked(history: History, picks: Picks, fix: Commit, head: str) -> bool:
    if contains(history.node(fix.hash).ancestry, history.node(head).number):
        return False
    return picks.holds(fix, merge_base(history.view, fix.hash, head))


class _Search:
    def __init__(self, history: History, commits: dict[str, Commit], causes: dict[str, str]) -> None:
        """`causes` leads from each commit of the range, and each copy of one, to the commit of the range."""
        self._history, self._commits, self._causes = history, commits, causes
        quiet = copy(history)
        quiet.progress = SILENT  # A few commits cannot show that a tracker's export is of no use.
        self._labeller = Labeller(quiet)
        self._named = NamedCauses(history)
        self.limits: list[str] = []

    def links(self) -> list[_Link]:
        """The named causes, then the guessed ones."""
        history, by_prefix = self._history, ByPrefix(self._causes)
        numbers = {node.number for node in map(history.find, self._causes) if node}
        named, unnamed = [], []
        for fix, row, routine in self._fixes():
            if not changes_code(row) and all(kind in ("docs", "test") for _, kind, _ in row.unscored):
                continue  # It mends nothing that the release runs.
            # Unlike a label's cause, this one need not be an ancestor of the fix: it may be a copy of one.
            references = row.references if history.project.settings.references else ()
            names = [name for each in references for name in by_prefix.find(each)]
            if causes := [*(self._causes[name] for name in names), *self._requested(fix, row, references)]:
                named += [_Link(fix.hash, cause, True) for cause in dict.fromkeys(causes)]
            elif not routine and any(Suspect(*suspect).number in numbers for suspect in row.suspects):
                unnamed.append(fix)
        if len(unnamed) > MOST_RANKED:
            self.limits.append(
                f"only the first {MOST_RANKED} of {len(unnamed):,} fixes that name no cause were traced"
            )
        return [*named, *self._guesses(unnamed[:MOST_RANKED])]

    def _requested(self, fix: Node, row: Row, references: Sequence[str]) -> Iterator[str]:
        """What the fix names by pull request. A merge counts if the range holds some of its work."""
        requests = (each for each in references if each.startswith("#"))
        for number in (number for each in requests for number in self._named.find(each, fix, row)):
            commit = self._history.numbered(number)
            if commit.hash in self._causes:
                yield self._causes[commit.hash]
            elif len(commit.parents) > 1:
                parts = map(self._history.numbered, self._named.brought_in(commit))
                if any(part.hash in self._causes for part in parts):
                    yield commit.hash

    def _fixes(self) -> Iterator[tuple[Node, Row, bool]]:
        """Each with whether it is routine."""
        nodes = [self._history.node(name) for name in self._commits]
        rows = [self._history.row(node.number) for node in nodes]
        routine: dict[int, bool] = {}
        for found, _ in self._labeller.find([node.number for node in nodes], rows):
            routine[found.number] = routine.get(found.number, True) and found.routine
        for node, row in zip(nodes, rows, strict=True):
            # "Support empty names" reads as new work, until its body says "Regression since 8f71d0fd".
            message = self._commits[node.hash].message or ""
            if row.references and changes_code(row) and _REGRESSION.search(message):
                routine.setdefault(node.number, True)
        return (
            (n, row, routine[n.number]) for n, row in zip(nodes, rows, strict=True) if n.number in routine
        )

    def _guesses(self, fixes: list[Node]) -> Iterator[_Link]:
        for done, finding in enumerate(CauseFinder(self._history, self._labeller).findings(fixes), 1):
            self._history.progress.step("Finding causes", done, len(fixes))
            for commit, _, probability, _ in finding.evidence[: len(finding.inducing)]:
                if commit in self._causes and probability is not None and probability >= _LIKELY:
                    yield _Link(finding.commit, self._causes[commit], False, probability)
