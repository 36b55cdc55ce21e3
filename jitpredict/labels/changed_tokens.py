"""The tokens that a fix changes, and the credit that their writers get as candidates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from jitpredict.labels.candidates import OwnedLines, Place
from jitpredict.labels.fixed_files import FixedFile
from jitpredict.labels.token_origins import Thread, Tokens, Version, line_tokens, weight

_MOST_CHANGED = 3


class Clue(NamedTuple):
    place: Place
    thread: Thread
    brought: Tokens
    """What the fix puts in the line's place."""
    replaced: bool
    """The fix keeps most of the line and replaces these tokens, so they are the fault itself."""


def token_clues(fixed_files: Sequence[FixedFile], owned_by: dict[int, OwnedLines]) -> list[Clue]:
    """Empty unless the fix pinpoints its fault. For a wider fix, the lines' owners are the better guess."""
    deleted = {place[:2]: place for owned in owned_by.values() for place in owned.deleted}
    clues = list(islice((c for fixed in fixed_files for c in _changed(fixed, deleted)), _MOST_CHANGED + 1))
    return clues if len(clues) <= _MOST_CHANGED and all(clue.replaced for clue in clues) else []


def _changed(fixed: FixedFile, deleted: dict[tuple[str, int], Place]) -> Iterator[Clue]:
    """Where an edit removes no token, it adds to its lines or reorders them, and all their words count."""
    path = fixed.file.patch.old_path
    for edit in fixed.file.edits:
        lines = range(edit.old + 1, edit.old + edit.old_count + 1)
        if not (places := [deleted[path, line] for line in lines if (path, line) in deleted]):
            continue
        old, new = (
            Counter(chain.from_iterable(line_tokens(path, text) for text in side))
            for side in (edit.deleted.split(b"\n-"), edit.added.split(b"\n+"))
        )
        removed, brought = frozenset(old - new), frozenset(new - old)
        for place in places:
            tokens = frozenset(line_tokens(path, place[2]))
            if followed := tokens & removed if removed else _words(tokens):
                replaced = bool(removed and brought) and 2 * len(followed) <= len(tokens)
                thread = Thread(fixed.owners[place[1] - 1], tokens, followed)
                yield Clue(place, thread, brought, replaced)


def _words(tokens: Tokens) -> Tokens:
    return frozenset(token for token in tokens if len(token) > 2 or token.isalnum())


def _see_through_refactorings(owned_by: dict[int, OwnedLines], clue: Clue, versions: list[Version]) -> None:
    """A refactoring that left the changed tokens alone hands the line back to the commit that wrote them."""
    if not versions or not versions[0].refactored:
        return
    for later, earlier in pairwise(versions):
        if later.wrote or not later.dropped.isdisjoint(clue.brought):
            return
        owned_by[later.number].deleted.remove(clue.place)
        owned_by[later.number].passed_on = True
        heir = owned_by.setdefault(earlier.number, OwnedLines())
        heir.deleted.append(clue.place)
        heir.inherits.add(versions[0].number)


def credit(owned_by: dict[int, OwnedLines], traced: Sequence[tuple[Clue, list[Version]]]) -> None:
    """Note what each commit wrote of the clues' tokens, adding those that own no line any more."""
    for clue, versions in traced:
        _see_through_refactorings(owned_by, clue, versions)
        for age, version in enumerate(versions):
            if version.wrote:
                owned = owned_by.setdefault(version.number, OwnedLines())
                share = weight(version.wrote) / weight(clue.thread.followed) / len(traced)
                owned.changed_tokens += share
                if age:
                    owned.once_deleted.append(clue.place)
