"""The state of a `git bisect`, and the commit to test next.

Guessing costs at most `SPARE_BUILDS` more builds than plain bisect, apart from merge bases. Beside the
real search runs a plain one from the same start, which takes a step for free whenever the marks so far imply
its answer. A guess is made only while the builds are fewer than the plain steps plus `SPARE_BUILDS`.
Otherwise the plain search's own commit is tested, which adds one to both counts. So the builds never exceed
that sum, and the plain search has taken no more steps than it needs to find the same commit.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository
from jitpredict.git.view import View
from jitpredict.history import graph
from jitpredict.history.history import History
from jitpredict.history.store.records import Node

SPARE_BUILDS = 3
_DOUBT = 0.02
"""The share of the probability that is spread evenly over the commits that remain."""
_ENTRY = rb"(?m)^(?:# (\S+): \[([0-9a-f]{40,64})\]|git bisect start)"


class Bounds(NamedTuple):
    bad: str
    good: tuple[str, ...]

    def after(self, commit: str, is_bad: bool) -> "Bounds":
        return Bounds(commit, self.good) if is_bad else Bounds(self.bad, (*self.good, commit))

    def numbers(self, history: History) -> list[int]:
        """The commits that may be the first bad one."""
        good = graph.union([history.node(commit).ancestry for commit in self.good])
        return [n for span in graph.difference(history.node(self.bad).ancestry, good) for n in span]


class Bisect(NamedTuple):
    steps: list[Bounds]
    """At the start, and after each mark since."""
    skipped: frozenset[str] = frozenset()
    first_parent: bool = False
    unproven: tuple[str, ...] = ()
    """Merge bases that only a good commit on another branch rules out. That branch may hold a fix."""

    def commits(self) -> list[str]:
        return list(dict.fromkeys(commit for bad, good in self.steps for commit in (bad, *good)))


def read_bisect(repository: Repository) -> Bisect | None:
    """None unless a bisect is under way, with a good and a bad commit."""

    def read(name: str) -> bytes | None:
        return read_bytes(os.path.join(repository.git_dir, name))

    bad_term, good_term = (read("BISECT_TERMS") or b"bad good").split()
    bounds, steps, skipped, started = Bounds("", ()), [], set(), False
    for term, commit in re.findall(_ENTRY, read("BISECT_LOG") or b""):
        if term in (bad_term, good_term):
            bounds = bounds.after(commit.decode(), term == bad_term)
        elif term == b"skip":
            skipped.add(commit.decode())
        started = started or not term  # The marks that `start` was given are logged before it.
        if started and bounds.bad and bounds.good and bounds not in steps:
            steps.append(bounds)
    if not steps:
        return None
    first_parent = read("BISECT_FIRST_PARENT") is not None
    has_good_outside = bool(unmarked_merge_bases(repository, Bounds(steps[0].bad, bounds.good)))
    # After a mark on a commit that it did not choose, git also wants the merge bases inside the range
    # before it names a commit. Later marks settle most of them, so they wait until the end.
    git_waits = read("BISECT_ANCESTORS_OK") is None and _is_narrowed_to_one(repository, bounds, first_parent)
    unproven = unmarked_merge_bases(repository, bounds) if has_good_outside or git_waits else ()
    return Bisect(steps, frozenset(skipped), first_parent, unproven)


def _is_narrowed_to_one(repository: Repository, bounds: Bounds, first_parent: bool) -> bool:
    return int(_rev_list(repository.view, "--count", bounds, first_parent)) == 1


def unmarked_merge_bases(repository: Repository, bounds: Bounds) -> tuple[str, ...]:
    try:
        bases = repository.view.run("merge-base", "--all", bounds.bad, *bounds.good)
    except GitError:  # The histories are unrelated.
        return ()
    return tuple(base for base in bases.decode().split() if base not in bounds.good)


@lru_cache(maxsize=1024)  # Each step of a bisect goes through the plain search from its start.
def plain_choice(view: View, bounds: Bounds, first_parent: bool) -> str:
    """What `git bisect` would test."""
    return _rev_list(view, "--bisect", bounds, first_parent)


def _rev_list(view: View, question: str, bounds: Bounds, first_parent: bool) -> str:
    options = ["--first-parent"] if first_parent else []
    return view.run("rev-list", question, *options, bounds.bad, "--not", *bounds.good).decode().strip()


def next_commit(history: History, bisect: Bisect, probabilities: Mapping[int, float]) -> str:
    """`probabilities`: by commit number."""
    now = bisect.steps[-1]
    left = now.numbers(history)
    if not left:
        raise JitError(
            f"{now.bad[:10]} is bad but a later commit is good, so the cause is older than the range;"
            f" start a new bisect from {now.bad[:10]} and an older good commit"
        )
    if untested := [base for base in bisect.unproven if base not in bisect.skipped]:
        return untested[0]
    testable = _testable(history, bisect)
    spare, fallback = _spare_builds(history, bisect)
    if spare:
        total = sum(probabilities.get(number, 0) for number in left) or 1
        return _halving(testable, left, [probabilities.get(n, 0) / total + _DOUBT / len(left) for n in left])
    if any(node.hash == fallback for node in testable):
        return fallback
    return _halving(testable, left, [1] * len(left))


def remaining(history: History, bisect: Bisect) -> list[Node]:
    """The commits that may yet be the first bad one, without the one that is marked bad."""
    node, bad = history.numbered, history.node(bisect.steps[-1].bad)
    numbers = set(bisect.steps[-1].numbers(history)) - {bad.number}
    if not bisect.first_parent:
        return list(map(node, numbers))
    chain = [bad]
    while chain[-1].parents and chain[-1].parents[0] in numbers:
        chain.append(node(chain[-1].parents[0]))
    return chain[1:]


def _testable(history: History, bisect: Bisect) -> list[Node]:
    """Broken commits come in runs, so the more were skipped, the further from them the next test keeps."""
    left, bad = remaining(history, bisect), bisect.steps[-1].bad
    if not left and bisect.unproven:
        raise JitError(
            f"the bisect is over, but the merge base {bisect.unproven[0][:10]} was skipped,"
            f" so the cause is either {bad[:10]} or older than the range"
        )
    if not left:
        raise JitError(f"the bisect is over, and has found {bad[:10]}; end it with `git bisect reset`")
    testable = [node for node in left if node.hash not in bisect.skipped]
    if not testable:
        raise JitError("only skipped commits are left to test; run this without --next to rank them")
    skipped = [node.number for node in left if node.hash in bisect.skipped]
    clear = [node for node in testable if all(abs(node.number - other) >= len(skipped) for other in skipped)]
    return clear or testable


def _spare_builds(history: History, bisect: Bisect) -> tuple[int, str]:
    """How many guesses are left, and the first commit of the plain search whose answer is not known."""
    plain, spare = bisect.steps[0], SPARE_BUILDS + 1
    asked = plain_choice(history.view, plain, bisect.first_parent)
    # A good merge base rules nothing out and costs plain bisect a build too, so it is not counted.
    for left, _ in groupby(step.numbers(history) for step in bisect.steps):
        spare -= 1
        while asked and asked != plain.bad:
            ancestry = history.node(asked).ancestry
            answers = {graph.contains(ancestry, number) for number in left}
            if len(answers) != 1:
                break
            plain, spare = plain.after(asked, answers.pop()), spare + 1
            asked = plain_choice(history.view, plain, bisect.first_parent)
        spare = max(0, spare)  # The user may have tested other commits than these.
    return spare, asked


def _halving(testable: Sequence[Node], numbers: Sequence[int], weights: Sequence[float]) -> str:
    """The commit that, with its ancestors, comes nearest to half of the weight. `numbers` ascend."""
    below = [0, *accumulate(weights)]

    def imbalance(node: Node) -> tuple[float, str]:
        spans = graph.intervals(node.ancestry)
        held = sum(
            below[bisect_left(numbers, end)] - below[bisect_left(numbers, start)] for start, end in spans
        )
        return round(abs(held - below[-1] / 2), 9), node.hash

    return min(testable, key=imbalance).hash
