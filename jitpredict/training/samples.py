"""What models learn from: a history as arrays, which can be rewound to what was known at any commit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from jitpredict.history.experience import YEAR
from jitpredict.history.feature_names import (
    BUILD,
    BUILD_SIZES,
    CODE_SIZES,
    FIX_UNKNOWN,
    LOGIC,
    NAMES,
    PROJECT,
    REWORK,
)
from jitpredict.labels.dataset import Dataset, steady_clock
from jitpredict.tables import Table

NEVER = np.iinfo(np.int64).max
_MOST_IMMATURE = 0.2
_ROOT_DIGITS = 12
_MOST_DISPLACED = 0.05
CHANGE_FEATURES = (*LOGIC, *REWORK, *BUILD_SIZES, "build_files", "fix")
"""Those that tell one change from another of the same day.

They rest on logic and build files, so docs, bumps, constants and type hints do little to a score. Nothing
describes the author: experience added no accuracy, and the same change should score the same for anyone.
"""
DEFAULT_FEATURES = (*CHANGE_FEATURES, *PROJECT)
_RISING = frozenset({*CHANGE_FEATURES, "project_fix_rate"})
"""Constrained to raise the risk, so that adding or deleting more does not make a change look safer."""
IDLE = 0.002
"""The probability of a change with nothing to score. Only a message that names such a commit blames it."""


@dataclass(frozen=True, eq=False)
class Samples:
    """One row for each commit, in landing order."""

    features: np.ndarray
    """In the order of `NAMES`."""
    landed: np.ndarray
    """Each commit's position in the landing order, which counts merges too."""
    found: np.ndarray
    """The position at which a fix first blamed it, or `NEVER`."""
    clock: np.ndarray
    """The date at each position."""
    roots: tuple[str, ...] = ()
    """Prefixes of the history's first commits, which identify it across clones."""
    named_at: np.ndarray | None = None
    """The position at which a message first named it as at fault, or `NEVER`. A table does not say."""

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        examples = dataset.examples
        return cls(
            np.frombuffer(b"".join(example.row.features for example in examples)).reshape(-1, len(NAMES)),
            np.array([example.position for example in examples], np.int64),
            np.array([example.label.position if example.label else NEVER for example in examples], np.int64),
            np.array(dataset.clock, np.int64),
            tuple(name[:_ROOT_DIGITS] for name in dataset.roots),
            np.array([NEVER if example.named is None else example.named for example in examples], np.int64),
        )

    @classmethod
    def of_table(cls, table: Table) -> Self | None:
        """None unless `mine` wrote it. A label counts as known from the first commit dated after it."""
        if table.dates is None or table.found is None or set(NAMES) - {*table.features, *BUILD}:
            return None
        landed, by_date = np.arange(len(table.dates)), np.argsort(table.dates, kind="stable")
        # Commits land roughly in the order of their dates. If the rows are far from it, they were re-sorted.
        order = by_date if np.abs(by_date - landed).mean() > _MOST_DISPLACED * len(landed) else landed
        clock = np.array(steady_clock(table.dates[order].tolist()), np.int64)
        known = np.searchsorted(clock, np.nan_to_num(table.found[order], nan=np.inf))
        found = np.where(table.labels[order] == 1, np.clip(known, landed, len(clock) - 1), NEVER)
        # A table without the columns of build files has no changes to those.
        features = table.features.reindex(columns=list(NAMES), fill_value=0).to_numpy(float)[order]
        roots = () if table.names is None else table.names[table.features["depth"].to_numpy() == 0]
        return cls(features, landed, found, clock, tuple(name[:_ROOT_DIGITS] for name in roots))

    def __len__(self) -> int:
        return len(self.landed)

    def before(self, row: int) -> Self:
        """The history as it stood when this row's commit landed: later fixes have not happened."""
        now = self.landed[row]

        def known(positions: np.ndarray) -> np.ndarray:
            return np.where(positions[:row] < now, positions[:row], NEVER)

        return replace(
            self,
            features=self.features[:row],
            landed=self.landed[:row],
            found=known(self.found),
            clock=self.clock[:now],
            named_at=None if self.named_at is None else known(self.named_at),
        )

    @property
    def labels(self) -> np.ndarray:
        return (self.found != NEVER).astype(np.int64)

    @property
    def named(self) -> np.ndarray:
        """1 for each named cause. Unlike `labels`, these owe nothing to the lines that a commit added."""
        if self.named_at is None:
            return np.zeros(len(self), np.int64)
        return (self.named_at != NEVER).astype(np.int64)

    def column(self, name: str) -> np.ndarray:
        return self.features[:, NAMES.index(name)]

    @property
    def changes_code(self) -> np.ndarray:
        return self.column("code_la") + self.column("code_ld") > 0

    @property
    def has_something_to_score(self) -> np.ndarray:
        return np.any([self.column(name) for name in (*CODE_SIZES, *BUILD_SIZES)], axis=0)

    @property
    def mature(self) -> int:
        """How many of the first rows are old enough to have labels: a year, or all but the last fifth."""
        if not len(self):
            return 0
        older = np.searchsorted(self.clock[self.landed], self.clock[-1] - YEAR, "right")
        return int(max(older, (1 - _MOST_IMMATURE) * len(self)))

    def delays(self) -> np.ndarray:
        """The seconds from each buggy commit to its first fix."""
        buggy = self.found != NEVER
        return self.clock[self.found[buggy]] - self.clock[self.landed[buggy]]

    def training_matrix(self, rows: np.ndarray, names: Sequence[str], seed: int) -> np.ndarray:
        """These rows and features, with FIX hidden in a third of the rows, as the pre-commit hook sees it."""
        matrix = self.features[rows][:, [NAMES.index(name) for name in names]].astype(np.float32)
        hidden = np.random.default_rng(seed).random(len(rows)) < 1 / 3
        matrix[hidden, list(names).index("fix")] = FIX_UNKNOWN
        return matrix


def constraints(names: Sequence[str]) -> list[int]:
    return [int(name in _RISING) for name in names]
