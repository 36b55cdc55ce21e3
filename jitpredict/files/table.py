"""The fault-prone rows of a table."""

import numpy as np
from joblib import Parallel, delayed

from jitpredict.files import fitting
from jitpredict.files.results import Survey
from jitpredict.learning.folds import outer_folds
from jitpredict.tables import Table


def survey_table(table: Table, classifier: str = "default", seed: int = 0, jobs: int | None = None) -> Survey:
    """Each row is judged by a model of the other folds. The thresholds that explain it are the table's."""
    metrics, faulty = table.features.to_numpy(float), table.labels.astype(bool)
    folds = outer_folds(table, "nested", seed)
    parts = Parallel(n_jobs=jobs or -1)(
        delayed(_held_out)(classifier, seed, metrics[train], faulty[train], metrics[test])
        for train, test in folds
    )
    order = np.concatenate([test for _, test in folds]).argsort()
    judged = fitting.Verdicts(*(np.concatenate(values)[order] for values in zip(*parts, strict=True)))
    thresholds = fitting.Thresholds(list(table.features.columns), metrics, faulty)
    numbered = [f"row {number}" for number in range(1, len(faulty) + 1)]
    names = numbered if table.names is None else list(map(str, table.names))
    baselines = {} if table.effort is None else {"size alone": np.nan_to_num(table.effort)}
    holdout = fitting.holdout_result(classifier, judged, faulty, baselines)
    files = thresholds.fault_prone(names, metrics, judged)
    return Survey(files, len(faulty), classifier, thresholds.by_name(), holdout, [], [])


def _held_out(
    classifier: str, seed: int, metrics: np.ndarray, faulty: np.ndarray, unseen: np.ndarray
) -> fitting.Verdicts:
    return fitting.verdicts(fitting.fitted(classifier, seed, metrics, faulty), unseen)
