"""The commits of a range: what each is like, and how it matches a symptom."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from math import log, log1p
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.saving import readable, settled
from jitpredict.git.diffs import PATCHES, commit_patches
from jitpredict.git.log import read_log
from jitpredict.git.patches import Patch, parse_patches
from jitpredict.git.process import GitError
from jitpredict.git.view import as_lines
from jitpredict.history.experience import DAY
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.ranking import Features
from jitpredict.messages.words import MAX_MESSAGE
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import code_lines, compared_risk
from jitpredict.source.conventions import CONFIG
from jitpredict.source.languages import is_source
from jitpredict.source.words import IMPORTING
from jitpredict.suspects import terms
from jitpredict.suspects.terms import searchable

_LONGEST_SIDE = 100_000
"""Of the lines that one file gains or loses, in bytes. The rest is not searched."""
_HEADING = re.compile(rb"\n@@ [^@]++@@ (?!(?:%b)\b)(.++)" % b"|".join(sorted(IMPORTING | {b"package"})))
"""Git heads a hunk with the last line above it that is not indented. Imports apart, that is a definition."""
_RISK_OF_RESOLUTION = 0.3
"""The model does not score merges, so one that changes code gets the usual risk of a few lines."""
_VERSION = re.compile(
    r"(?i)\b(?:(?:since|after|in|to|from|upgrad\w++|updat\w++|version|release)\s++){0,4}"
    r"(?<!\d\.)v?\d++(?:\.(?:\d++|x)){1,2}+(?!\.\d)(?:-?(?:a|b|rc|alpha|beta|dev)\.?\d*+)?\b"
)
"""With the words that lead up to it. It dates a failure, and would match the release's own commit."""
_WORDS_SHOWN = 3
_TIDYING = re.compile(
    r"(?i)\b(?:refactor|renam|clean|tidy|simplif|reorgani|restructur|moderni[sz]|lint|style|reformat"
    r"|whitespace|indent|cosmetic|typo|spelling|pep8|mov(?:e|ing))"
)
_TOLD = {
    "message": "its message has",
    "paths": "it changes a path with",
    "functions": "it changes a function with",
    "added": "it adds lines with",
    "deleted": "it deletes lines with",
}


class EditedFile(NamedTuple):
    """A `FileChange` without its two whole versions, which a long range has no room for."""

    path: str
    old_path: str
    created: bool
    edits: list[Edit]

    @property
    def lines(self) -> int:
        return sum(edit.old_count + edit.new_count for edit in self.edits)


class Candidate(NamedTuple):
    node: Node
    row: Row
    risk: float
    """0 for a commit without a change of its own: a plain merge, or the boundary of a shallow clone."""
    code_lines: float
    files: list[EditedFile]
    fields: dict[str, bytes]
    """Its parts, each made `searchable`."""


def read_candidates(
    history: History, model: Model, nodes: Sequence[Node], with_moves: bool = True
) -> list[Candidate]:
    """Finding the lines that only moved takes half of the time, and only a place needs them."""
    rows = [history.row(node.number) for node in nodes]
    plain = [node.hash for node, row in zip(nodes, rows, strict=True) if row.features]
    merged = _own_changes(history, [node.hash for node in nodes if len(node.parents) == 2])
    commits = read_log(history.view, [*plain, *merged], walk=False)
    messages = {commit.hash: commit.message or "" for commit in commits}
    found = []
    changes = history.reader.commits(plain, messages) if with_moves else _skimmed(history, plain)
    for done, (node, row) in enumerate(zip(nodes, rows, strict=True), 1):
        if row.features:
            change, values = next(changes), array("d", row.features)
            risk, code = compared_risk(model, values), code_lines(values)
        else:
            change = merged.get(node.hash) or Change([])
            sources = (file for file in change.files if is_source(file.path))
            code = sum(sum(file.patch.counts()) for file in sources)
            risk = _RISK_OF_RESOLUTION if code else 0.0
        files = [EditedFile(f.path, f.patch.old_path, not f.patch.old_blob, f.edits) for f in change.files]
        found.append(Candidate(node, row, risk, code, files, _fields(messages.get(node.hash, ""), change)))
        history.progress.step("Reading commits", done, len(nodes))
    return found


