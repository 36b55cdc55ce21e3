"""`jitpredict szz --no-references` on the fixes of Rosa et al. (2021), beside their published answers.

python -m benchmarks.szz_oracle DATA/szz-oracle.csv CLONES
"""

import csv
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import numpy as np

from benchmarks.labelling import opened, parser, scores
from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.labels.szz import find_causes

_ANCESTORS = 4000


def is_tuning(repository: str) -> bool:
    return sha256(repository.encode()).digest()[0] % 5 < 2


def is_selected(clone: Path, fix: str, ancestors: int) -> bool:
    """Whether the clone has the fix, with a history shorter than this."""
    try:
        return int(Repository(str(clone)).run("rev-list", "--count", f"-{ancestors}", fix)) < ancestors
    except JitError:
        return False


def oracle_fixes(
    table: Path, clones: Path, tuning: bool, ancestors: int = _ANCESTORS
) -> dict[Path, dict[str, dict[str, str]]]:
    """One part's rows, by clone and fix."""
    fixes: dict[Path, dict[str, dict[str, str]]] = defaultdict(dict)
    with table.open(newline="") as rows:
        for row in csv.DictReader(rows):
            clone = clones / row["repository"].replace("/", "+")
            if is_tuning(row["repository"]) == tuning and is_selected(clone, row["fix"], ancestors):
                fixes[clone][row["fix"]] = row
    return fixes


def f1(counts: np.ndarray) -> np.ndarray:
    right, given, true = counts.sum(axis=-2).T
    return 2 * right / (given + true)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--ancestors", type=int, default=_ANCESTORS, help="use fixes with fewer than this")
    options = arguments.parse_args()
    fixes = oracle_fixes(options.table, options.clones, options.tuning, options.ancestors)
    counts = defaultdict(list)
    for clone, rows in fixes.items():
        with opened(clone, options.stores) as history:
            history.update(list(rows), jobs=1)
            findings = find_causes(history, list(rows), references=False)
        for finding in findings:
            row = rows[finding.commit]
            true = set(row["inducing"].split())
            answers = {
                "szz": finding.inducing,
                "training labels": finding.labelled,
                "R-SZZ, published": row["r_szz"].split(),
                "B-SZZ, published": row["b_szz"].split(),
            }
            for rule, given in answers.items():
                counts[rule].append((len(true.intersection(given)), len(given), len(true)))
    size = len(counts["szz"])
    print(f"{size} fixes in {len(fixes)} repositories")
    for rule, each in counts.items():
        print(
            f"{rule:18}{scores(*np.sum(each, axis=0))}  ({sum(given > 0 for _, given, _ in each)} answered)"
        )
    draws = np.random.default_rng(0).integers(size, size=(2000, size))
    leads = f1(np.array(counts["szz"])[draws]) - f1(np.array(counts["R-SZZ, published"])[draws])
    print(
        "Lead over R-SZZ, 95% bootstrap interval: {:.3f} to {:.3f}".format(*np.percentile(leads, [2.5, 97.5]))
    )


if __name__ == "__main__":
    main()
