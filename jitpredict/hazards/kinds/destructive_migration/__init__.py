"""A migration drops or empties a table or column, or one that has landed is edited."""

from collections.abc import Iterable

from jitpredict.hazards.hazard import Fact, Kind, Proposal

_HINTS = ("migrat", "alembic", "versions/", ".sql")


def is_migration(path: str) -> bool:
    """Whether the path is that of a step forward in a database's schema, or of a file of such steps."""
    if not any(map(path.lower().__contains__, _HINTS)):
        return False
    from jitpredict.hazards.kinds.destructive_migration.paths import holds_steps

    return holds_steps(path)


def find(change: Proposal) -> Iterable[Fact]:
    files = [file for file in change.change.files if file.patch.blob and is_migration(file.patch.path)]
    if not files:
        return ()
    from jitpredict.hazards.kinds.destructive_migration.facts import facts

    return facts(change, files)


KIND = Kind("high", "has a dangerous migration", find)