def _skimmed(history: History, commits: Sequence[str]) -> Iterator[Change]:
    """As plain text, whatever its encoding and line ends."""
    blobs, source = history.blobs, history.reader.source
    for patches in commit_patches(history.view, commits):
        texts = (readable(patch, blobs) if is_source(patch.path) else patch for patch in patches)
        yield _as_plain_text(history, (settled(patch, blobs, source) for patch in texts))


def _own_changes(history: History, merges: Sequence[str]) -> dict[str, Change]:
    """How merges differ from what git makes of their parents unaided. That old side exists nowhere."""
    if not merges:
        return {}
    mark = os.urandom(8).hex()
    # The filter drops the notes on conflicts that come with no patch.
    options = ["--remerge-diff", "--diff-filter=ADMRT", f"--format={mark}%H", *PATCHES]
    args = ["log", "--stdin", "--no-walk=unsorted", *options]
    changes = {}
    try:
        for output in history.view.stream(args, as_lines(merges), mark.encode()):
            name, _, rest = output.partition(b"\0\n")
            if patches := parse_patches(rest):
                changes[name.decode()] = _as_plain_text(history, patches)
    except GitError as error:
        history.progress.notice(f"what merges changed is not weighed, which needs git 2.36 ({error.reason})")
    return changes


def _as_plain_text(history: History, patches: Iterable[Patch]) -> Change:
    return Change([FileChange(patch, CONFIG, history.reader.source) for patch in patches])


def _fields(message: str, change: Change) -> dict[str, bytes]:
    headings = (heading for file in change.files for heading in _HEADING.findall(file.patch.hunks))
    added = (b"".join(edit.added for edit in file.edits) for file in change.files)
    deleted = (b"".join(edit.deleted for edit in file.edits) for file in change.files)
    fields = {
        "subject": message[:MAX_MESSAGE].partition("\n")[0].encode(),
        "message": message[:MAX_MESSAGE].encode(),
        "paths": " ".join(file.path for file in change.files).encode(errors="replace"),
        "functions": b" ".join(dict.fromkeys(headings)),
        "added": b"".join(lines[:_LONGEST_SIDE] for lines in added),
        "deleted": b"".join(lines[:_LONGEST_SIDE] for lines in deleted),
    }
    return {name: searchable(text) for name, text in fields.items()}


class Evidence(NamedTuple):
    features: Features
    reasons: list[str]


def own_evidence(candidates: Sequence[Candidate]) -> list[Evidence]:
    """The candidates are the newest first."""
    newest = max(candidate.node.committed for candidate in candidates)
    found = []
    for rank, (node, row, risk, lines, files, _) in enumerate(candidates, 1):
        features = {
            "candidate": 1,
            "range": log(len(candidates)),
            "commits": log(rank),
            "days": log1p((newest - node.committed) / DAY),
            "risk": log(max(risk, 0.005)),
            "no_code": not lines,
            "code_lines": log1p(lines),
            "lines": log1p(sum(file.lines for file in files)),
            "files": log1p(len(files)),
            "fix": row.fix,
            "tidies": bool(_TIDYING.search(row.subject)),
        }
        found.append(Evidence(features, []))
    return found


def symptom_evidence(candidates: Sequence[Candidate], symptom: str) -> list[Evidence]:
    symptom = _VERSION.sub(" ", symptom)
    words, phrases = terms.words(symptom), terms.phrases(symptom)
    found = [Evidence({}, []) for _ in candidates]
    told: list[set[str]] = [set() for _ in candidates]
    for field in candidates[0].fields:
        texts = [candidate.fields[field] for candidate in candidates]
        for (features, reasons), said, match in zip(found, told, terms.match(words, texts), strict=True):
            features[f"{field}_share"], features[f"{field}_strength"] = match.share, match.strength
            features[f"{field}_rarest"] = match.rarest
            if field in _TOLD and (new := [word for word in match.found if word not in said][:_WORDS_SHOWN]):
                reasons.append(f"{_TOLD[field]} {quoted(new)}")
                said.update(new)
        if field in ("message", "functions", "added"):
            for (features, _), match in zip(found, terms.match(phrases, texts), strict=True):
                features[f"{field}_phrases"] = match.share
    return found


def quoted(words: Sequence[str]) -> str:
    return ", ".join(f'"{word}"' for word in words[:_WORDS_SHOWN])
