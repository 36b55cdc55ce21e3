"""One writer at a time. SQLite's own file lock serves: it is portable, and dies with its process."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager


@contextmanager
def writer_lock(path: str, waiting: Callable[[], None] | None) -> Iterator[bool]:
    """Yields whether the lock is held. If it is taken, calls `waiting` and waits, or without one gives up."""
    with open(path, "ab") as file:
        if file.tell():  # The file must stay empty: anything in it is damage.
            os.truncate(path, 0)
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        held = _acquire(connection)
        if not held and waiting:
            waiting()
            connection.execute("PRAGMA busy_timeout = 200")
            while not (held := _acquire(connection)):
                pass
        yield held


def _acquire(connection: sqlite3.Connection) -> bool:
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
