"""The commits of a range, as text that clues can be looked for in."""

import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.git.diffs import commit_patches
from jitpredict.git.log import read_log
from jitpredict.git.patches import Patch
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.messages.words import MAX_MESSAGE
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import compared_risk
from jitpredict.suspects.terms import searchable

_LONGEST_PATCH = 100_000
"""Of one file, in bytes. The rest is not searched."""
_ADDED, _DELETED, _HEADINGS = (re.compile(line) for line in (rb"\n\+.*", rb"\n-.*", rb"\n@@[^@]*@@(.*)"))


class Candidate(NamedTuple):
    node: Node
    row: Row
    risk: float
    """0 for a commit without a change of its own: a merge, or the boundary of a shallow clone."""
    patches: list[Patch]
    fields: dict[str, bytes]
    """Its parts, each made `searchable`."""


def read_candidates(history: History, model: Model, nodes: Sequence[Node]) -> list[Candidate]:
    rows = [history.row(node.number) for node in nodes]
    plain = [node.hash for node, row in zip(nodes, rows, strict=True) if row.features]
    messages = {commit.hash: commit.message or "" for commit in read_log(history.view, plain, walk=False)}
    found = []
    changes = commit_patches(history.view, plain)
    for done, (node, row) in enumerate(zip(nodes, rows, strict=True), 1):
        patches = next(changes) if row.features else []
        risk = compared_risk(model, array("d", row.features)) if row.features else 0.0
        found.append(Candidate(node, row, risk, patches, _fields(messages.get(node.hash, ""), patches)))
        history.progress.step("Reading commits", done, len(nodes))
    return found


def _fields(message: str, patches: Sequence[Patch]) -> dict[str, bytes]:
    hunks = b"".join(patch.hunks[:_LONGEST_PATCH] for patch in patches)
    fields = {
        "subject": message[:MAX_MESSAGE].partition("\n")[0].encode(),
        "message": message[:MAX_MESSAGE].encode(),
        "paths": " ".join(patch.path for patch in patches).encode(errors="replace"),
        "functions": b"".join(_HEADINGS.findall(hunks)),
        "added": b"".join(_ADDED.findall(hunks)),
        "deleted": b"".join(_DELETED.findall(hunks)),
    }
    return {name: searchable(text) for name, text in fields.items()}
