"""A change takes back what landed commits did, as a stale squash, file or merge does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.history.experience import DAY
from jitpredict.history.store.records import Node

_RECENT, _LATEST_COMMITS = 60 * DAY, 12
"""A commit is recent within this time of the change's parent or, in a slow project, this many commits."""

_MOST_FILES = 0.8
"""A commit goes whole if this share of its files is taken back."""

Suspects = dict[FileChange, list[int]]
"""For some files, the numbers of their latest changes that may be taken back, the newest first."""


def _find(proposal: Proposal) -> Iterable[Fact]:
    suspects = _suspects(proposal)
    if len(_commits(suspects)) < _fewest(proposal):
        return ()
    from jitpredict.hazards.kinds.loses_work.losses import find_losses  # Most commits give no reason to look.

    return find_losses([proposal], [suspects])


def _find_in_merge(sides: Sequence[Proposal]) -> Iterable[Fact]:
    from jitpredict.hazards.resolutions import may_be_lost_to_all

    suspects = [_suspects(side, any_age=True) for side in sides]
    if len(may_be_lost_to_all(sides, list(map(_commits, suspects)))) < _fewest(sides[0]):
        return ()
    from jitpredict.hazards.kinds.loses_work.losses import find_losses

    return find_losses(sides, suspects)


def _commits(suspects: Suspects) -> set[int]:
    return {number for numbers in suspects.values() for number in numbers}


def _fewest(proposal: Proposal) -> int:
    """How many lost commits make a finding."""
    may_revert_a_merge = any("reversing" in message for message in (proposal.message, *proposal.parts))
    return 1 if may_revert_a_merge else 2


def _suspects(proposal: Proposal, any_age: bool = False) -> Suspects:
    """From the store alone. A stale copy of a file lacks its latest change, and maybe those before it."""
    history, parent = proposal.history, proposal.parent
    if parent is None:
        return {}

    def is_recent(number: int) -> bool:
        commit = history.numbered(number)
        is_latest = parent.generation - commit.generation < _LATEST_COMMITS
        return any_age or is_latest or parent.committed - commit.committed < _RECENT

    found = {}
    for file in proposal.change.files:
        recent = list(takewhile(is_recent, history.latest_changes(file.patch, parent)))
        if recent and (numbers := _may_be_taken_back(proposal, file, recent, parent)):
            found[file] = numbers
    return _worth_reading(proposal, found)


def _worth_reading(proposal: Proposal, suspects: Suspects) -> Suspects:
    """The files of each commit that may go whole, and those that may be a stale copy by themselves."""
    files = Counter(number for numbers in suspects.values() for number in numbers)
    whole = {number for number, count in files.items() if count >= _MOST_FILES * _files(proposal, number)}
    return {
        file: numbers
        for file, numbers in suspects.items()
        if not whole.isdisjoint(numbers) or (len(numbers) > 1 and _may_bring_back(proposal, file, numbers))
    }


def _files(proposal: Proposal, number: int) -> float:
    return proposal.history.row(number).feature("nf")


def _may_bring_back(proposal: Proposal, file: FileChange, numbers: list[int]) -> bool:
    """Whether the file is an old version, or gains a line that one of these commits replaced."""
    history, parent = proposal.history, proposal.parent
    assert parent
    if not file.patch.blob:
        return False
    if history.held_until(file.path, file.patch.blob, parent):
        return True
    added = [key for edit in file.edits for key in edit.new_keys]
    return not history.deleters(added, file.patch.old_path, parent).isdisjoint(numbers)


def _may_be_taken_back(proposal: Proposal, file: FileChange, recent: list[int], parent: Node) -> list[int]:
    history, patch = proposal.history, file.patch
    if not patch.blob:
        is_new = history.past(patch.old_path, patch.old_blob, parent).changes <= len(recent)
        return recent if is_new else []
    if since := history.held_until(patch.path, patch.blob, parent):
        return list(takewhile(lambda number: number != since.number, recent))
    writers = history.writers(patch.old_path, patch.old_blob, parent) if file.edits else []
    deleted = Counter(number for edit in file.edits for number in writers[edit.old : edit.old_lines().stop])
    adds_lines = any(edit.new_count for edit in file.edits)

    def may_be_gone(number: int) -> bool:
        written = writers.count(number)
        return 2 * deleted[number] >= written if written else adds_lines

    return list(takewhile(may_be_gone, recent))


KIND = Kind(
    "high", "takes back work that has landed", _find, comes_with_reverts=True, find_in_merge=_find_in_merge
)
