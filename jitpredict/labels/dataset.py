"""The labelled commits of a history, in the order in which they landed."""

from typing import NamedTuple

from jitpredict.git.version import fetch_all
from jitpredict.history.experience import DAY
from jitpredict.history.graph import landing_order
from jitpredict.history.history import History, no_collection
from jitpredict.history.selection import Selection, walking
from jitpredict.history.store.database import Database
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.labeller import Fix, Labeller

_JUMP = 30 * DAY


class Label(NamedTuple):
    position: int
    """Where, in the landing order, the first fix that blames the commit became known."""
    time: int


class Example(NamedTuple):
    position: int
    node: Node
    row: Row
    label: Label | None
    named: int | None = None
    """Where, in the landing order, a later message first names the commit as at fault, or reverts it."""


class Dataset(NamedTuple):
    head: Node
    examples: list[Example]
    """One for each selected non-merge commit."""
    fixes: list[Fix]
    clock: list[int]
    """For each position in the landing order, the latest commit date up to there."""
    roots: list[str]
    """The commits without parents."""


def load_dataset(history: History, selection: Selection, jobs: int | None = None) -> Dataset:
    repository = history.project.repository
    (head,) = repository.resolve([selection.rev])
    # First, so that a bad setting fails before the long part.
    labeller = Labeller(history)
    with walking(repository, head, selection) as walked, no_collection():
        history.verify()
        history.forget_purged()
        history.update([head], jobs)
        dataset = _labelled(history.database, labeller, history.node(head), selection)
        selected = walked()
    since = selection.since.timestamp() if selection.since else 0
    examples = [e for e in dataset.examples if e.node.hash in selected and e.node.committed >= since]
    _tell_of_gaps(history, examples)
    return dataset._replace(examples=examples)


def _labelled(database: Database, labeller: Labeller, head: Node, selection: Selection) -> Dataset:
    by_number = database.load(head.ancestry)
    order = landing_order([head.number], lambda number: database.node(number).parents)
    rows = [by_number[number] for number in order]
    positions = {number: position for position, number in enumerate(order)}
    until = selection.until.timestamp() if selection.until else float("inf")
    fixes = [fix for fix in labeller.fixes(order, rows) if database.node(fix.known).committed <= until]
    labels: dict[int, Label] = {}
    for fix in fixes:
        for number in fix.blamed:
            time = max(database.node(fix.known).committed, database.node(number).time)
            first = labels.get(number, Label(positions[fix.known], time))
            labels[number] = first._replace(time=min(first.time, time))
    nodes = [database.node(number) for number in order]
    named: dict[int, int] = {}
    for position, (node, row) in enumerate(zip(nodes, rows, strict=True)):
        for number in labeller.named(node, row) if row.references and node.committed <= until else ():
            named.setdefault(number, position)
    examples = [
        Example(position, node, row, labels.get(node.number), named.get(node.number))
        for position, (node, row) in enumerate(zip(nodes, rows, strict=True))
        if row.features
    ]
    clock = steady_clock([node.committed for node in nodes])
    return Dataset(head, examples, fixes, clock, [node.hash for node in nodes if not node.parents])


def steady_clock(dates: list[int]) -> list[int]:
    """A date far in the future does not move the clock: nothing lands later than what follows it."""
    clock: list[int] = []
    now = 0
    for i, date in enumerate(dates):
        if date > now + _JUMP and (later := sorted(dates[i + 1 : i + 6])):
            date = min(date, later[len(later) // 2])
        now = max(now, date)
        clock.append(now)
    return clock


def _tell_of_gaps(history: History, examples: list[Example]) -> None:
    if history.project.repository.boundary:
        history.progress.notice(
            "this clone is shallow, so its oldest commits are left out and its history is short;"
            " run `git fetch --unshallow` to get the rest"
        )
    if skipped := sum(example.row.skipped for example in examples):
        remedy = f"; {fetch_all()} brings missing ones" if history.missing_blobs() else ""
        history.progress.notice(
            f"skipped {skipped:,} file changes whose content is missing, oversized or binary{remedy}"
        )
