"""HASPO's Table 9: the paper's protocol beside `nested`, a random search and the baselines.

python -m benchmarks.haspo_table9 bugzilla.csv columba.csv postgres.csv
"""

import argparse
import time
from pathlib import Path

from jitpredict.learning.classifiers import Recipe
from jitpredict.tables import read_table
from jitpredict.training.crossval import evaluate_table

# Table 9's balance for DT+BG+HS.
PAPER_BALANCE = {
    "bugzilla": 0.729,
    "columba": 0.711,
    "jdt": 0.690,
    "platform": 0.720,
    "mozilla": 0.754,
    "postgres": 0.744,
}

# The random search differs in one thing: it never takes a value from the memory.
RUNS: dict[str, tuple[list[str], str, dict[str, float]]] = {
    "baselines": (["la", "dt", "dt-bg"], "paper", {}),
    "dt-hs": (["dt-hs"], "paper", {}),
    "paper": (["haspo"], "paper", {}),
    "random": (["haspo"], "paper", {"hmcr": 0.0}),
    "nested": (["haspo"], "nested", {}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    for path in arguments.tables:
        table = read_table(path)
        print(f"{path.stem}: the paper's balance is {PAPER_BALANCE.get(path.stem, 'not known')}")
        for run in arguments.runs:
            names, protocol, search = RUNS[run]
            start, cpu = time.perf_counter(), time.process_time()
            recipe = Recipe(arguments.seed, search=search)
            results = evaluate_table(table, names, protocol, recipe, n_jobs=arguments.jobs).results
            spent = f"{time.perf_counter() - start:.0f} s"
            if arguments.jobs == 1:
                spent += f", {time.process_time() - cpu:.0f} s of CPU"
            for result in results:
                means = result.means()
                shown = " ".join(f"{name} {means[name]:.4f}" for name in ("pd", "pf", "balance", "auc"))
                caveat = f"{protocol}, optimistic" if result.optimistic else protocol
                print(f"  {run:10}{result.classifier:7}{shown}  ({caveat}; {spent})", flush=True)


if __name__ == "__main__":
    main()
