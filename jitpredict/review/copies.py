"""Commits that repeat or undo another: cherry-picks and reverts."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from jitpredict.git.diffs import LISTING, diff_tree
from jitpredict.git.landed import last_landed
from jitpredict.git.log import Commit, read_log
from jitpredict.git.patches import parse_patches
from jitpredict.git.process import GitError
from jitpredict.git.view import View, as_lines

_PICKED = re.compile(r"(?i)\bcherry[ -]picked from (?:commit )?([0-9a-f]{7,64})\b")
_REVERTS = re.compile(r"(?i)\bthis reverts commit\s+([0-9a-f]{7,64})\b")
_REVERT_SUBJECT = re.compile(r'Revert "(.*)"(?: \(#\d+\))?$')
_SHORTEST_HASH = 7
_MOST_COMPARED = 5000


def subject(commit: Commit) -> str:
    return (commit.message or "").partition("\n")[0]


def marks(commit: Commit) -> set[tuple[object, ...]]:
    """Two commits that share a mark are copies. A cherry-pick keeps the author and the author's date."""
    names = [commit.hash, *_PICKED.findall(commit.message or "")]
    return {(commit.email, commit.authored, subject(commit)), *((name[:10],) for name in names)}


class ByPrefix:
    """Finds commits by the start of their hash."""

    def __init__(self, hashes: Iterable[str]) -> None:
        self._hashes: dict[str, list[str]] = {}
        for name in hashes:
            self._hashes.setdefault(name[:_SHORTEST_HASH], []).append(name)

    def find(self, prefix: str) -> list[str]:
        return [name for name in self._hashes.get(prefix[:_SHORTEST_HASH], ()) if name.startswith(prefix)]


def cancelled(commits: Sequence[Commit]) -> set[str]:
    """Of commits given parents first, those that another of them reverts, unless that is reverted too."""
    known, titled = ByPrefix(commit.hash for commit in commits), dict[str, str]()
    reverts: list[tuple[str, list[str]]] = []
    for commit in commits:
        targets = [name for prefix in _REVERTS.findall(commit.message or "") for name in known.find(prefix)]
        # A rebase or a cherry-pick leaves the message with a hash that is no longer the commit's.
        if not targets and (quoted := _REVERT_SUBJECT.match(subject(commit))) and quoted[1] in titled:
            targets = [titled[quoted[1]]]
        reverts.append((commit.hash, targets))
        titled[subject(commit)] = commit.hash
    gone: set[str] = set()
    for name, targets in reversed(reverts):
        if name not in gone:
            gone.update(targets)
    return gone


def standing(view: View, revisions: Sequence[str]) -> list[Commit]:
    """The commits of a range, parents first, without merges and without what the range takes back."""
    names = view.run("rev-list", "--topo-order", "--reverse", "--stdin", feed=as_lines(revisions))
    commits = list(read_log(view, names.decode().split(), walk=False))
    gone = cancelled(commits)
    for commit in commits:
        if len(commit.parents) > 1 and commit.hash in gone:
            gone.update(view.run("rev-list", f"{commit.parents[0]}..{commit.hash}").decode().split())
    return [commit for commit in commits if len(commit.parents) < 2 and commit.hash not in gone]


class Picks:
    """Tells which commits of other branches a head already holds under another hash."""

    def __init__(self, view: View, head: str) -> None:
        self._view, self._head = view, head
        self._paths: dict[str, frozenset[str]] = {}
        self._ids: dict[str, str] = {}
        self._sides: dict[str, list[Commit]] = {}

    def holds(self, commit: Commit, fork: str) -> bool:
        """`fork`: the commit's merge base with the head. A copy can only come after that."""
        if fork not in self._sides:
            side = standing(self._view, [self._head, *([f"^{fork}"] if fork else [])])
            self._sides[fork] = list(islice(reversed(side), _MOST_COMPARED))
        side, own = self._sides[fork], marks(commit)
        if any(own & marks(other) for other in side):
            return True
        self._list([commit, *side])
        paths = self._paths[commit.hash]
        near = [other for other in side if paths & self._paths[other.hash]]
        if any((other.email, subject(other)) == (commit.email, subject(commit)) for other in near):
            return True
        alike = (other for other in near if self._paths[other.hash] == paths)
        if any(self._patch_id(other.hash) == self._patch_id(commit.hash) for other in alike):
            return True
        return bool(near and commit.parents and last_landed(self._view, {commit.hash: commit}, self._head))

    def _list(self, commits: Sequence[Commit]) -> None:
        new = [commit.hash for commit in commits if commit.hash not in self._paths]
        for name, listing in zip(new, diff_tree(self._view, new, LISTING), strict=True):
            self._paths[name] = frozenset(patch.path for patch in parse_patches(listing))

    def _patch_id(self, name: str) -> str:
        """Without context, which differs between branches. A commit that cannot be read equals no other."""
        if name not in self._ids:
            try:
                (patch,) = diff_tree(self._view, [name], ("-p", "-U0", "--full-index"))
                found = self._view.run("patch-id", "--stable", feed=patch).decode()
            except GitError:
                found = ""
            self._ids[name] = found.partition(" ")[0] or name
        return self._ids[name]
