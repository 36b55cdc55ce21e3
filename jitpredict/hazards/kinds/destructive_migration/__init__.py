"""A migration drops or empties a table or column, or one that others may have run is edited."""

from collections.abc import Iterable

from jitpredict.git.patches import Patch
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.hazards.kinds.destructive_migration.paths import folder_and_name, is_migration

__all__ = ["KIND", "find", "is_migration"]

_MAX_BYTES = 1 << 20
_NOT_READ = Fact(
    "",
    1,
    "is over 1 MiB or not in this clone, so it was not read",
    is_exact=False,
    deed="has an unread migration",
)


def find(proposal: Proposal) -> Iterable[Fact]:
    """A project may write a migration once for each database that it supports. That is told once."""
    files = [file for file in proposal.change.files if file.patch.blob and is_migration(file.path)]
    if not files:
        return ()
    from jitpredict.hazards.kinds.destructive_migration.edits import edited  # Few commits need these.
    from jitpredict.hazards.kinds.destructive_migration.losses import lost

    read = [file for file in files if _is_readable(proposal, file.patch)]
    unread = [_NOT_READ._replace(path=file.path) for file in files if not _is_readable(proposal, file.patch)]
    told: dict[tuple[str, str], Fact] = {}
    for fact in (*lost(proposal, read), *edited(proposal, read), *unread):
        told.setdefault((folder_and_name(fact.path)[1], fact.message), fact)
    return told.values()


def _is_readable(proposal: Proposal, patch: Patch) -> bool:
    sizes = (proposal.history.blobs.size(blob) for blob in (patch.old_blob, patch.blob) if blob)
    return all(size is not None and size <= _MAX_BYTES for size in sizes)


KIND = Kind("high", "has a dangerous migration", find)
