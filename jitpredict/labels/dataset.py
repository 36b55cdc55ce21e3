"""The labelled commits of a history, in the order in which they landed, and their CSV form."""

import csv
from array import array
from collections.abc import Iterable
from typing import NamedTuple, TextIO

from jitpredict.garbage import no_collection
from jitpredict.git.version import fetch_all
from jitpredict.history.experience import DAY
from jitpredict.history.feature_names import NAMES
from jitpredict.history.graph import landing_order
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection, walking
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.labeller import Fix, Labeller
from jitpredict.output.safe import cell
from jitpredict.progress import Progress
from jitpredict.project import open_project
from jitpredict.wording import iso_date

_JUMP = 30 * DAY

COLUMNS = ("commit", "date", "author", *NAMES, "buggy", "found_at")
_NUMBERS = ",".join(["%.10g"] * len(NAMES))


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
        dataset = _labelled(history, labeller, history.node(head), selection)
        selected = walked()
    since = selection.since.timestamp() if selection.since else 0
    examples = [e for e in dataset.examples if e.node.hash in selected and e.node.committed >= since]
    _tell_of_gaps(history, examples)
    return dataset._replace(examples=examples)


def _labelled(history: History, labeller: Labeller, head: Node, selection: Selection) -> Dataset:
    by_number = history.rows(head.ancestry)
    order = landing_order([head.number], lambda number: history.numbered(number).parents)
    rows = [by_number[number] for number in order]
    positions = {number: position for position, number in enumerate(order)}
    until = selection.until.timestamp() if selection.until else float("inf")
    fixes = [fix for fix in labeller.fixes(order, rows) if history.numbered(fix.known).committed <= until]
    labels: dict[int, Label] = {}
    for fix in fixes:
        for number in fix.blamed:
            time = max(history.numbered(fix.known).committed, history.numbered(number).time)
            first = labels.get(number, Label(positions[fix.known], time))
            labels[number] = first._replace(time=min(first.time, time))
    nodes = [history.numbered(number) for number in order]
    named: dict[int, int] = {}
    for position, (node, row) in enumerate(zip(nodes, rows, strict=True)):
        if row.references and node.committed <= until:
            for number in labeller.named(node, row):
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


def mine_dataset(location: str, selection: Selection, jobs: int | None, progress: Progress) -> Dataset:
    return with_history(open_project(location), lambda h: load_dataset(h, selection, jobs), progress)


def write_csv(examples: Iterable[Example], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for _, node, row, label, _ in examples:
        numbers = (_NUMBERS % tuple(array("d", row.features))).split(",")
        outcome = (1, iso_date(label.time)) if label else (0, "")
        writer.writerow((node.hash, iso_date(node.time), cell(node.author), *numbers, *outcome))
