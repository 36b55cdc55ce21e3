"""The backtest and calibration on repositories that the shipped model has not seen.

python -m benchmarks.accuracy REPO...
"""

import argparse
import os
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.learning.classifiers import Recipe
from jitpredict.learning.rankings import calibration_error
from jitpredict.project import Project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.training.backtest import USUAL, Figures, run_backtest
from jitpredict.training.crossval_text import aligned
from jitpredict.training.local import Options
from jitpredict.training.samples import Samples


class Measured(NamedTuple):
    name: str
    figures: dict[str, Figures]
    labels: np.ndarray
    risks: np.ndarray
    """Of the tested commits, by `default`."""


def measure(path: str) -> Measured:
    shipped = shipped_model()

    def job(history: History) -> Measured:
        dataset = load_dataset(history, Selection(), jobs=1)
        backtest = run_backtest(Samples.of(dataset), USUAL, shipped, Options(jobs=1), Recipe())
        code = np.flatnonzero(backtest.samples.changes_code[backtest.rows])
        figures = {name: backtest.figures(name) for name in USUAL}
        for name in USUAL:
            among_code = backtest.figures(name, code)
            figures[name] |= {"code_auc": among_code["auc"], "code_ap": among_code["ap"]}
        labels, risks = backtest.samples.labels[backtest.rows], backtest.predictions["default"].risks
        return Measured(os.path.basename(path), figures, labels, risks)

    return with_history(Project(Repository(path)), job)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    paths = map(os.path.normpath, parser.parse_args().repositories)
    results = Parallel(n_jobs=-1)(delayed(measure)(path) for path in paths)

    shown = [(key, name) for key in ("auc", "code_auc") for name in USUAL[:3]] + [("ece", "default")]
    rows = [[r.name, *(f"{r.figures[name][key]:.3f}" for key, name in shown)] for r in results]
    print(aligned([["", *(f"{key} {name}" for key, name in shown)], *rows]), end="\n\n")

    keys = results[0].figures["default"]
    mean = {name: {key: np.mean([r.figures[name][key] for r in results]) for key in keys} for name in USUAL}
    print(
        aligned([["mean", *USUAL], *([key, *(f"{mean[name][key]:.3f}" for name in USUAL)] for key in keys)])
    )
    for name in USUAL[:2]:
        worst = min(r.figures[name]["auc"] - r.figures["code-la"]["auc"] for r in results)
        gain = mean[name]["ap"] / mean["code-la"]["ap"] - 1
        print(f"{name} against code-la: average precision {gain:+.1%}, worst AUC {worst:+.3f}")
    labels, risks = np.concatenate([r.labels for r in results]), np.concatenate([r.risks for r in results])
    error = calibration_error(labels, risks)
    print(f"All {len(labels):,} commits together, {labels.sum():,} buggy: calibration error {error:.3f}")


if __name__ == "__main__":
    main()
