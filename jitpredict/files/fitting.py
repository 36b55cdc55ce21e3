"""Fitting a classifier to files or a table's rows, explaining it, and trying it beside baselines."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from jitpredict.files.results import Exceeded, FaultProneFile, FileHoldout, Score, Survey
from jitpredict.learning import measures
from jitpredict.learning.file_model import FileClassifier, file_classifier
from jitpredict.learning.folds import outer_folds
from jitpredict.learning.thresholds import FaultClassifier, ThresholdNaiveBayes, ThresholdVoting
from jitpredict.tables import Table

_ROWS_PER_STEP, _MOST_SMOOTHING, _SMOOTH_TREES = 20, 8, 60
_LISTED_ONE_IN, _FEWEST_LISTED, _MOST_LISTED = 5, 5, 50


class Verdicts(NamedTuple):
    risks: np.ndarray
    flagged: np.ndarray


def fitted(
    classifier: str, seed: int, metrics: np.ndarray, faulty: np.ndarray, snapshots: bool = False
) -> FaultClassifier:
    """`snapshots` repeat the same files with labels that are part luck, which small leaves would memorise."""
    smoothing = min(1 + len(faulty) // _ROWS_PER_STEP, _MOST_SMOOTHING)
    models = {
        "default": FileClassifier(_SMOOTH_TREES, seed, smoothing) if snapshots else file_classifier(seed),
        "tnb": ThresholdNaiveBayes(random_state=seed),
        "tv": ThresholdVoting(),
    }
    return models[classifier].fit(metrics, faulty)


def verdicts(model: FaultClassifier, metrics: np.ndarray) -> Verdicts:
    if isinstance(model, FileClassifier):
        risks = model.risk(metrics)
        return Verdicts(risks, risks > model.base_rate_)
    return Verdicts(model.predict_proba(metrics)[:, 1], model.predict(metrics).astype(bool))


class Thresholds:
    """The model's own thresholds if it has any, or else those of the rows that it learnt from."""

    def __init__(
        self, names: Sequence[str], metrics: np.ndarray, faulty: np.ndarray, model: object = None
    ) -> None:
        source = model if hasattr(model, "thresholds_") else ThresholdVoting().fit(metrics, faulty)
        # A count is above 17.6 exactly when it is above 17.
        whole = (metrics == metrics.round()).all(axis=0)
        self._limits = np.where(whole, np.floor(source.thresholds_), source.thresholds_)
        self._strengths = np.array([measures.auc(faulty, values) - 0.5 for values in metrics.T])
        self._names = names

    def by_name(self) -> dict[str, float]:
        pairs = zip(self._names, self._limits.tolist(), strict=True)
        return {name: limit for name, limit in pairs if not np.isnan(limit)}

    def _exceeded(self, row: np.ndarray) -> list[Exceeded]:
        """Most telling: far above the threshold, on a metric that separates the classes well."""
        telling = self._strengths * (np.arcsinh(row) - np.arcsinh(self._limits))
        above = sorted(np.flatnonzero(row > self._limits).tolist(), key=lambda column: -telling[column])
        return [Exceeded(self._names[c], float(row[c]), float(self._limits[c])) for c in above]

    def fault_prone(
        self, paths: Sequence[str], metrics: np.ndarray, judged: Verdicts
    ) -> list[FaultProneFile]:
        files = [
            FaultProneFile(paths[row], float(judged.risks[row]), self._exceeded(metrics[row]))
            for row in np.flatnonzero(judged.flagged).tolist()
        ]
        return sorted(files, key=lambda file: (-file.risk, -len(file.exceeded)))


def holdout_result(
    name: str,
    judged: Verdicts,
    faulty: np.ndarray,
    baselines: Mapping[str, np.ndarray],
    fixes: Sequence[set[int]] = (),
) -> FileHoldout:
    """`fixes`: the rows that each fix changed."""

    def score(title: str, risks: np.ndarray, flagged: np.ndarray) -> Score:
        held = sum(any(flagged[row] for row in rows) for rows in fixes)
        found = int(faulty[flagged].sum())
        return Score(title, found, measures.auc(faulty, risks), measures.gm(faulty, flagged), held)

    count = int(judged.flagged.sum())
    simple = [score(title, values, _highest(values, count)) for title, values in baselines.items()]
    return FileHoldout(len(faulty), int(faulty.sum()), count, score(name, *judged), simple, len(fixes))


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-values, kind="stable").argsort() < count


def shortlist(judged: Verdicts, sizes: np.ndarray) -> Verdicts:
    """Only the riskiest of the flagged files stay flagged. Of two equally risky, the larger comes first."""
    room = min(max(len(sizes) // _LISTED_ONE_IN, _FEWEST_LISTED), _MOST_LISTED)
    places = np.lexsort((-sizes, -judged.risks, ~judged.flagged)).argsort()
    return judged._replace(flagged=judged.flagged & (places < room))


def survey_table(table: Table, classifier: str = "default", seed: int = 0, jobs: int | None = None) -> Survey:
    """Each row is judged by a model of the other folds. The thresholds that explain it are the table's."""
    metrics, faulty = table.features.to_numpy(float), table.labels.astype(bool)
    folds = outer_folds(table, "nested", seed)
    parts = Parallel(n_jobs=jobs or -1)(
        delayed(_held_out)(classifier, seed, metrics[train], faulty[train], metrics[test])
        for train, test in folds
    )
    order = np.concatenate([test for _, test in folds]).argsort()
    judged = Verdicts(*(np.concatenate(values)[order] for values in zip(*parts, strict=True)))
    thresholds = Thresholds(list(table.features.columns), metrics, faulty)
    numbered = [f"row {number}" for number in range(1, len(faulty) + 1)]
    names = numbered if table.names is None else list(map(str, table.names))
    baselines = {} if table.effort is None else {"size alone": np.nan_to_num(table.effort)}
    holdout = holdout_result(classifier, judged, faulty, baselines)
    files = thresholds.fault_prone(names, metrics, judged)
    return Survey(files, len(faulty), classifier, thresholds.by_name(), holdout, [], [])


def _held_out(
    classifier: str, seed: int, metrics: np.ndarray, faulty: np.ndarray, unseen: np.ndarray
) -> Verdicts:
    return verdicts(fitted(classifier, seed, metrics, faulty), unseen)
