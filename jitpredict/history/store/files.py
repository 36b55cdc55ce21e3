"""The store's files: their names, the lock for the one writer, and deleting those that are old or purged."""

import marshal
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from jitpredict.fingerprint import code_fingerprint
from jitpredict.git.view import View
from jitpredict.history.store.database import remove_store
from jitpredict.project import Project


@contextmanager
def writer_lock(path: str, waiting: Callable[[], None] | None) -> Iterator[bool]:
    """Yields whether the lock is held. If it is taken, calls `waiting` and waits, or without one gives up.

    SQLite's own file lock serves: it is portable, and dies with its process.
    """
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


def holds_purged(path: str, view: View) -> bool:
    """Whether a store of any row format has a commit that the repository lacks, or cannot show otherwise."""
    try:
        with closing(sqlite3.connect(path, timeout=10)) as sql:
            hashes = {str(name) for (name,) in sql.execute("SELECT hash FROM commits")}
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return True
    return len(view.sizes(hashes)) < len(hashes)


def store_path(project: Project) -> str:
    state_dir = project.repository.state_dir
    name = f"store-{code_fingerprint(state_dir)}.{marshal.version}-{project.mining_rules.key()}.sqlite"
    return os.path.join(state_dir, name)


def stores(state_dir: str) -> list[str]:
    """The store files there, the last written first. Each set of settings has its own."""
    found = [e for e in os.scandir(state_dir) if e.name.startswith("store-") and e.name.endswith(".sqlite")]
    return [entry.path for entry in sorted(found, key=lambda entry: -entry.stat().st_mtime)]


def drop_store(path: str, waiting: Callable[[], None] | None) -> None:
    with writer_lock(path + ".lock", waiting) as idle:
        if not idle:
            return
        remove_store(path)
    with suppress(OSError):  # Only now, since Windows cannot delete an open file.
        os.unlink(path + ".lock")


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether rebuilding the store would help. A damaged header can even make the file read-only."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY)
