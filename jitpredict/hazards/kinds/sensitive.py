"""A path that the `sensitive` setting names is changed."""

from collections.abc import Iterator

from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.source.globs import GlobList


def find(proposal: Proposal) -> Iterator[Fact]:
    patterns = GlobList(proposal.settings.sensitive)
    for file in proposal.change.files:
        patch = file.patch
        if not patterns.covers(patch.path.split("/")):
            if not patterns.covers(patch.old_path.split("/")):
                continue
            what = f"is moved from {patch.old_path}"
        elif patch.blob and patch.old_blob:
            what = "changes"
        else:
            what = "is added" if patch.blob else "is deleted"
        line = file.edits[0].new + 1 if file.edits and patch.blob else 1
        edited = b"".join(edit.deleted + edit.added for edit in file.edits) or patch.blob.encode()
        message = f"{what}, and the setting `sensitive` names it"
        yield Fact(patch.path, line, message, what=f"{what} {edited!r}")


KIND = Kind("high", "changes a sensitive path", find)
