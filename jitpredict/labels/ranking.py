"""How likely each candidate is to be a fix's cause: a conditional logit, with "none" as one choice."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import exp, fsum, log, log1p
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.history.experience import DAY
from jitpredict.history.feature_names import NAMES
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.candidates import OwnedLines, names_in
from jitpredict.labels.labeller import recency
from jitpredict.messages.words import words_of
from jitpredict.source.words import name_parts, word_set

Features = dict[str, float]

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
"""Fitted by `benchmarks.szz_weights`; docs/accuracy.md says on which fixes."""

_COMMON = word_set("fix fixes fixed the for and bug with from when not add use introduced commit regression")
_HIGHEST_SCORE = 50
_SHORTEST_LINE = 6


class FileTrace(NamedTuple):
    """The names and lines that a commit changes. A fix tends to change the same ones as its cause."""

    brought: set[bytes]
    """Names that an edit adds and does not delete."""
    dropped: set[bytes]
    added: set[bytes]
    """Lines, without comments and whitespace, that are added and not deleted."""
    deleted: set[bytes]


Trace = dict[str, FileTrace]


class Candidate(NamedTuple):
    node: Node
    row: Row
    owned: OwnedLines
    trace: Trace | None
    """None if the commit is too large to be worth reading."""


def probabilities(weights: Mapping[str, float], options: Sequence[Features]) -> list[float]:
    """What they leave of 1 is the chance that none is right."""
    scores = (sum(weights[name] * value for name, value in option.items()) for option in options)
    odds = [exp(min(_HIGHEST_SCORE, score)) for score in scores]
    total = 1 + sum(odds)
    return [each / total for each in odds]


def read_trace(files: Iterable[FileChange]) -> Trace:
    return {file.path: _file_trace(file) for file in files}


def _file_trace(file: FileChange) -> FileTrace:
    names = [(names_in(edit.added), names_in(edit.deleted)) for edit in file.edits]
    added = {key for edit in file.edits for key in edit.new_keys if len(key) >= _SHORTEST_LINE}
    deleted = {key for edit in file.edits for key in edit.old_keys if len(key) >= _SHORTEST_LINE}
    return FileTrace(
        {name for new, old in names for name in new - old},
        {name for new, old in names for name in old - new},
        added - deleted,
        deleted - added,
    )


def _joined(files: Iterable[FileTrace]) -> FileTrace:
    whole = FileTrace(set(), set(), set(), set())
    for file in files:
        for total, part in zip(whole, file, strict=True):
            total |= part
    return whole


def size(row: Row) -> tuple[float, float]:
    """The lines that a commit adds and deletes."""
    values = array("d", row.features) or [0.0] * len(NAMES)
    return values[NAMES.index("la")], values[NAMES.index("ld")]


def describe(
    fix: Node, subject: str, files: Sequence[FileChange], candidates: Sequence[Candidate]
) -> list[Features]:
    """Each candidate's features. `files` are the fix's."""
    columns = zip(_places(candidates), _texts(subject, files, candidates), candidates, strict=True)
    return [place | text | _own_features(fix, each.node, each.row) for place, text, each in columns]


def _own_features(fix: Node, node: Node, row: Row) -> Features:
    """What a commit is like, and how long before the fix it came."""
    return {
        "candidate": 1,
        "root": not node.parents,
        "same_author": node.author == fix.author,
        "rewrote": log1p(size(row)[1]),
        "days": log1p(max(0, fix.time - node.time) / DAY),
        "commits": log(fix.generation - node.generation),
        "parent": node.number in fix.parents,
    }


def _places(candidates: Sequence[Candidate]) -> list[Features]:
    def newness(among: Callable[[OwnedLines], object]) -> dict[int, float]:
        nodes = sorted((c.node for c in candidates if among(c.owned)), key=recency, reverse=True)
        return {node.number: 1 / rank for rank, node in enumerate(nodes, 1)}

    of_deleted = newness(lambda owned: owned.deleted)
    of_close = newness(lambda owned: owned.deleted or owned.closeness >= 0.2)
    return [
        {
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


def _texts(subject: str, files: Sequence[FileChange], candidates: Sequence[Candidate]) -> list[Features]:
    trace = read_trace(files)
    fix = _joined(trace.values())
    changed = fix.brought | fix.dropped
    edits = [edit for file in files for edit in file.edits]
    in_sight = names_in(b"".join(edit.before + edit.deleted + edit.added + edit.after for edit in edits))
    parts = {part.encode() for part in name_parts(b" ".join(changed).decode(errors="replace"))}
    traces = [candidate.trace or {} for candidate in candidates]
    here = [_joined(other[path] for path in trace if path in other) for other in traces]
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
    return {word for word in words_of(own) if len(word) > 2 and not word.isdigit()} - _COMMON


def _rarity(matches: Sequence[set[bytes]]) -> list[float]:
    """A word that several candidates match is shared out among them."""
    counts = Counter(word for words in matches for word in words)
    return [log1p(fsum(1 / counts[word] for word in words)) for words in matches]
