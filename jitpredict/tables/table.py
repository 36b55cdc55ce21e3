"""A data set that is ready to learn from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from jitpredict.tables.names import listed, shown


@dataclass(frozen=True, eq=False)
class Table:
    """One row per commit or file. Every array is in the order of the rows of `features`."""

    features: pd.DataFrame
    """Finite floats. The 14 commit metrics carry their usual names, whatever the file calls them."""
    defects: np.ndarray
    label_column: str
    dates: np.ndarray | None = None
    """Seconds since 1970."""
    effort: np.ndarray | None = None
    """Lines to review: changed lines of a commit, or the length of a file."""
    names: np.ndarray | None = None
    native: bool = False
    """Written by `jitpredict mine`, so its metrics are on the scale of a live commit's."""
    notes: tuple[str, ...] = ()
    found: np.ndarray | None = None
    """In a native table, when each label became known; NaN for a clean row."""

    @property
    def labels(self) -> np.ndarray:
        return (self.defects > 0).astype(np.int64)

    def describe(self) -> str:
        """What was used, and what was left out and why."""
        labels = self.labels
        return "\n".join(
            [
                f"{len(labels):,} rows, {labels.sum():,} defective ({labels.mean():.1%}); "
                f"label: {shown(self.label_column)}",
                f"Features ({self.features.shape[1]}): {listed(self.features.columns)}",
                *self.notes,
            ]
        )
