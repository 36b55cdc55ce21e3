"""Where tools keep migrations, and how they name them."""

import re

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


def holds_steps(path: str) -> bool:
    path = path.lower()
    if not re.search(_SOURCE, path) or re.search(_OTHER, path) or re.search(_DOWN, path):
        return False
    if re.search(_SNAPSHOT, path) and not is_one_step(path):
        return False
    return bool(re.search(_PLACE, path) or (path.endswith(".sql") and re.search(_SQL_PLACE, path)))


def is_one_step(path: str) -> bool:
    """Whether the file runs once and whole. Any other may be a list of steps that grows, or a helper."""
    return bool(re.search(_NUMBERED, path.lower()))


def is_repeatable(path: str) -> bool:
    """Flyway runs such a file again whenever it changes."""
    return path.rpartition("/")[2].startswith("R__")


def is_first(path: str) -> bool:
    return bool(
        re.search(r"(?:^|/)v?0*[01][_.-]+[a-z][^/]*$|[_-](?:init|initial|baseline)[_./]", path.lower())
    )


def identity(path: str) -> tuple[str, ...]:
    """What a tool knows the migration by. It survives a move to another folder."""
    *folders, name = path.split("/")
    return (name, *(folder for folder in folders[-1:] if folder[:1].isdigit()))
