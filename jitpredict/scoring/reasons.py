"""Why a change is risky, in plain words."""

from typing import NamedTuple

from jitpredict.history.change import FileChange
from jitpredict.mining.history import History
from jitpredict.store.records import Node


class Facts(NamedTuple):
    metrics: dict[str, float]
    files: list[FileChange]
    history: History
    parent: Node | None
    now: int


def give_reasons(attributions: dict[str, float], facts: Facts) -> list[str]:
    return [f"{facts.metrics['code_la']:,.0f} new lines of code"]
