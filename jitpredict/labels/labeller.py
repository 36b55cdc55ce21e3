"""Which commits are fixes, what each blames, and when that became known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.history import graph
from jitpredict.labels.suspects import Suspect, choose
from jitpredict.labels.tracker import Issue, read_fix_list, read_issues
from jitpredict.project import Project
from jitpredict.store.database import Database
from jitpredict.store.records import Node, Row

_LONGEST_FIX_BRANCH = 10


class Fix(NamedTuple):
    number: int
    known: int
    """The commit that shows it to be a fix: itself, or the merge that brought it in."""
    blamed: list[int]


class Labeller:
    def __init__(self, project: Project, database: Database, references: bool = True) -> None:
        settings = project.settings
        self._database = database
        self._references = references and settings.references
        self._classic = settings.szz == "classic"
        self._issues: dict[str, Issue] = {}
        self._listed: list[str] = []
        if settings.issues:
            self._issues = read_issues(settings.issues, project.read_named("issues", settings.issues))
        if settings.fix_commits:
            listed = read_fix_list(
                settings.fix_commits, project.read_named("fix-commits", settings.fix_commits)
            )
            self._listed = sorted(listed)

    def fixes(self, order: Sequence[int], rows: Sequence[Row]) -> Iterator[Fix]:
        """The fixes among these commits, which are in landing order and hold all of their ancestors."""
        listed = {number for prefix in self._listed for number in self._database.numbers_by_prefix(prefix)}
        found: set[int] = set()
        for number, row in zip(order, rows, strict=True):
            if number not in listed and not self._says_fix(row):
                continue
            node = self._database.node(number)
            for member in self._brought_in(node) if len(node.parents) > 1 else [number]:
                member_row = row if member == number else self._database.row(member)
                if member not in found and member_row.features:
                    found.add(member)
                    yield Fix(member, number, self.blamed(self._database.node(member), member_row))

    def _says_fix(self, row: Row) -> bool:
        """The tracker knows better than the message."""
        known = [self._issues[key] for key in row.issues if key in self._issues]
        return any(issue.is_bug for issue in known) if known else row.fix

    def _brought_in(self, merge: Node) -> list[int]:
        spans = list(graph.difference(merge.ancestry, self._database.node(merge.parents[0]).ancestry))
        if sum(map(len, spans)) > _LONGEST_FIX_BRANCH:
            return []
        return [number for span in spans for number in span]

    def named(self, fix: Node, row: Row) -> list[int]:
        """The earlier commits that the fix's message names as at fault."""
        found = []
        for prefix in row.references if self._references else ():
            matches = [
                number
                for number in self._database.numbers_by_prefix(prefix)
                if number != fix.number and graph.contains(fix.ancestry, number)
            ]
            if len(matches) == 1 and len(self._database.node(matches[0]).parents) < 2:
                found += matches
        return list(dict.fromkeys(found))

    def blamed(self, fix: Node, row: Row) -> list[int]:
        if named := self.named(fix, row):
            return named
        node = self._database.node
        suspects = [Suspect(*suspect) for suspect in row.suspects]
        reports = [self._issues[key].reported for key in row.issues if key in self._issues]
        if reported := max((time for time in reports if time), default=None):
            suspects = [suspect for suspect in suspects if node(suspect.number).time <= reported]
        return choose(suspects, node, self._classic)
