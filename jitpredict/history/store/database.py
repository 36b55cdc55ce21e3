"""The SQLite file: commits, file revisions, authors and saved results. The first two are only added to."""

import marshal
import os
import sqlite3
import zlib
from bisect import insort
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from jitpredict.history.experience import Experience
from jitpredict.history.graph import Ancestry, intervals
from jitpredict.history.store.records import Node, Row

_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS commits (number INTEGER PRIMARY KEY, hash TEXT UNIQUE, node BLOB, row BLOB);
CREATE TABLE IF NOT EXISTS revisions (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS versions (key INTEGER, generation INTEGER, number INTEGER, revision INTEGER,
    seal INTEGER, PRIMARY KEY (key, generation, number, revision)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS authors (id INTEGER PRIMARY KEY, name TEXT UNIQUE, data BLOB);
CREATE TABLE IF NOT EXISTS missing (blob TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS marks (mark INTEGER, number INTEGER, PRIMARY KEY (mark, number)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS risks (key TEXT PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS readings (hash TEXT PRIMARY KEY, data BLOB);
PRAGMA user_version = 1;
"""
_SEAL = "({} % 65521 + 3 * {} + 5 * {} + 7 * {}) % 65521"
"""The checksum of a row of `versions`."""
_DEFLATED = b"\0"
"""Nothing that marshal writes begins with this."""
_WORTH_DEFLATING, _WINDOW = 200, -12
_RISKS_KEPT, _ROWS_KEPT = 4, 20_000

Version = tuple[int, int, int]
"""The generation and number of a commit that gave a path some content, and the revision that it made."""


class DamagedError(sqlite3.DatabaseError):
    """The file is valid SQLite, but a value is not what was written."""


def pack(value: Any, deflate: bool = False) -> bytes:
    data = marshal.dumps(value)
    if deflate and len(data) > _WORTH_DEFLATING:
        # Most values are short, and setting up zlib's usual tables would take longer than they do.
        deflater = zlib.compressobj(level=4, wbits=_WINDOW, memLevel=5)
        data = _DEFLATED + deflater.compress(data) + deflater.flush()
    return zlib.crc32(data).to_bytes(4) + data


def unpack(blob: object) -> Any:
    if not isinstance(blob, bytes) or zlib.crc32(data := memoryview(blob)[4:]) != int.from_bytes(blob[:4]):
        raise DamagedError("a checksum does not match")
    return marshal.loads(zlib.decompress(data[1:], _WINDOW) if data[:1] == _DEFLATED else data)


def remove_store(path: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.unlink(path + suffix)


class Database:
    """One snapshot of the file, plus what was added since. Additions stay in memory until `save`."""

    def __init__(self, path: str) -> None:
        self._sql = sqlite3.connect(path, isolation_level=None, timeout=10)
        try:
            self._sql.execute("PRAGMA synchronous = OFF")  # A cache: damage is found and the file rebuilt.
            if not self._one("PRAGMA user_version"):
                self._sql.executescript(_SCHEMA)
            self.refresh()
        except BaseException as error:
            self.close()
            if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the damaged schema.
                raise DamagedError("the schema is damaged") from None
            raise

    def refresh(self) -> None:
        """See what other processes have saved, and drop what this one has not."""
        self._sql.rollback()
        self._sql.execute("BEGIN")
        self.count, self._revision_count, self._author_count = (
            self._one(f"SELECT coalesce(max(rowid) + 1, 0) FROM {table}")
            for table in ("commits", "revisions", "authors")
        )
        self._started_empty = not self.count
        self._nodes: dict[int, Node] = {}
        self._rows: dict[int, Row] = {}
        self._numbers: dict[str, int] = {}
        self._versions: dict[int, list[Version]] = {}
        self._authors: dict[str, Experience] = {}
        self._forget_additions()

    def _forget_additions(self) -> None:
        self._new_rows: dict[int, bytes] = {}
        self._new_revisions: dict[int, bytes] = {}
        self._new_versions: list[tuple[int, int, int, int]] = []
        self._new_marks: list[tuple[int, int]] = []
        self._changed_authors: set[str] = set()
        self.new_missing: set[str] = set()

    def save(self) -> None:
        """Write the additions in one transaction. The caller holds the store's lock."""
        write, nodes, authors = self._sql.executemany, self._nodes, self._authors
        commits = (
            (n, nodes[n].hash, pack(tuple(nodes[n]), deflate=True), row) for n, row in self._new_rows.items()
        )
        write("INSERT INTO commits VALUES (?, ?, ?, ?)", commits)
        write("INSERT INTO revisions VALUES (?, ?)", self._new_revisions.items())
        seal = _SEAL.format("?1", "?2", "?3", "?4")
        write(f"INSERT INTO versions VALUES (?1, ?2, ?3, ?4, {seal})", sorted(self._new_versions))
        changed = (
            (authors[name].identity, name, pack(authors[name].pack())) for name in self._changed_authors
        )
        write("INSERT OR REPLACE INTO authors VALUES (?, ?, ?)", changed)
        write("INSERT OR IGNORE INTO missing VALUES (?)", ((blob,) for blob in self.new_missing))
        write("INSERT INTO marks VALUES (?, ?)", self._new_marks)
        self._sql.commit()
        self._sql.execute("BEGIN")
        self._forget_additions()

    def close(self) -> None:
        self._sql.close()

    def _one(self, query: str, *values: object) -> Any:
        found = self._sql.execute(query, values).fetchone()
        return found[0] if found else None

    def verify(self) -> None:
        """Read the whole file, and raise if any of it is damaged."""
        if self._one("PRAGMA integrity_check(1)") != "ok":
            raise DamagedError("the integrity check failed")
        seal = _SEAL.format("key", "generation", "number", "revision")
        sealed = self._one(f"SELECT count(*) FROM versions WHERE seal = {seal}")
        if sealed != self._one("SELECT coalesce(max(id) + 1, 0) FROM revisions"):
            raise DamagedError("a checksum does not match")
        if self._one("SELECT max(id) + 1 - count(*) FROM authors"):
            raise DamagedError("an author is missing")

    def missing_blobs(self) -> list[str]:
        return [blob for (blob,) in self._sql.execute("SELECT blob FROM missing")]

    def number(self, commit: str) -> int | None:
        if commit in self._numbers or self._started_empty:
            return self._numbers.get(commit)
        return self._one("SELECT number FROM commits WHERE hash = ?", commit)

    def numbers_by_prefix(self, prefix: str) -> list[int]:
        """Among the saved commits."""
        query = "SELECT number FROM commits WHERE hash >= ?1 AND hash < ?1 || 'g'"
        return [number for (number,) in self._sql.execute(query, (prefix,))]

    def node(self, number: int) -> Node:
        if number not in self._nodes:
            self._nodes[number] = Node(
                *unpack(self._one("SELECT node FROM commits WHERE number = ?", number))
            )
        return self._nodes[number]

    def row(self, number: int) -> Row:
        if number not in self._rows:
            if len(self._rows) > _ROWS_KEPT:
                self._rows = {}
            blob = self._new_rows.get(number) or self._one("SELECT row FROM commits WHERE number = ?", number)
            self._rows[number] = Row(*unpack(blob))
        return self._rows[number]

    def load(self, commits: Ancestry) -> dict[int, Row]:
        """The rows of many commits. Their nodes are read on the way, which is quicker than one by one."""
        rows, nodes = {}, self._nodes
        query = "SELECT number, node, row FROM commits WHERE number >= ? AND number < ?"
        for bounds in intervals(commits):
            for number, node, row in self._sql.execute(query, bounds):
                if number not in nodes:
                    nodes[number] = Node._make(unpack(node))
                rows[number] = Row(*unpack(row))
            rows.update((number, self.row(number)) for number in range(*bounds) if number not in rows)
        return rows

    def add_commit(self, node: Node, row: Row) -> None:
        self._nodes[node.number], self._numbers[node.hash] = node, node.number
        self._new_rows[node.number] = pack(tuple(row), deflate=True)
        self.count += 1

    def marked(self, marks: Collection[int]) -> list[tuple[int, int]]:
        """Each of these marks that a commit has, with that commit's number."""
        query = f"SELECT mark, number FROM marks WHERE mark IN ({','.join(map(str, marks))})"
        return [*self._sql.execute(query), *(each for each in self._new_marks if each[0] in marks)]

    def add_marks(self, node: Node, marks: Iterable[int]) -> None:
        self._new_marks += ((mark, node.number) for mark in marks)

    def risks(self, key: str) -> Any:
        blob = self._one("SELECT data FROM risks WHERE key = ?", key)
        return None if blob is None else unpack(blob)

    def save_risks(self, key: str, risks: object) -> None:
        """Written at once, in place of the oldest. The caller holds the store's lock."""
        self._sql.execute("INSERT OR REPLACE INTO risks VALUES (?, ?)", (key, pack(risks)))
        self._sql.execute("DELETE FROM risks WHERE rowid <= last_insert_rowid() - ?", (_RISKS_KEPT,))
        self._commit()

    def reading(self, commit: str) -> Any:
        blob = self._one("SELECT data FROM readings WHERE hash = ?", commit)
        return None if blob is None else unpack(blob)

    def save_readings(self, readings: Mapping[str, object]) -> None:
        """Written at once. The caller holds the store's lock."""
        rows = ((commit, pack(reading)) for commit, reading in readings.items())
        self._sql.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?)", rows)
        self._commit()

    def _commit(self) -> None:
        self._sql.commit()
        self._sql.execute("BEGIN")
        self.risks("")  # A snapshot starts with its first read, which must come before another writer.

    def revision(self, identity: int) -> Any:
        blob = self._new_revisions.get(identity) or self._one(
            "SELECT data FROM revisions WHERE id = ?", identity
        )
        return unpack(blob)

    def add_revision(self, key: int, node: Node, data: object) -> int:
        identity = self._revision_count
        self._revision_count += 1
        self._new_revisions[identity] = pack(data, deflate=True)
        version = (node.generation, node.number, identity)
        insort(self.versions(key), version)
        self._new_versions.append((key, *version))
        return identity

    def versions(self, key: int) -> list[Version]:
        """Lowest generation first."""
        if key not in self._versions:
            query = "SELECT generation, number, revision FROM versions WHERE key = ? ORDER BY 1, 2"
            self._versions[key] = [] if self._started_empty else self._sql.execute(query, (key,)).fetchall()
        return self._versions[key]

    def experience(self, author: str) -> Experience:
        if author not in self._authors:
            found = self._sql.execute("SELECT id, data FROM authors WHERE name = ?", (author,)).fetchone()
            if found is None:
                self._changed_authors.add(author)
                self._author_count += 1
            self._authors[author] = (
                Experience(found[0], unpack(found[1])) if found else Experience(self._author_count - 1)
            )
        return self._authors[author]

    def add_experience(self, node: Node, subsystems: set[str]) -> None:
        self.experience(node.author).add(node.number, node.time, subsystems)
        self._changed_authors.add(node.author)
