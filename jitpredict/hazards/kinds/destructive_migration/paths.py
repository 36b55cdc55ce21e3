"""Where tools keep migrations, and how they name them."""

import re

_HINTS = ("migrat", "alembic", "versions/", ".sql")
_SOURCE = r"\.(?:sql|py|rb|php|[cm]?[jt]s|go|rs|cs|java|kt|scala|groovy|exs?|swift|dart|c|cpp)$"
_PLACE = r"migrat(?:ions?|e)(?![a-z])|alembic/|(?:^|/)versions/[0-9a-f]{12}_"
_SQL_PLACE = (
    r"(?:^|/)[vr][\d._]*__[^/]*$|[./_]up\.sql$"
    r"|(?:^|/)(?:db|database|sql|schemas?|upgrades?|updates|patches|drizzle|evolutions|changelog)"
    r"/(?:[^/]+/)?v?\d[^/]*$"
)
_OTHER = (
    r"(?:^|/)(?:tests?|__tests__|specs?|testdata|fixtures|node_modules|site-packages)/"
    r"|(?:^|/)(?:old|archived?)[_-]?migrations/|migrat\w+/(?:old|archived?)/"
    r"|(?:^|/)(?:test_[^/]*|__init__\.py|env\.py)$|[._](?:test|spec)\.(?:go|rb|[jt]s)$"
    r"|(?:\.designer|modelsnapshot)\.cs$"
)
_SNAPSHOT = r"(?:^|/)(?:(?:full|db)_)?(?:latest|current|schema|structure|snapshot|dump)[a-z_.-]*\.(?:sql|rb)$"
_DOWN = (
    r"[./_-](?:down|downgrade|rollback|undo)(?:_?\d+)?\.sql$|(?:^|/)u[\d._]+__[^/]*$"
    r"|/(?:down|downgrades?|rollbacks?|revert|undo)/"
)
_NUMBERED = (
    r"(?:^|/)(?:(?:v|m|version|migration)?_?\d|[0-9a-f]{12}_)[^/]*$"
    r"|versions/[^/]*$|/\d[^/]*/(?:up|migration)\."
)


def is_migration(path: str) -> bool:
    """Whether the path is that of a step forward in a database's schema, or of a file of such steps."""
    path = path.lower()
    if not any(hint in path for hint in _HINTS) or not re.search(_SOURCE, path):
        return False
    if re.search(_OTHER, path) or re.search(_DOWN, path):
        return False
    if re.search(_SNAPSHOT, path) and not is_one_step(path):
        return False
    return bool(re.search(_PLACE, path) or (path.endswith(".sql") and re.search(_SQL_PLACE, path)))


def is_one_step(path: str) -> bool:
    """Whether the file runs once and whole. Any other may be a list of steps that grows, or a helper."""
    return bool(re.search(_NUMBERED, path.lower()))


def folder_and_name(path: str) -> tuple[str, str]:
    """Where its series is kept, with a slash, and what a tool knows it by, as in `2024_users/up.sql`."""
    parts = path.split("/")
    name = "/".join(parts[-2:]) if len(parts) > 1 and parts[-2][:1].isdigit() else parts[-1]
    return path.removesuffix(name), name
