"""`train` on a table that `mine` did not write. Its model predicts such rows, and never live commits."""

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from jitpredict.errors import JitError
from jitpredict.history.feature_names import KAMEI
from jitpredict.learning.bagging import BaggedTrees
from jitpredict.learning.classifiers import Recipe, build_classifier
from jitpredict.learning.folds import inner_folds
from jitpredict.learning.logistic import fit_logistic, with_intercept
from jitpredict.learning.space import steps
from jitpredict.scoring.model.model import Model
from jitpredict.tables import Table
from jitpredict.training import bands
from jitpredict.training.bands import vote_log_odds
from jitpredict.training.export import bagged_data
from jitpredict.training.local import FEWEST_BUGGY, Options, Search
from jitpredict.training.repository import Trained, holdout_result

_TESTED_SHARE = 0.25


def _split(table: Table, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The latest rows are tested, if there are dates."""
    labels = table.labels
    if (rarer := np.bincount(labels, minlength=2).min()) < FEWEST_BUGGY:
        raise JitError(
            f"too few labelled rows: learning needs {FEWEST_BUGGY} defective and {FEWEST_BUGGY} clean ones,"
            f" but one kind has {rarer}; add rows, or check --label"
        )
    if table.dates is None:
        return train_test_split(
            np.arange(len(labels)), test_size=_TESTED_SHARE, stratify=labels, random_state=seed
        )
    old, new = np.split(np.argsort(table.dates, kind="stable"), [int(len(labels) * (1 - _TESTED_SHARE))])
    if np.bincount(labels[old], minlength=2).min() < FEWEST_BUGGY // 2:
        raise JitError("too few of the earlier rows are defective, or clean, to learn from; add earlier rows")
    return old, new


def train_table(table: Table, options: Options) -> Trained:
    names = [name for name in table.features if name in KAMEI or not options.kamei]
    if not names:
        raise JitError("this table has none of the 14 change metrics; train without --features kamei")
    X, y = table.features[names].to_numpy(np.float32), table.labels
    old, new = _split(table, options.seed)
    settings = {
        "cv": inner_folds(table, old, "nested" if table.dates is None else "time", options.seed),
        "hms": min(5, options.harmonies),
        "max_improvisations": max(0, options.harmonies - 5),
        "n_jobs": options.jobs or -1,
        "progress": lambda done, total, _: options.progress.step("Tuning the trees", done, total),
    }
    search = build_classifier("haspo", names, y[old], Recipe(options.seed, search=settings))
    # Trees of unlimited size would outgrow the model file.
    starts = [harmony | {"max_leaf_nodes": harmony["max_leaf_nodes"] or 100} for harmony in search.initial]
    search.set_params(
        space=search.space.narrowed(max_leaf_nodes=steps(10, 100, 10)), initial=starts[: search.hms]
    )
    votes = with_intercept(vote_log_odds(search.fit(X[old], y[old]).predict_proba(X[new])[:, 1]))
    mix = fit_logistic(votes, y[new], 1, [0, 1], 0.1, [0, 1])
    risks = expit(votes @ mix)
    trees: BaggedTrees = clone(search.best_estimator_).fit(X, y)
    data = {
        "origin": "table",
        "features": names,
        "intercept": float(mix[0]),
        "parts": [bagged_data(trees, float(mix[1]))],
    }
    data |= bands.spread(risks) | {"records": bands.NO_RECORDS, "roots": [], "hotspots": {}}
    model = Model(data | {"trained": {"head": "", "time": 0, "commits": len(y)}})
    columns = {name: values.to_numpy()[new] for name, values in table.features.items()}
    note = "This table's metrics are not those that jitpredict mines, so the model cannot score commits."
    tuned = Search(search.best_params_, [trial["fitness"] for trial in search.history_])
    return Trained(model, holdout_result(y[new], votes[:, 1], columns), None, (note,), tuned, share=1.0)
