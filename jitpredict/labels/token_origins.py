"""Following tokens back through a line's earlier versions, to the commits that wrote them.

A line's owner may only have carried its tokens along, as when it renamed something else on the line.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from jitpredict.history.history import History
from jitpredict.history.ownership import SHIFT, UNKNOWN
from jitpredict.labels.past_commits import DeletedLine, PastCommit, PastCommits, tidies
from jitpredict.source.languages import language_of
from jitpredict.source.lexer import tokenize

_MOST_STEPS, _MOST_COMPARED, _LONGEST_LINE = 6, 12, 500
_LIKE_IN_EDIT, _LIKE_IN_FILE, _LIKE_ELSEWHERE = 0.3, 0.5, 0.7
"""How alike a deleted line must be to count as the earlier version, by where it stood."""
_HEAVIEST = 12
_RENAMED_LINES = 3

Tokens = frozenset[bytes]


class Thread(NamedTuple):
    """Some tokens of one line."""

    owner: int
    """As in `history.ownership`."""
    line: Tokens
    followed: Tokens


class Version(NamedTuple):
    """What one commit did to a thread's line."""

    number: int
    wrote: Tokens
    """Of the followed tokens. It carried the others along, or came after them."""
    dropped: Tokens
    """What the line had before, and lost here."""
    refactored: bool
    """The commit says that it only tidies, or it swaps the same names on other lines too."""


@lru_cache(maxsize=20_000)
def line_tokens(path: str, text: bytes) -> tuple[bytes, ...]:
    return tuple(token.text for token in tokenize(language_of(path), text[:_LONGEST_LINE]))


def weight(tokens: Tokens) -> int:
    """A long name or string says more than a bracket."""
    return sum(min(len(token), _HEAVIEST) for token in tokens)


def follow(history: History, commits: PastCommits, threads: Sequence[Thread]) -> list[list[Version]]:
    """Each thread's versions, from its owner back to the commit that wrote the oldest of its tokens."""
    versions: list[list[Version]] = [[] for _ in threads]
    active = dict(enumerate(threads))
    for step in range(1, _MOST_STEPS + 1):
        by_commit = defaultdict(list)
        for index, thread in active.items():
            if thread.owner != UNKNOWN:
                by_commit[thread.owner >> SHIFT].append((index, thread))
        read, active = commits.read(by_commit if step < _MOST_STEPS else ()), {}
        for number, waiting in by_commit.items():
            commit, tidying = read.get(number), tidies(history.row(number))
            for index, thread in waiting:
                earlier = _earlier_version(commit, thread) if commit else None
                line = frozenset(line_tokens(earlier.patch.old_path, earlier.text) if earlier else ())
                dropped = line - thread.line
                refactored = tidying or bool(commit and _renames(commit, dropped, thread.line - line))
                versions[index].append(Version(number, thread.followed - line, dropped, refactored))
                if earlier and (carried := thread.followed & line):
                    active[index] = Thread(_owner(history, number, earlier), line, carried)
    return versions


def _renames(commit: PastCommit, old: Tokens, new: Tokens) -> bool:
    if (
        not old
        or len(old) != len(new)
        or not all(token.decode("latin-1").isidentifier() for token in old | new)
    ):
        return False
    return sum(all(token in line.text for token in old) for line in commit.deleted) >= _RENAMED_LINES


def _earlier_version(commit: PastCommit, thread: Thread) -> DeletedLine | None:
    best = max(_likely_versions(commit, thread), key=lambda pair: pair[0], default=None)
    return best[1] if best and best[0] >= 0 else None


def _likely_versions(commit: PastCommit, thread: Thread) -> Iterator[tuple[float, DeletedLine]]:
    """Lines that the commit deleted, each with how much more alike it is than it has to be."""
    if not (located := commit.locate(thread.owner & ((1 << SHIFT) - 1))):
        return
    patch, edit, line = located
    anchor = max(thread.followed, key=lambda token: (len(token), token))
    related = (old for old in commit.deleted if old.edit is edit or anchor in old.text)

    def distance(old: DeletedLine) -> tuple[bool, bool, int]:
        return anchor not in old.text, old.patch is not patch, abs(old.line - edit.old - line + edit.new)

    whole = weight(thread.line) + weight(thread.followed)
    for old in nsmallest(_MOST_COMPARED, related, key=distance):
        tokens = frozenset(line_tokens(old.patch.old_path, old.text))
        kept = weight(tokens & thread.followed)  # These count twice.
        likeness = 2 * (weight(tokens & thread.line) + kept) / (whole + weight(tokens) + kept)
        least = (
            _LIKE_IN_EDIT if old.edit is edit else _LIKE_IN_FILE if old.patch is patch else _LIKE_ELSEWHERE
        )
        yield likeness - least, old


def _owner(history: History, number: int, old: DeletedLine) -> int:
    """Who owned the line before this commit deleted it."""
    node = history.numbered
    ancestry = node(node(number).parents[0]).ancestry
    owners = history.miner.revision(old.patch.old_path, old.patch.old_blob, ancestry).lineage.owners
    return owners[old.line] if owners and old.line < len(owners) else UNKNOWN
