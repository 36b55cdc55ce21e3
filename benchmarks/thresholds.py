"""Table II of Mohović, Mauša and Galinac Grbac (2018), and the default file classifier on the same folds.

python -m benchmarks.thresholds DATA/eclipse-files
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import make_scorer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from jitpredict.learning.file_model import file_classifier
from jitpredict.learning.measures import gm
from jitpredict.learning.thresholds import ThresholdNaiveBayes, ThresholdVoting
from jitpredict.tables import Table, read_table

PUBLISHED = pd.DataFrame.from_dict(
    {
        "JDT_R2_0": (0.64, 0.58, 0.48),
        "JDT_R2_1": (0.68, 0.60, 0.47),
        "JDT_R3_0": (0.69, 0.61, 0.51),
        "JDT_R3_1": (0.67, 0.58, 0.52),
        "JDT_R3_2": (0.67, 0.56, 0.55),
        "PDE_R2_0": (0.76, 0.75, 0.70),
        "PDE_R2_1": (0.68, 0.64, 0.62),
        "PDE_R3_0": (0.67, 0.64, 0.60),
        "PDE_R3_1": (0.69, 0.67, 0.60),
        "PDE_R3_2": (0.59, 0.55, 0.53),
    },
    orient="index",
    columns=["tnb", "tv", "nb"],
)


def classifiers(seed: int) -> dict[str, BaseEstimator]:
    size_alone = FunctionTransformer(lambda metrics: np.log1p(metrics[["LOC"]]))
    return {
        "tnb": ThresholdNaiveBayes(random_state=seed),
        "tv": ThresholdVoting(),
        "nb": GaussianNB(),
        "size": make_pipeline(size_alone, ThresholdVoting()),
        "forest": RandomForestClassifier(min_samples_leaf=2, class_weight="balanced", random_state=seed),
        "default": file_classifier(seed),
    }


def mean_gm(table: Table, classifier: BaseEstimator, seed: int, distinct: bool) -> float:
    keep = ~table.features.duplicated().to_numpy() if distinct else slice(None)
    folds = StratifiedKFold(10, shuffle=True, random_state=seed)
    features, labels = table.features[keep], table.labels[keep]
    scores = cross_val_score(classifier, features, labels, cv=folds, scoring=make_scorer(gm))
    return float(scores.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds JDT_R2_0.csv and the other nine sets")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--classifier", action="append", choices=classifiers(0), help="default: all")
    parser.add_argument("--distinct", action="store_true", help="drop rows that repeat another's metrics")
    args = parser.parse_args()

    tables = {name: read_table(args.data / f"{name}.csv") for name in PUBLISHED.index}
    results = pd.DataFrame(index=PUBLISHED.index)
    gaps = []
    for name, classifier in classifiers(args.seed).items():
        if args.classifier and name not in args.classifier:
            continue
        results[name] = [mean_gm(table, classifier, args.seed, args.distinct) for table in tables.values()]
        if name in PUBLISHED:
            results[f"{name} paper"] = PUBLISHED[name]
            gaps.append(f"{name}: at most {(results[name] - PUBLISHED[name]).abs().max():.3f} from the paper")
    results.loc["mean"] = results.mean()
    print("GM, mean of 10 stratified folds", results.to_string(float_format="%.3f"), *gaps, sep="\n")


if __name__ == "__main__":
    main()
