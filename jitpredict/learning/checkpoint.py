"""A search's finished batches, kept in a file so that it can resume."""

import json
import os
from pathlib import Path

from jitpredict.errors import JitError
from jitpredict.learning.race import ScoredHarmony
from jitpredict.learning.space import Harmony

_HEADER = b'"jitpredict harmony search 1"\n'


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
