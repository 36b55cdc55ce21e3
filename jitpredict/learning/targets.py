"""What an estimator is fitted to: which class is the faulty one, and what each row weighs.

`classes_` stays sorted, as scikit-learn expects, so "buggy" comes first.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jitpredict.tables.numbers import FLAGS


def clean_first(classes: np.ndarray) -> slice:
    """Puts sorted classes, or their columns, in the order clean, faulty; and back again.

    Of two classes, a word that tables use as a label decides. Otherwise the second is the faulty one.
    """
    flags = [FLAGS.get(str(name).strip().lower(), 0.5) for name in classes]
    return slice(None, None, -1 if len(flags) == 2 and flags[0] > flags[1] else 1)


def faulty_class(classes: np.ndarray) -> Any:
    return classes[clean_first(classes)][1]


def risks(estimator: Any, X: np.ndarray) -> np.ndarray:
    """Each row's chance of the faulty class."""
    return estimator.predict_proba(X)[:, clean_first(estimator.classes_)][:, 1]


def likeliest(classes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Each row's class. A tie is clean."""
    order = clean_first(classes)
    return classes[order][chances[:, order].argmax(axis=1)]


def row_weights(sample_weight: ArrayLike | None, n_rows: int) -> NDArray[np.float64]:
    """One weight for each row; all 1 when none are given."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows")
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError("sample_weight must be finite and not negative")
    if not weights.any():
        raise ValueError("Sample weights must not all be zero")
    return weights
