"""The share of later-blamed lines that lie in the first fifth of `review`'s order, beside simpler orders.

python -m benchmarks.review_order REPO...

A change is a commit that adds 20 to 2,000 lines of code in at least three places, one of which a later fix
blames. Every order sorts the same places, and the fifth is counted in added lines of code, so that putting
large functions first costs what it costs a reader. A place that straddles the fifth counts in proportion.
"""

import argparse
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import mean, stdev

from jitpredict.history.blamed_lines import find_clues
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.ownership import SHIFT
from jitpredict.history.selection import Selection
from jitpredict.labels.candidates import read_fixed_files
from jitpredict.labels.dataset import load_dataset
from jitpredict.labels.labeller import Fix
from jitpredict.project import open_project
from jitpredict.review.guide import Piece, cut, reading_order

ORDERS: dict[str, Callable[[Sequence[Piece]], Sequence[Piece]]] = {
    "review": reading_order,
    "diff": lambda pieces: pieces,
    "largest": lambda pieces: sorted(pieces, key=lambda p: -len(p.added)),
    "sum": lambda pieces: sorted(pieces, key=lambda p: -p.weight),
    "mean": lambda pieces: sorted(pieces, key=lambda p: -p.weight / len(p.added)),
}
Blame = dict[Piece, int]
"""The places of a change in the diff's order, each with its number of blamed lines."""


def blamed_lines(history: History, fixes: Sequence[Fix]) -> dict[int, set[int]]:
    """For each labelled commit, the owner values of its lines that a fix deletes or else inserts beside."""
    blamed: dict[int, set[int]] = defaultdict(set)
    nodes = [history.numbered(fix.number) for fix in fixes]
    for fix, node, fixed_files in zip(fixes, nodes, read_fixed_files(history, nodes), strict=True):
        deleted, near = set[int](), set[int]()
        for file in (fixed.file for fixed in fixed_files if fixed.owners):
            ancestry = history.numbered(node.parents[0]).ancestry
            owners = (
                history.miner.revision(file.patch.old_path, file.patch.old_blob, ancestry).lineage.owners
                or ()
            )
            for found, lines in zip((deleted, near), find_clues(file, changes_code=True), strict=True):
                found.update(owners[line] for line in lines)
        for number in fix.blamed:
            own_deleted, own_near = ({o for o in some if o >> SHIFT == number} for some in (deleted, near))
            blamed[number] |= own_deleted or own_near
    return blamed


def changes(history: History) -> Iterator[Blame]:
    dataset = load_dataset(history, Selection())
    size = NAMES.index("code_la")
    nodes = [e.node for e in dataset.examples if e.label and 20 <= array("d", e.row.features)[size] <= 2000]
    wanted = {node.number for node in nodes}
    owners = blamed_lines(history, [fix for fix in dataset.fixes if wanted.intersection(fix.blamed)])
    for node, change in zip(nodes, history.reader.commits([n.hash for n in nodes]), strict=True):
        files = change.files
        firsts = accumulate((f.extent() if f.patch.blob else 0 for f in files), initial=node.number << SHIFT)
        first = dict(zip((file.patch.path for file in files), firsts, strict=False))
        found = {
            piece: sum(first[piece.file.patch.path] + line in owners[node.number] for line in piece.added)
            for piece in cut(change)
            if piece.added
        }
        if len(found) >= 3 and any(found.values()):
            yield found


def first_fifth(order: Sequence[Piece], blame: Blame) -> float:
    room, found = sum(len(piece.added) for piece in order) / 5, 0.0
    for piece in order:
        found += blame[piece] * max(0, min(1, room / len(piece.added)))
        room -= len(piece.added)
    return found / sum(blame.values())


def first_place(order: Sequence[Piece], blame: Blame) -> float:
    return blame[order[0]] > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repos", nargs="+", metavar="REPO")
    found = {
        Path(repo).name: with_history(open_project(repo), lambda history: list(changes(history)))
        for repo in parser.parse_args().repos
    }
    found["all"] = [change for each in found.values() for change in each]
    for title, measure in (("In the first fifth", first_fifth), ("The first place is blamed", first_place)):
        print(f"{title:26}{'changes':>8}", *(f"{name:>8}" for name in ORDERS))
        for repo, blames in found.items():
            shares = {name: [measure(order(list(b)), b) for b in blames] for name, order in ORDERS.items()}
            print(f"{repo:26}{len(blames):8}", *(f"{mean(each or [0]):8.1%}" for each in shares.values()))
        leads = ([a - b for a, b in zip(shares["review"], each, strict=True)] for each in shares.values())
        print(f"{'error of the lead over it':34}", *(f"{stdev(d) / len(d) ** 0.5:8.1%}" for d in leads))


if __name__ == "__main__":
    main()
