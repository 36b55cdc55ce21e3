"""The training labels: which commits each fix marks as buggy, and when that became known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.history.blamed_lines import Suspect
from jitpredict.history.experience import YEAR
from jitpredict.history.fix_signs import FixSigns
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.fixes import Fixes, FoundFix, changes_code, tracker_keys
from jitpredict.labels.named_causes import NamedCauses
from jitpredict.labels.tracker import Issue
from jitpredict.messages.subjects import NEW_WORK

MOST_BLAMED = 20
_HUGE_FIX, _MOST_BLAMED_BY_HUGE = 300, 3
_OLD_CODE = 5 * YEAR
_RECENT_SECONDS, _RECENT_COMMITS = YEAR // 2, 20


class Fix(NamedTuple):
    number: int
    known: int
    """The commit that shows it to be a fix: itself, its merge, or the one that logs its issue as fixed."""
    blamed: list[int]


def recency(commit: Node) -> tuple[int, int, str]:
    """A sort key that does not depend on the order of mining."""
    return commit.time, commit.generation, commit.hash


def is_recent(commit: Node, fix: Node) -> bool:
    return fix.time - commit.time < _RECENT_SECONDS or fix.generation - commit.generation <= _RECENT_COMMITS


class Labeller:
    def __init__(self, history: History, references: bool = True) -> None:
        settings = history.project.settings
        self._history, self._fixes, self._named = history, Fixes(history), NamedCauses(history)
        self._references = references and settings.references
        self.classic = settings.szz == "classic"
        self._merge_issues: dict[int, list[Issue]] = {}
        """For each fix found so far, the issues of the merge that revealed it."""

    def fixes(self, order: Sequence[int], rows: Sequence[Row]) -> Iterator[Fix]:
        """The fixes that give labels. The commits are in landing order, and hold all of their ancestors."""
        seen: set[int] = set()
        for (number, known, routine), row in self.find(order, rows):
            if not routine and number not in seen:
                seen.add(number)
                yield Fix(number, known, self.blamed(self._history.numbered(number), row))

    def find(self, order: Sequence[int], rows: Sequence[Row]) -> Iterator[tuple[FoundFix, Row]]:
        """Each time that a fix, routine or not, becomes known."""
        self._fixes.tell_of_unused_files(order, rows)
        by_number = dict(zip(order, rows, strict=True))
        for found in self._fixes.find(order, rows):
            revealing = by_number[found.known]
            self._merge_issues.setdefault(
                found.number, [] if revealing.features else self._fixes.cited(revealing)
            )
            yield found, by_number.get(found.number) or self._history.row(found.number)

    def named(self, fix: Node, row: Row) -> list[int]:
        """The earlier commits that the fix's message names as at fault."""
        if not self._references:
            return []
        found = [number for each in row.references for number in self._named.find(each, fix, row)]
        return list(dict.fromkeys(found))[:MOST_BLAMED]

    def reported(self, fix: Node, row: Row) -> float:
        """When the tracker heard of the defect; nothing written later is its cause."""
        issues = self._fixes.cited(row) or self._merge_issues.get(fix.number, [])
        dates = [issue.reported for issue in issues]
        return max(filter(None, dates), default=float("inf"))

    def blamed(self, fix: Node, row: Row) -> list[int]:
        """The commits that this one marks as buggy, if it is a fix."""
        if not changes_code(row):
            return []
        if named := self.named(fix, row):
            return named
        reported = self.reported(fix, row)
        suspects = [(Suspect(*suspect), self._history.numbered(suspect[0])) for suspect in row.suspects]
        suspects = [(suspect, node) for suspect, node in suspects if node.time <= reported]
        suspects.sort(key=lambda pair: (pair[0].deleted, recency(pair[1])), reverse=True)
        writers = [node for suspect, node in suspects if suspect.deleted]
        if self.classic:
            return [node.number for node in writers]
        if writers:
            huge = sum(suspect.deleted for suspect, _ in suspects) > _HUGE_FIX
            chosen = [node for node in writers if fix.time - node.time < _OLD_CODE or is_recent(node, fix)]
            chosen = chosen[: _MOST_BLAMED_BY_HUGE if huge else MOST_BLAMED]
        else:  # Old code beside an insertion is rarely the cause: something else changed, and exposed it.
            chosen = sorted((node for _, node in suspects if is_recent(node, fix)), key=recency)[-1:]
        return [node.number for node in chosen if not self._is_earlier_part(node, row)]

    def _is_earlier_part(self, commit: Node, fix: Row) -> bool:
        """Whether the commit began the same fix, which took several."""
        if keys := set(tracker_keys(fix.issues)):
            row = self._history.row(commit.number)
            return not keys.isdisjoint(row.issues) and FixSigns(*row.signs).verdict != NEW_WORK
        return False
