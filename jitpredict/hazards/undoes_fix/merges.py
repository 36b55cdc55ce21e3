"""The fixes that a merge's resolution drops."""

from collections.abc import Sequence

from jitpredict.git.diffs import commit_patches, staged_patches
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.undoes_fix.fixes import fixes_at_stake
from jitpredict.hazards.undoes_fix.undoing import undone
from jitpredict.history.graph import contains
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.settings import Settings


def find_in_merge(
    history: History, settings: Settings, parents: Sequence[Node], commit: str, message: str = ""
) -> list[Fact]:
    """`commit` is empty for a staged resolution.

    A fix counts if it is undone as seen from every parent that descends from it. Otherwise one of them had
    undone it already, and the merge only carries that.
    """
    facts: dict[str, list[Fact]] = {}
    for parent in parents:
        if commit:  # Git compares a commit with the parent that is named after it.
            (patches,) = commit_patches(history.view, [f"{commit} {parent.hash}"])
        else:
            patches = staged_patches(history.project.repository, parent.hash)
        files = history.read(patches)
        # A merge's subject names a branch, which declares nothing about the resolution.
        body = "\n" + message.partition("\n")[2]
        change = Proposal(files, body, history.blobs, settings, history, parent)
        for fact in undone(change, fixes_at_stake(change), is_resolution=True):
            facts.setdefault(fact.commit or "", []).append(fact)
    return [
        seen[0]
        for fix, seen in facts.items()
        if len(seen) == sum(contains(parent.ancestry, history.node(fix).number) for parent in parents)
    ]
