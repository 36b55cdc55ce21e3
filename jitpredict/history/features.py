"""All features of a change: its own, and those that the history before it gives."""

from array import array
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from jitpredict.history.digest import Digest
from jitpredict.history.feature_names import NAMES
from jitpredict.history.lineage import Lineage
from jitpredict.history.past_features import file_features, history_metrics, logic_exposure
from jitpredict.history.rework_features import rework_features
from jitpredict.history.store.records import Node, Owner

_in_order = itemgetter(*NAMES)


class Past(NamedTuple):
    now: int
    parent: Node | None
    experience: tuple[int, float, int]
    files: Sequence[Lineage]
    """Each touched file before the change."""
    owners: Sequence[Owner]


def all_features(digest: Digest, past: Past) -> bytes:
    """Doubles, in the order of `NAMES`."""
    files = list(zip(digest.files, past.files, strict=True))
    values = digest.features | history_metrics(past.files, past.now)
    values["exp"], values["rexp"], values["sexp"] = past.experience
    values |= file_features([(f.code_added, was) for f, was in files if f.code_added], past.parent, past.now)
    values |= logic_exposure([(file.logic_added, was) for file, was in files], past.now)
    reworked = [was for file, was in files if file.logic_added or (file.clues[0] and values["logic_ld"])]
    values |= rework_features(values, reworked, past.owners, past.now)
    return array("d", _in_order(values)).tobytes()
