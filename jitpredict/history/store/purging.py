"""Forgetting commits that git has deleted, such as one that held a secret."""

import sqlite3
from contextlib import closing

from jitpredict.git.view import View


def holds_purged(path: str, view: View) -> bool:
    """Whether a store of any row format has a commit that the repository lacks, or cannot show otherwise."""
    try:
        with closing(sqlite3.connect(path, timeout=10)) as sql:
            hashes = {str(name) for (name,) in sql.execute("SELECT hash FROM commits")}
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return True
    return len(view.sizes(hashes)) < len(hashes)
