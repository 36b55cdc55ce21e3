"""What the default models learn from.

They rest on logic, so docs, lock files, constants and type hints do little to a score. Whatever grows with
a change is constrained to raise the risk, so adding or deleting more does not make it look safer. Nothing
describes the author: experience added no accuracy, and the same change should score the same for anyone.
"""

from collections.abc import Sequence

from jitpredict.history.feature_names import LOGIC, PROJECT, REWORK

CHANGE_FEATURES = (*LOGIC, *REWORK, "fix")
"""Those that tell one change from another of the same day."""
DEFAULT_FEATURES = (*CHANGE_FEATURES, *PROJECT)
_RISING = frozenset({*CHANGE_FEATURES, "project_fix_rate"})
IDLE = 0.002
"""The probability of a change without production code. Only a message that names such a commit blames it."""


def constraints(names: Sequence[str]) -> list[int]:
    return [int(name in _RISING) for name in names]
