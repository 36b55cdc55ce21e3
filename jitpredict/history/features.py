"""All features of a change, in two parts: from the change alone, and from the history before it."""

from array import array
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.change.features import content_features
from jitpredict.change.logic import logic_features
from jitpredict.history.feature_names import NAMES
from jitpredict.history.kamei import diff_metrics, history_metrics
from jitpredict.history.lineage import Lineage
from jitpredict.history.past_features import file_features, logic_exposure
from jitpredict.history.rework_features import rework_features
from jitpredict.history.store.records import Node, Owner

_in_order = itemgetter(*NAMES)


class OwnFeatures(NamedTuple):
    values: dict[str, float]
    code_added: list[int]
    """Fresh production code lines, for each file."""
    logic_added: list[int]
    """Those of them that are logic."""


class Past(NamedTuple):
    now: int
    parent: Node | None
    experience: tuple[int, float, int]
    files: Sequence[Lineage]
    """Each touched file before the change."""
    loses_code: Sequence[bool]
    """For each of those files."""
    owners: Sequence[Owner]


def own_features(files: Sequence[FileChange]) -> OwnFeatures:
    """All but `fix`, which the message gives."""
    values, code_added = content_features(files)
    logic, logic_added = logic_features(files)
    return OwnFeatures(values | logic | diff_metrics(files), code_added, logic_added)


def all_features(own: OwnFeatures, past: Past) -> bytes:
    """Doubles, in the order of `NAMES`."""
    values = own.values | history_metrics(past.files, past.now)
    values["exp"], values["rexp"], values["sexp"] = past.experience
    coded = [(lines, file) for lines, file in zip(own.code_added, past.files, strict=True) if lines]
    values |= file_features(coded, past.parent, past.now)
    values |= logic_exposure(zip(own.logic_added, past.files, strict=True), past.now)
    changed = zip(past.files, own.logic_added, past.loses_code, strict=True)
    reworked = [file for file, gains, loses in changed if gains or (loses and values["logic_ld"])]
    values |= rework_features(values, reworked, past.owners, past.now)
    return array("d", _in_order(values)).tobytes()
