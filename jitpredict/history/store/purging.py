"""Forgetting commits that git has deleted, such as one that held a secret."""

import os
import sqlite3
from contextlib import closing

from jitpredict.git.view import View
from jitpredict.history.store.database import remove_store

RESULTS = "results.sqlite"
"""A cache whose keys begin with a commit's hash and a space."""


def holds_purged(path: str, view: View, query: str = "SELECT hash FROM commits") -> bool:
    """Whether a store of any row format has a commit that the repository lacks, or cannot show otherwise."""
    try:
        with closing(sqlite3.connect(path, timeout=10)) as sql:
            hashes = {str(name) for (name,) in sql.execute(query)}
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return True
    return len(view.sizes(hashes)) < len(hashes)


def forget_purged_results(state_dir: str, view: View) -> None:
    path, query = os.path.join(state_dir, RESULTS), "SELECT substr(key, 1, instr(key, ' ') - 1) FROM cache"
    if os.path.exists(path) and holds_purged(path, view, query):
        remove_store(path)
