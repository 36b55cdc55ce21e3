"""What a past fix wrote is replaced, or what it replaced is put back."""

from collections import Counter
from collections.abc import Iterable, Sequence

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.source.words import code_words

_MOST_EDITS = 2000
_MUCH, _MOST = 0.4, 0.8
"""Of the code that a commit added."""

Near = dict[int, list[tuple[FileChange, Edit]]]
"""For some commits, by number, the edits that delete their lines or write what they deleted."""


def _find(proposal: Proposal) -> Iterable[Fact]:
    if not (near := _near_commits(proposal)):
        return ()
    from jitpredict.hazards.kinds.undoes_fix.undoing import find_undone  # Many commits come near none.

    return find_undone(proposal, near).values()


def _find_in_merge(sides: Sequence[Proposal]) -> Iterable[Fact]:
    from jitpredict.hazards.kinds.undoes_fix.undoing import find_undone
    from jitpredict.hazards.resolutions import lost_to_all, may_be_lost_to_all

    near = list(map(_near_commits, sides))
    at_stake = may_be_lost_to_all(sides, near)
    found = [
        find_undone(side, {n: places for n, places in own.items() if n in at_stake}, is_resolution=True)
        for side, own in zip(sides, near, strict=True)
    ]
    facts = {number: fact for each in reversed(found) for number, fact in each.items()}
    lost = lost_to_all(sides, found)
    return [fact for number, fact in facts.items() if fact.is_exact and number in lost]


def _near_commits(proposal: Proposal) -> Near:
    """From the store alone."""
    history, parent = proposal.history, proposal.parent
    near: Near = {}
    if parent is None:
        return near
    edited = (file for file in proposal.change.production if file.patch.blob and file.patch.old_blob)
    edits = [(file, edit) for file in edited for edit in file.edits if edit.moved or edit.changes_code()]
    writers: dict[FileChange, list[int]] = {}
    deleted: Counter[int] = Counter()
    likely: set[int] = set()
    for file, edit in edits[:_MOST_EDITS]:
        if edit.old_count and file not in writers:
            writers[file] = history.writers(file.patch.old_path, file.patch.old_blob, parent)
        lines = zip(writers.get(file, ())[edit.old : edit.old_lines().stop], edit.old_keys, strict=False)
        wrote = [number for number, key in lines if key and number >= 0]
        had_deleted = (
            history.deleters(edit.new_keys, file.patch.old_path, parent) if edit.new_count else set()
        )
        deleted.update(wrote)
        likely.update(had_deleted, wrote if _only_takes_away(edit) else ())
        for number in had_deleted.union(wrote):
            near.setdefault(number, []).append((file, edit))

    def is_at_stake(number: int) -> bool:
        row = history.row(number)
        if not row.is_small:
            return deleted[number] >= _MOST * row.feature("code_la") > 0
        return number in likely or deleted[number] >= _MUCH * row.feature("code_la")

    return {number: places for number, places in near.items() if is_at_stake(number)}


def _only_takes_away(edit: Edit) -> bool:
    return set(code_words(b" ".join(edit.new_code))) <= set(code_words(edit.old_code))


KIND = Kind("high", "undoes a fix", _find, comes_with_reverts=True, find_in_merge=_find_in_merge)
