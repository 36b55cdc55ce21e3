"""How likely each candidate is to be a fix's cause: a conditional logit, with "none" as one choice."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import fsum, log, log1p
from typing import NamedTuple

from jitpredict.git.patches import Patch
from jitpredict.history.experience import DAY
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.candidates import OwnedLines
from jitpredict.labels.changed_names import WORD, Trace, joined, read_trace
from jitpredict.labels.labeller import recency
from jitpredict.labels.past_commits import size

WEIGHTS = {
    "candidate": -1.77,
    "deleted_any": 1.11,
    "deleted_lines": 0.32,
    "moved_only": 1.12,
    "beside_deletion": 0.23,
    "above_insertion": 0.35,
    "nearby_names": 0.63,
    "newest_deleted": 0.28,
    "newest_close": 1.3,
    "newest_in_file": 0.51,
    "file_share": -2.29,
    "files": 1.17,
    "days": -0.25,
    "commits": -0.35,
    "parent": -1.75,
    "root": -3.12,
    "same_author": 0.04,
    "rewrote": 0.1,
    "same_subject": 0.71,
    "subject_names_code": 0.93,
    "names_in_sight": 0.61,
    "names_changed": 0.69,
    "names_elsewhere": -0.46,
    "restored": 0.68,
    "unread": 0.59,
}
"""Fitted by `benchmarks.szz_weights`; docs/szz.md says on which fixes."""

_COMMON = "fix fixes fixed the for and bug with from when not add use introduced commit regression"


class Candidate(NamedTuple):
    node: Node
    row: Row
    owned: OwnedLines
    trace: Trace | None
    """None if the commit is too large to be worth reading."""


def describe(
    fix: Node, subject: str, patches: Sequence[Patch], candidates: Sequence[Candidate]
) -> list[dict[str, float]]:
    """Each candidate's features. `patches` are the fix's."""
    dated = _dated(candidates)
    places = _places(candidates, dated)
    texts = _texts(subject, patches, candidates)
    return [
        place | text | own_features(fix, node, row) | _age(fix, dated[node.number])
        for place, text, (node, row, _, _) in zip(places, texts, candidates, strict=True)
    ]


def own_features(fix: Node, node: Node, row: Row) -> dict[str, float]:
    """What a commit is like, and how long before the fix it came."""
    return _age(fix, node) | {
        "candidate": 1,
        "same_author": node.author == fix.author,
        "rewrote": log1p(size(row)[1]),
    }


def _age(fix: Node, node: Node) -> dict[str, float]:
    return {
        "days": log1p(max(0, fix.time - node.time) / DAY),
        "commits": log(fix.generation - node.generation),
        "parent": node.number in fix.parents,
    }


def _dated(candidates: Sequence[Candidate]) -> dict[int, Node]:
    """The commit whose age counts for each. One that inherits a line takes the refactoring's place."""
    nodes = {c.node.number: c.node for c in candidates}
    return {
        node.number: max((node, *(nodes[n] for n in owned.inherits if n in nodes)), key=recency)
        for node, _, owned, _ in candidates
    }


def _places(candidates: Sequence[Candidate], dated: dict[int, Node]) -> list[dict[str, float]]:
    def newness(among: Callable[[OwnedLines], object]) -> dict[int, float]:
        nodes = [c.node for c in candidates if among(c.owned)]
        nodes.sort(key=lambda node: (recency(dated[node.number]), -node.generation), reverse=True)
        return {node.number: 1 / rank for rank, node in enumerate(nodes, 1)}

    of_deleted = newness(lambda owned: owned.deleted)
    of_close = newness(lambda owned: owned.deleted or owned.closeness >= 0.2)
    return [
        {
            # Developers seldom name a first commit, but a token traced to it speaks for itself.
            "root": not node.parents and not owned.changed_tokens,
            "deleted_any": bool(owned.deleted),
            "deleted_lines": log1p(len(owned.deleted)),
            "moved_only": bool(owned.moved and not owned.deleted),
            "beside_deletion": owned.beside_deletion,
            "above_insertion": owned.above_insertion,
            "nearby_names": owned.shared_names,
            "newest_deleted": of_deleted.get(node.number, 0),
            "newest_close": of_close.get(node.number, 0),
            "newest_in_file": owned.file_recency,
            "file_share": owned.file_share,
            "files": owned.files,
        }
        for node, _, owned, _ in candidates
    ]


def _texts(subject: str, patches: Sequence[Patch], candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    trace = read_trace(patches)
    fix = joined(trace.values())
    changed = fix.brought | fix.dropped
    in_sight = {name for patch in patches for name in WORD.findall(re.sub(rb"\n@@.*", b"", patch.hunks))}
    parts = {part.lower() for name in changed for part in re.findall(rb"[A-Z]?[a-z]{3,}|[A-Z]{3,}", name)}
    traces = [candidate.trace or {} for candidate in candidates]
    here = [joined(other[path] for path in trace if path in other) for other in traces]
    brought = [{name for file in other.values() for name in file.brought & changed} for other in traces]
    dropped = [{name for file in other.values() for name in file.dropped & changed} for other in traces]
    subjects = [_subject_words(candidate.row.subject) for candidate in candidates]
    words = _subject_words(subject)
    columns: dict[str, Sequence[float]] = {
        "same_subject": [log1p(len(words & other)) for other in subjects],
        "subject_names_code": _rarity([parts & other for other in subjects]),
        "names_in_sight": _rarity([in_sight & (file.brought | file.dropped) for file in here]),
        "names_changed": _rarity([new | old for new, old in zip(brought, dropped, strict=True)]),
        "names_elsewhere": [
            log1p(len((new & fix.brought) - file.brought)) for new, file in zip(brought, here, strict=True)
        ],
        "restored": [not fix.added.isdisjoint(file.deleted) for file in here],
        "unread": [candidate.trace is None for candidate in candidates],
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _subject_words(subject: str) -> set[bytes]:
    """Up to the first hash or quotation, which would name the cause."""
    own = re.split(r'[0-9a-f]{7}|"', subject.lower(), maxsplit=1)[0]
    return set(map(str.encode, set(re.findall(r"[a-z][a-z0-9]{2,}", own)).difference(_COMMON.split())))


def _rarity(matches: Sequence[set[bytes]]) -> list[float]:
    """A word that several candidates match is shared out among them."""
    counts = Counter(word for words in matches for word in words)
    return [log1p(fsum(1 / counts[word] for word in words)) for words in matches]
