"""What the default models learn from.

Only production code counts, so docs and lock files beside a change do not move its score. Whatever grows
with added code is constrained to raise the risk, so adding code never makes a change look safer. Nothing
describes the author: experience added no accuracy, and the same change should score the same for anyone.
"""

from collections.abc import Sequence

from jitpredict.features.names import CONTENT, PLACE, PROJECT

DEFAULT_FEATURES = (*CONTENT, *PLACE, *PROJECT, "fix")
_RISING = frozenset({*CONTENT, *PLACE, "project_fix_rate", "fix"})
IDLE = 0.002
"""The probability of a change without production code. Only a message that names such a commit blames it."""


def constraints(names: Sequence[str]) -> list[int]:
    return [int(name in _RISING) for name in names]
