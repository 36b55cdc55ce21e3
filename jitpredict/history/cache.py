"""Plain values by key, in a SQLite file of their own. Whatever goes wrong with it, the answer is a miss."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from jitpredict.history.store.database import pack, remove_store, unpack
from jitpredict.history.store.files import is_damage


class Cache:
    def __init__(self, path: str, makers: object) -> None:
        """A value that was written with other `makers` is a miss."""
        self._path, self._makers = path, makers

    def read(self, keys: Iterable[str]) -> dict[str, Any]:
        found = {}
        with suppress(sqlite3.Error), self._opened() as sql:
            for key in keys:
                for (blob,) in sql.execute("SELECT CAST(value AS BLOB) FROM cache WHERE key = ?", (key,)):
                    # With its key inside the checksum, a damaged index cannot pass off another's value.
                    makers, own_key, value = unpack(blob)
                    if (makers, own_key) == (self._makers, key):
                        found[key] = value
        return found

    def write(self, values: Mapping[str, Any]) -> None:
        rows = [(key, pack((self._makers, key, value))) for key, value in values.items()]
        for _ in range(2):  # If the first try finds damage, the second has a new file.
            with suppress(sqlite3.Error), self._opened() as sql:
                sql.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", rows)
                sql.commit()
                return

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=2)) as sql:
                sql.execute("PRAGMA synchronous = OFF")
                sql.execute("CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, value) WITHOUT ROWID")
                yield sql
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # A message may quote a damaged schema.
            if isinstance(error, UnicodeDecodeError) or is_damage(error):
                with suppress(OSError):
                    remove_store(self._path)
            raise sqlite3.DatabaseError from error
