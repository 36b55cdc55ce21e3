"""AUC on JIT-Defects4J's validated labels, which are never used to fit.

Each project is trained on its own history before its first listed commit.

python -m benchmarks.defects4j jit-defects4j-validation.csv CLONES
"""

import argparse
import os

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.label_agreement import TUNING
from jitpredict.git.repository import Repository
from jitpredict.history.feature_names import NAMES
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.learning.measures import auc
from jitpredict.project import Project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.training.bands import probabilities
from jitpredict.training.crossval_text import aligned
from jitpredict.training.local import Options, fit_default
from jitpredict.training.samples import Samples

_RANKINGS = ("default", "shipped", "code_la", "la")


def scored(path: str, listed: pd.DataFrame) -> pd.DataFrame:
    """The listed commits, merges apart, with a column for each ranking."""
    shipped = shipped_model()

    def job(history: History) -> pd.DataFrame:
        dataset = load_dataset(history, Selection(), jobs=1)
        hashes = list(listed["commit"])
        history.update(hashes, jobs=1)
        wanted = set(hashes)
        first = next(row for row, example in enumerate(dataset.examples) if example.node.hash in wanted)
        fitted = fit_default(Samples.of(dataset).before(first), shipped, Options(jobs=1))
        assert fitted, f"the shipped model has seen {path}"
        rows = [history.row(history.node(name).number).features for name in hashes]
        features = np.frombuffer(b"".join(rows)).reshape(-1, len(NAMES))
        return listed[list(map(bool, rows))].assign(
            default=probabilities(fitted.model, features),
            shipped=probabilities(shipped, features),
            **{name: features[:, NAMES.index(name)] for name in ("code_la", "la")},
        )

    return with_history(Project(Repository(path)), job)


def aucs(rows: pd.DataFrame) -> list[float]:
    return [auc(rows["buggy"], rows[name]) for name in _RANKINGS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("clones", help="a folder with a clone of each project, named OWNER+NAME")
    args = parser.parse_args()
    projects = pd.read_csv(args.table).groupby("repository")
    tasks = (
        delayed(scored)(os.path.join(args.clones, name.replace("/", "+")), rows) for name, rows in projects
    )
    table = pd.concat(Parallel(n_jobs=-1)(tasks))
    untouched = table[~table["repository"].str.removeprefix("apache/").isin(TUNING)]
    lines = [["AUC", "commits", "buggy", *_RANKINGS]]
    for title, rows in (("projects that no tuning saw", untouched), ("projects in all", table)):
        counts = [str(len(rows)), str(rows["buggy"].sum())]
        each = [aucs(project) for _, project in rows.groupby("repository")]
        for way, figures in (("pooled", aucs(rows)), ("within projects", np.nanmean(each, axis=0))):
            lines.append([f"{len(each)} {title}, {way}", *counts, *(f"{figure:.3f}" for figure in figures)])
    print(aligned(lines))


if __name__ == "__main__":
    main()
