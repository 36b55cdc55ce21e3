"""Which commits are fixes, judged in landing order from what was known when each landed."""

from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from jitpredict.history import graph
from jitpredict.history.blamed_lines import Suspect
from jitpredict.history.fix_signs import FixSigns
from jitpredict.history.store.database import Database
from jitpredict.history.store.records import Row
from jitpredict.labels.tracker import Issue, cited
from jitpredict.messages.subjects import CHORE, UNCLEAR, is_tidying, is_typed_fix
from jitpredict.messages.words import regex

_SMALL_CHANGE, _MOST_COMMITS_A_FIX = 200, 5
_RECENT_FIXES, _FEWEST_TRACKED, _TRACKED_SHARE = 100, 10, 1 / 3
_VERSION = r"\d\.\d+\.\d|\bv\d+\.\d|^\d+\.\d"


class FoundFix(NamedTuple):
    number: int
    known: int
    """The commit that shows it to be a fix: itself, its merge, or the one that logs its issue as fixed."""
    routine: bool = False
    """It cites no issue, in a project that files one for a defect: most likely a touch-up of new work."""


def changes_code(row: Row) -> bool:
    return bool(row.suspects or row.unread_code or FixSigns(*row.signs).code_added)


class FixFinder:
    """Give `see` every commit, in landing order.

    `infer`: look beyond messages, at changelogs and tests. `sift`: tell routine fixes from the others.
    """

    def __init__(
        self,
        database: Database,
        issues: Mapping[str, Issue],
        listed: Collection[int],
        infer: bool,
        sift: bool,
    ) -> None:
        self._database, self._issues, self._listed = database, issues, listed
        self._infer, self._sift = infer, sift
        self._logged: dict[str, bool] = {}
        """For each issue in a changelog, whether it is there as a fix."""
        self._opened_as_fix: dict[str, bool] = {}
        self._commits: Counter[str] = Counter()
        self._waiting: dict[str, list[int]] = {}
        """The commits of each issue that a changelog may yet show to be fixes."""
        self._tracked: deque[bool] = deque(maxlen=_RECENT_FIXES)

    def see(self, number: int, row: Row) -> Iterator[FoundFix]:
        """The fixes that this commit makes known. One may be found again later."""
        told = self._told(number, row)
        if not row.features:
            if row.fix if told is None else told:
                yield from (FoundFix(member, number) for member in self._brought_in(number))
        elif told:
            yield FoundFix(number, number)
        elif told is None and self._infer:
            yield from self._inferred(number, row)
        elif told is None and row.fix:
            yield FoundFix(number, number)

    def _told(self, number: int, row: Row) -> bool | None:
        """Whether the user's list or tracker calls it a fix."""
        typed = [issue.is_bug for issue in cited(self._issues, row.issues) if issue.is_bug is not None]
        return True if number in self._listed else any(typed) if typed else None

    def _is_ruled_out(self, number: int) -> bool:
        row = self._database.row(number)
        if not row.features:
            return True
        told = self._told(number, row)
        return FixSigns(*row.signs).verdict == CHORE if told is None else not told

    def _brought_in(self, number: int) -> list[int]:
        merge = self._database.node(number)
        if not merge.parents:
            return []
        branch = graph.short_branch(merge.ancestry, self._database.node(merge.parents[0]).ancestry)
        members = [self._database.node(member) for member in branch]
        members.sort(key=lambda node: (node.generation, node.hash))
        return [node.number for node in members if not self._is_ruled_out(node.number)]

    def _inferred(self, number: int, row: Row) -> Iterator[FoundFix]:
        signs = FixSigns(*row.signs)
        for is_fix, logged in signs.entries:
            for key in tracker_keys(logged):
                if self._logged.setdefault(key, is_fix):
                    yield from (FoundFix(earlier, number) for earlier in self._waiting.pop(key, ()))
        keys = tracker_keys(row.issues)
        self._commits.update(keys)
        for key in keys:
            self._opened_as_fix.setdefault(key, row.fix)
        if row.fix:
            yield FoundFix(number, number, not keys and self._is_routine(row))
            if row.suspects:
                self._tracked.append(bool(keys))
        elif self._could_be_fix(row, signs, keys):
            if self._is_quiet_fix(row, signs, keys):
                yield FoundFix(number, number, not keys and self._is_routine(row))
            else:
                for key in keys:
                    self._waiting.setdefault(key, []).append(number)

    def _could_be_fix(self, row: Row, signs: FixSigns, keys: list[str]) -> bool:
        """Changelogs list tidying and long reworks as fixes too."""
        if signs.verdict != UNCLEAR or not (keys or signs.entries) or not changes_code(row):
            return False
        size = signs.code_added + sum(Suspect(*suspect).deleted for suspect in row.suspects)
        nth = min((self._commits[key] for key in keys), default=1)
        return size <= _SMALL_CHANGE and nth <= _MOST_COMMITS_A_FIX and not is_tidying(row.subject)

    def _is_quiet_fix(self, row: Row, signs: FixSigns, keys: list[str]) -> bool:
        """Whether a commit whose message does not say so is a fix."""
        if logged := [self._logged[key] for key in keys if key in self._logged]:
            return any(logged)
        if signs.entries:  # A release also logs fixes, and changes the version in the code.
            return all(is_fix for is_fix, _ in signs.entries) and not regex(_VERSION).search(row.subject)
        return signs.tested or any(self._opened_as_fix[key] for key in keys)

    def _is_routine(self, row: Row) -> bool:
        tracked = sum(self._tracked)
        if not self._sift or tracked < _FEWEST_TRACKED:
            return False
        is_habit = len(self._logged) >= _FEWEST_TRACKED or tracked >= _TRACKED_SHARE * len(self._tracked)
        return is_habit and not (row.references or is_typed_fix(row.subject))


def tracker_keys(issues: tuple[str, ...]) -> list[str]:
    """Keys such as PROJ-123. A "#123" is most often the change's own pull request."""
    return [key for key in issues if key[0] != "#"]
