"""How well the commits that projects themselves blame by name, or revert, are ranked.

The shipped model scores every commit that is old enough, in repositories that it has not seen.

python -m benchmarks.named_causes [--model FILE] REPO...
"""

import argparse
import os

import numpy as np
from joblib import Parallel, delayed

from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import mine_dataset
from jitpredict.learning import measures, rankings
from jitpredict.progress import SILENT
from jitpredict.scoring.model.file import load_model, shipped_model
from jitpredict.training.bands import probabilities
from jitpredict.training.crossval_text import aligned
from jitpredict.training.samples import Samples

_MEASURES = ("named in top 10%", "named AUC", "own labels AP", "own labels AUC", "own labels in top 10%")


def measure(path: str, model_path: str | None) -> list[float]:
    """The commits, the named causes, then each of `_MEASURES` for the model and for code lines added."""
    model = load_model(model_path) if model_path else shipped_model()
    samples = Samples.of(mine_dataset(path, Selection(), 1, SILENT))
    assert set(model.roots).isdisjoint(samples.roots), f"the model has seen {path}"
    old = slice(samples.mature)
    named, labels = samples.named[old], samples.labels[old]
    both = probabilities(model, samples.features[old]), samples.column("code_la")[old]
    return [
        samples.mature,
        named.sum(),
        *(rankings.caught(named, scores, 0.1) for scores in both),
        *(measures.auc(named, scores) for scores in both),
        *(rankings.average_precision(labels, scores) for scores in both),
        *(measures.auc(labels, scores) for scores in both),
        *(rankings.caught(labels, scores, 0.1) for scores in both),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="another model than the shipped one")
    parser.add_argument("repositories", nargs="+")
    args = parser.parse_args()
    paths = list(map(os.path.normpath, args.repositories))
    table = np.array(Parallel(n_jobs=-1)(delayed(measure)(path, args.model) for path in paths))
    counts, figures = table[:, :2].sum(axis=0), table[:, 2:]
    rows = dict(zip(map(os.path.basename, paths), table, strict=True))
    rows["mean"] = [*counts, *np.nanmean(figures, axis=0)]
    rows["mean by named causes"] = [*counts, *table[:, 1] @ np.nan_to_num(figures) / counts[1]]
    lines = [["", "commits", "named", *(title for each in _MEASURES for title in (each, "code-la"))]]
    for name, row in rows.items():
        lines.append([name, *(f"{count:,.0f}" for count in row[:2]), *(f"{each:.3f}" for each in row[2:])])
    print(aligned(lines))
    for name in list(rows)[-2:]:
        print(f"Named causes in the riskiest tenth, {name}: {rows[name][2] / rows[name][3]:.2f}x code-la")


if __name__ == "__main__":
    main()
