"""Refit `jitpredict.labels.ranking.WEIGHTS` to fixes whose message names their cause.

python -m benchmarks.szz_weights DATA/szz-oracle.csv ORACLE_CLONES CLONE...
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.labelling import opened, parser
from benchmarks.logit import Choice, fit
from benchmarks.szz_oracle import oracle_fixes
from jitpredict.history.graph import landing_order
from jitpredict.history.history import History
from jitpredict.labels.fixes import changes_code
from jitpredict.labels.labeller import Labeller
from jitpredict.labels.likeliest_cause import CauseFinder
from jitpredict.labels.ranking import WEIGHTS

_PENALTY = 60.0
_FULL_WEIGHT = 125
"""A repository with more fixes than this counts as much as one with this many."""
_ORACLE_WEIGHT = 3
"""The oracle's fixes are the only ones from small projects in many languages."""


def named_causes(history: History, heads: list[str]) -> dict[int, list[int]]:
    """The fixes up to these commits whose message names one cause. Reverts are too easy to count."""
    labeller = Labeller(history)
    history.update(heads, jobs=1)
    named = {}
    for number in landing_order(
        [history.node(h).number for h in heads], lambda n: history.numbered(n).parents
    ):
        row = history.row(number)
        if row.fix and changes_code(row) and not row.subject.lower().startswith("revert"):
            named[number] = labeller.named(history.numbered(number), row)
    return {number: causes for number, causes in named.items() if len(causes) == 1}


def choices(history: History, causes: dict[int, list[int]], weight: float) -> Iterator[Choice]:
    finder = CauseFinder(history, Labeller(history))
    for case, features in finder.described(list(finder.cases(list(map(history.numbered, causes))))):
        yield Choice(features, [node.number in causes[case.fix.number] for node in case.suspects], weight)


def project_choices(clone: Path, stores: Path | None) -> list[Choice]:
    with opened(clone, stores) as history:
        named = named_causes(history, [history.project.repository.require_head()])
        return list(choices(history, named, min(1, _FULL_WEIGHT / max(1, len(named)))))


def oracle_choices(clone: Path, rows: dict[str, dict[str, str]], stores: Path | None) -> list[Choice]:
    with opened(clone, stores) as history:
        history.update(list(rows), jobs=1)
        number = history.database.number
        causes = {
            history.node(fix).number: [n for n in map(number, row["inducing"].split()) if n is not None]
            for fix, row in rows.items()
        }
        return list(choices(history, causes, _ORACLE_WEIGHT))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("projects", nargs="+", type=Path)
    options = arguments.parse_args()
    data = [choice for clone in options.projects for choice in project_choices(clone, options.stores)]
    for clone, rows in oracle_fixes(options.table, options.clones, tuning=True).items():
        data += oracle_choices(clone, rows, options.stores)
    print(len(data), "fixes", fit(data, _PENALTY, prior=WEIGHTS))


if __name__ == "__main__":
    main()
