"""The one answer to "is this commit a fix?", for labels, `szz`, hazards, `files`, `review` and reasons.

The user's list decides first, then the tracker, then the message with the user's patterns. A merge that is
a fix speaks for its branch. Last, a changelog or a test may show what a message does not say.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from jitpredict.history.blamed_lines import Suspect
from jitpredict.history.fix_signs import FixSigns
from jitpredict.history.graph import contains, short_branch
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.messages.subjects import CHORE, UNCLEAR, is_marked_fix, is_tidying, is_typed_fix
from jitpredict.messages.words import regex
from jitpredict.project import Project

if TYPE_CHECKING:
    from jitpredict.labels.tracker import Issue, Issues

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


@lru_cache(maxsize=1)  # Each commit of a range and each file of a review asks again.
def _read_users_files(project: Project) -> "tuple[Issues | None, dict[int, set[str]]]":
    """The tracker's export, and the listed prefixes of hashes by their length."""
    export, fix_list = project.settings.issues, project.settings.fix_commits
    if not (export or fix_list):
        return None, {}
    from jitpredict.labels.tracker import read_fix_list, read_issues  # Most hooks need not import it.

    issues = read_issues(export, project.read_named("issues", export)) if export else None
    listed: dict[int, set[str]] = {}
    if fix_list:
        for prefix in read_fix_list(fix_list, project.read_named("fix-commits", fix_list)):
            listed.setdefault(len(prefix), set()).add(prefix)
    return issues, listed


class Fixes:
    """Raises if a list or an export that the settings name is missing or malformed."""

    def __init__(self, history: History) -> None:
        self._history, self._settings = history, history.project.settings
        self._issues, self._listed = _read_users_files(history.project)

    def is_fix(self, number: int, at: Node) -> bool:
        """Whether a mined commit is a fix, as its descendant `at` sees it. A merge is none itself.

        This reads only the commit and its merges, so it lacks what other commits say of the same issue.
        """
        row = self._history.row(number)
        if not row.features:
            return False
        if any(self.find([number], [row])):
            return True
        merges = (merge for merge in self._history.merges_of(number) if contains(at.ancestry, merge))
        return self._may_be_part(number) and any(self._is_called_fix(n, self._history.row(n)) for n in merges)

    def is_certain(self, number: int) -> bool:
        """Whether a fix is called one in so many words: by the user, by its message or by its merge's."""
        row = self._history.row(number)
        if self._told(number, row) or row.references or is_marked_fix(row.subject):
            return True
        if row.fix:
            return bool(self._settings.fix_patterns)
        return any(self._history.row(merge).fix for merge in self._history.merges_of(number))

    def find(self, order: Sequence[int], rows: Sequence[Row]) -> Iterator[FoundFix]:
        """Each time that one of these commits, which are in landing order, makes a fix known."""
        inference = _Inference(sift=not self._settings.fix_patterns)
        infers = self._settings.szz != "classic"
        for number, row in zip(order, rows, strict=True):
            if row.features and infers and self._told(number, row) is None:
                yield from inference.see(number, row)
            elif self._is_called_fix(number, row):
                members = [number] if row.features else self._brought_in(number)
                yield from (FoundFix(member, number) for member in members)

    def cited(self, row: Row) -> "list[Issue]":
        """The tracker's issues that the commit's message cites."""
        return self._issues.cited(row.issues) if self._issues else []

    def tell_of_unused_files(self, order: Sequence[int], rows: Sequence[Row]) -> None:
        """For a whole history."""
        notice, export = self._history.progress.notice, self._settings.issues
        if rows and self._listed and not any(map(self._is_listed, order)):
            notice("`fix-commits` lists no commit of this history, so it changes no label")
        if rows and export and not any(map(self.cited, rows)):
            notice(
                f"no commit cites an issue of {export}, so it changes no label;"
                " check that it is this project's export, with the field url if messages cite issues by URL"
            )

    def _is_listed(self, number: int) -> bool:
        name = self._history.numbered(number).hash
        return any(name[:length] in prefixes for length, prefixes in self._listed.items())

    def _told(self, number: int, row: Row) -> bool | None:
        """Whether the user's list or tracker calls it a fix. None if neither knows it."""
        if self._listed and self._is_listed(number):
            return True
        typed = [issue.is_bug for issue in self.cited(row) if issue.is_bug is not None]
        return any(typed) if typed else None

    def _is_called_fix(self, number: int, row: Row) -> bool:
        told = self._told(number, row)
        return row.fix if told is None else told

    def _may_be_part(self, number: int) -> bool:
        """Whether the commit counts if its branch is a fix."""
        row = self._history.row(number)
        if not row.features:
            return False
        told = self._told(number, row)
        return FixSigns(*row.signs).verdict != CHORE if told is None else told

    def _brought_in(self, number: int) -> list[int]:
        merge = self._history.numbered(number)
        parent = self._history.parent(merge)
        branch = short_branch(merge.ancestry, parent.ancestry) if parent else []
        members = sorted(map(self._history.numbered, branch), key=lambda node: (node.generation, node.hash))
        return [node.number for node in members if self._may_be_part(node.number)]


class _Inference:
    """Looks beyond messages, at changelogs and tests. `sift`: tell routine fixes from the others."""

    def __init__(self, sift: bool) -> None:
        self._sift = sift
        self._logged: dict[str, bool] = {}
        """For each issue in a changelog, whether it is there as a fix."""
        self._opened_as_fix: dict[str, bool] = {}
        self._commits: Counter[str] = Counter()
        self._waiting: dict[str, list[int]] = {}
        """The commits of each issue that a changelog may yet show to be fixes."""
        self._tracked: deque[bool] = deque(maxlen=_RECENT_FIXES)

    def see(self, number: int, row: Row) -> Iterator[FoundFix]:
        """The fixes that this commit makes known. One may be found again later."""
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
