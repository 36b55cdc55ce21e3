"""What a search remembers: the best harmonies to improvise from, and finished batches to resume from."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from jitpredict.errors import JitError
from jitpredict.learning.race import ScoredHarmony
from jitpredict.learning.space import Dimension, Harmony, Space

_ATTEMPTS = 200
_LEADERS = 3

_HEADER = b'"jitpredict harmony search 1"\n'


@dataclass
class Memory:
    """The best `hms` harmonies so far, best first."""

    space: Space
    hms: int
    hmcr: float
    par: float
    fw: float
    fw_steps: int
    rng: np.random.Generator
    trials: list[ScoredHarmony] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)

    def update(self, trials: list[ScoredHarmony]) -> None:
        self.trials = sorted(self.trials + trials, key=lambda trial: -trial["fitness"])[: self.hms]

    def leaders(self) -> list[ScoredHarmony]:
        """The few best that ran on every fold."""
        return [trial for trial in self.trials[:_LEADERS] if not trial["pruned"]]

    def adopt(self, given: Iterable[Harmony]) -> list[Harmony]:
        """Starting harmonies, cut to the space's dimensions, with those that they lack drawn at random."""
        whole = (
            {
                name: start.get(name, dimension.draw(self.rng))
                for name, dimension in self.space.dimensions.items()
            }
            for start in given
        )
        return [harmony for harmony in map(self.space.repair, whole) if self._is_new(harmony)]

    def improvise(self, count: int, *, at_random: bool) -> list[Harmony]:
        """Valid harmonies never seen before; fewer than `count` only when the space is running out."""
        harmonies: list[Harmony] = []
        for attempt in range(_ATTEMPTS * count):
            # A memory that yields nothing but repeats is left for random draws.
            recall = not at_random and attempt < _ATTEMPTS * count // 2
            notes = {name: self._note(name, values, recall) for name, values in self.space.dimensions.items()}
            harmony = self.space.repair(notes)
            if self._is_new(harmony):
                harmonies.append(harmony)
            if len(harmonies) == count:
                break
        return harmonies

    def _note(self, name: str, dimension: Dimension, recall: bool) -> object:
        if not recall or self.rng.random() >= self.hmcr:
            return dimension.draw(self.rng)
        note = self.trials[self.rng.integers(len(self.trials))]["harmony"][name]
        if self.rng.random() < self.par:
            return dimension.adjust(note, self.rng, self.fw, self.fw_steps)
        return note

    def _is_new(self, harmony: Harmony) -> bool:
        key = repr(self.space.effective(harmony))
        new = key not in self._seen
        self._seen.add(key)
        return new


class Checkpoint:
    """JSON, one line a batch, only ever appended to. Searches with different keys can share the file."""

    def __init__(self, path: str | os.PathLike[str], key: str) -> None:
        self._path, self._key = Path(path), key
        self._batches: dict[str, list[ScoredHarmony]] = {}
        with self._path.open("a+b") as file:
            file.seek(0)
            header = file.read(len(_HEADER))
            if not header:
                file.write(_HEADER)
            elif header != _HEADER:
                raise JitError(f"{path} is not the checkpoint of a harmony search; name a new file")
            for line in file:
                self._load(line)

    def _load(self, line: bytes) -> None:
        try:
            key, trials = json.loads(line)
            if key == self._key and all(trial.keys() == ScoredHarmony.__required_keys__ for trial in trials):
                self._batches[json.dumps([trial["harmony"] for trial in trials])] = trials
        except (ValueError, TypeError, AttributeError):
            pass  # An interruption tore this line: its batch is evaluated again.

    def recall(self, harmonies: list[Harmony]) -> list[ScoredHarmony] | None:
        return self._batches.get(json.dumps(harmonies))

    def keep(self, trials: list[ScoredHarmony]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            # The line break comes first, so that a torn line never swallows the next.
            file.write("\n" + json.dumps([self._key, trials]))
