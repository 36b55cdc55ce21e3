"""A path that the `sensitive` setting names is changed."""

from collections.abc import Iterator

from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.source.globs import GlobList


def find(change: Proposal) -> Iterator[Fact]:
    patterns = GlobList(change.settings.sensitive)
    for patch, _, edits in (
        (f.patch, f.kind, f.edits) for f in (change.files if change.settings.sensitive else ())
    ):
        if patterns.covers(patch.path.split("/")):
            what = "is deleted" if not patch.blob else "changes" if patch.old_blob else "is added"
        elif patterns.covers(patch.old_path.split("/")):
            what = f"is moved from {patch.old_path}"
        else:
            continue
        line = edits[0].new + 1 if edits and patch.blob else 1
        yield Fact(patch.path, line, f"{what}, and the setting `sensitive` names it")
