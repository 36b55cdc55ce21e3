"""Noticing that the history has left the trained model behind."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress

from jitpredict.history.experience import DAY
from jitpredict.history.graph import difference
from jitpredict.history.history import History
from jitpredict.scoring.model.model import Model

_FEWEST_COMMITS, _SHARE, _AGE = 100, 0.25, 365 * DAY
_REMIND_EVERY = 7 * DAY


def staleness(history: History, model: Model, head: str) -> str | None:
    """What to tell the user if the model is far behind `head`, a stored commit."""
    if not model.head:
        return None
    node, trained = history.node(head), history.find(model.head)
    if trained is None:  # The history was rewritten, or the model comes from another clone.
        new = sum(map(len, difference(node.ancestry, ()))) - model.commits
    else:
        new = sum(map(len, difference(node.ancestry, trained.ancestry)))
    if new < _FEWEST_COMMITS or (new < _SHARE * model.commits and node.committed - model.time < _AGE):
        return None
    return f"the model is {new:,} commits behind; run `jitpredict train`"


def reminder(history: History, model: Model, heads: Sequence[str]) -> str | None:
    """The same, at most once a week."""
    stamp = os.path.join(history.project.repository.state_dir, "reminded")
    with suppress(OSError):
        if 0 <= time.time() - os.path.getmtime(stamp) < _REMIND_EVERY:
            return None
    text = staleness(history, model, heads[0]) if heads else None
    if text:
        with suppress(OSError):
            open(stamp, "w").close()
    return text
