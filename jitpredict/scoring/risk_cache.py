"""The risks of recent changes, kept beside the store so that a hook or gate seldom works them out."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress

from jitpredict.filesystem import read_bytes, write_atomically
from jitpredict.fingerprint import code_fingerprint
from jitpredict.history.history import History
from jitpredict.history.store.database import DamagedError, pack, unpack
from jitpredict.scoring.model.model import Model

Risks = dict[str, float]
"""By commit hash."""
_KEPT, _WRITES = 8, 4
"""Entries in the file, and those that one run adds: scoring a whole history needs thousands."""


class RiskCache:
    def __init__(self, history: History, model: Model) -> None:
        state_dir = history.project.repository.state_dir
        self._path = os.path.join(state_dir, "recent-risks")
        formula = repr([model.data.get(key) for key in ("features", "intercept", "parts", "idle")]).encode()
        self._basis = (
            f"{code_fingerprint(state_dir)} {os.path.basename(history.path)}"
            f" {len(history.missing_blobs())} {zlib.crc32(formula)} {zlib.adler32(formula)}"
        )
        self._entries: dict[tuple[str, str, str], Risks] = {}
        self._writes = 0
        with suppress(OSError, DamagedError, ValueError):
            self._entries = unpack(read_bytes(self._path))

    def get(self, kind: str, anchor: str, gather: Callable[[Risks], Risks]) -> Risks:
        """`gather` is told the risks that were kept for other anchors."""
        if (key := (self._basis, kind, anchor)) in self._entries:
            return self._entries[key]
        alike = (risks for other, risks in self._entries.items() if other[:2] == key[:2])
        found = gather({name: risk for risks in alike for name, risk in risks.items()})
        if self._writes < _WRITES:
            self._writes += 1
            self._entries = dict([*self._entries.items(), (key, found)][-_KEPT:])
            with suppress(OSError):
                write_atomically(self._path, pack(self._entries), make_folder=False)
        return found
