"""What each commit of a range did at and around a place in the code."""

from collections import Counter
from collections.abc import Sequence
from math import log1p
from posixpath import dirname
from typing import NamedTuple

from jitpredict.change.edits import Edit, parse_edits
from jitpredict.history.history import History
from jitpredict.history.ownership import SHIFT
from jitpredict.history.store.records import Node
from jitpredict.labels.changed_names import WORD
from jitpredict.labels.logit import Features
from jitpredict.labels.past_commits import PastCommits
from jitpredict.labels.token_origins import Thread, follow, line_tokens, weight
from jitpredict.source.source import Source
from jitpredict.suspects import terms
from jitpredict.suspects.commits import Candidate
from jitpredict.suspects.evidence import Evidence, quoted

_NEAR, _NAMES_WITHIN, _FAR = 10, 3, 1_000_000
_OF_FILE = (
    "file_changes",
    "in_file",
    "newest_in_file",
    "rare_in_file",
    "lines_in_file",
    "created_file",
    "in_folder",
)


class Place(NamedTuple):
    path: str
    blob: str
    line: int | None
    """From 1."""
    note: str = ""
    """What it is to the user, such as "the top frame"."""


class _Touch(NamedTuple):
    """One commit's change to the place's file."""

    rank: int
    """Among those changes, the newest being 1."""
    lines: int
    distance: int
    """From its nearest edit to the line, as the file was then."""
    created: bool


class _Site:
    """The place's file at the end of the range. Lines count from 0."""

    def __init__(self, history: History, end: Node, place: Place) -> None:
        source = Source.of_text(place.path, history.blobs.read(place.blob) or b"")
        self.text = source.lines
        self.owners = history.miner.revision(place.path, place.blob, end.ancestry).lineage.owners or ()
        self.line = place.line - 1 if place.line and place.line <= len(self.owners) else None
        around = [] if self.line is None else [f for f in source.functions if self.line in f.lines]
        self.function = around[-1].name if around else ""
        body = around[-1].lines if around else range(0)
        self.in_function = Counter(owner >> SHIFT for owner in self.owners[body.start : body.stop])
        self.distances: dict[int, int] = {}
        self.names: list[bytes] = []
        if self.line is not None:
            for at, (owner, line) in enumerate(zip(self.owners, self.text, strict=False)):
                if line.strip() or at == self.line:
                    number = owner >> SHIFT
                    self.distances[number] = min(abs(at - self.line), self.distances.get(number, _FAR))
            nearby = self.text[max(0, self.line - _NAMES_WITHIN) : self.line + _NAMES_WITHIN + 1]
            self.names = WORD.findall(b" ".join([*self.text[self.line : self.line + 1], *nearby]))


def place_evidence(
    history: History, past: PastCommits, end: Node, candidates: Sequence[Candidate], place: Place
) -> list[Evidence]:
    """The candidates are the newest first."""
    site = _Site(history, end, place)
    touches = _touches(candidates, place.path, site.line)
    numbers = [candidate.node.number for candidate in candidates]
    owner = None if site.line is None else site.owners[site.line] >> SHIFT
    wrote = _token_shares(history, past, place.path, site) if owner in numbers else {}
    in_function = [number for number in numbers if site.in_function[number]]
    near = {number for number in numbers if site.distances.get(number, _FAR) <= _NEAR}
    changed = [candidate.fields["added"] + candidate.fields["deleted"] for candidate in candidates]
    names = terms.match(terms.names(site.names), changed)
    called = terms.match(terms.names([site.function.encode()] if site.function else []), changed)
    shared = {  # The same for every candidate, so they only tell whether the cause is in the range.
        "old_line": owner is not None and owner not in numbers,
        "old_surroundings": not near and not in_function,
        "file_changes": log1p(len(touches)),
    }
    found = []
    for number, candidate, name, call in zip(numbers, candidates, names, called, strict=True):
        touch = touches.get(number)
        features = shared | {
            "owns_line": number == owner,
            "wrote_tokens": wrote.get(number, 0),
            "owns_near": _closeness(site.distances.get(number, _FAR)),
            "edited_line": bool(touch and not touch.distance),
            "edited_near": _closeness(touch.distance) if touch else 0,
            "in_function": number in in_function,
            "function_share": site.in_function[number] / max(1, site.in_function.total()),
            "newest_in_function": 1 / (in_function.index(number) + 1) if number in in_function else 0,
            "in_file": bool(touch),
            "newest_in_file": 1 / touch.rank if touch else 0,
            "rare_in_file": 1 / len(touches) if touch else 0,
            "lines_in_file": log1p(touch.lines) if touch else 0,
            "created_file": bool(touch and touch.created),
            "in_folder": any(dirname(patch.path) == dirname(place.path) for patch in candidate.patches),
            "names_share": name.share,
            "names_strength": name.strength,
            "names_rarest": name.rarest,
            "names_function": call.rarest,
        }
        reasons = _reasons(place, site, number, touch, number in wrote)
        if not reasons and (call.found or name.rarest >= 1 / _NAMES_WITHIN):
            reasons = [f"it changes lines with {quoted(call.found or name.found)}, as at {_shown(place)}"]
        found.append(Evidence(of_file(features) if site.line is None else features, reasons))
    return found


def of_file(features: Features) -> Features:
    """Those that need no line."""
    return {name: features[name] for name in _OF_FILE}


def _closeness(distance: int) -> float:
    return _NEAR / (_NEAR + distance)


def _touches(candidates: Sequence[Candidate], path: str, line: int | None) -> dict[int, _Touch]:
    """Follows the file through renames, and the line through edits; across branches, only roughly."""
    paths, touches = {path}, dict[int, _Touch]()
    for candidate in candidates:
        if patch := next((patch for patch in candidate.patches if patch.path in paths), None):
            paths.add(patch.old_path)
            edits, distance = parse_edits(patch.hunks), _FAR
            if line is not None and edits:
                distance, line = _step_back(edits, line)
            lines = sum(edit.old_count + edit.new_count for edit in edits)
            touches[candidate.node.number] = _Touch(len(touches) + 1, lines, distance, not patch.old_blob)
    return touches


def _step_back(edits: Sequence[Edit], line: int) -> tuple[int, int]:
    """How far the line is from these edits, and where it was before them."""
    distance = min(max(edit.new - line, line - edit.new - max(0, edit.new_count - 1), 0) for edit in edits)
    above = [edit for edit in edits if edit.new <= line]
    if not above:
        return distance, line
    edit = above[-1]
    if line in edit.new_lines():
        return distance, edit.old + min(line - edit.new, max(0, edit.old_count - 1))
    return distance, line - edit.new - edit.new_count + edit.old + edit.old_count


def _token_shares(history: History, past: PastCommits, path: str, site: _Site) -> dict[int, float]:
    """How much of the line's text each commit wrote, whoever changed the line last."""
    assert site.line is not None
    tokens = frozenset(line_tokens(path, b"".join(site.text[site.line : site.line + 1])))
    if not tokens:
        return {}
    (versions,) = follow(history, past, [Thread(site.owners[site.line], tokens, tokens)])
    return {version.number: weight(version.wrote) / weight(tokens) for version in versions if version.wrote}


def _shown(place: Place) -> str:
    where = f"{place.path}:{place.line}" if place.line else place.path
    return f"{where}, {place.note}" if place.note else where


def _reasons(place: Place, site: _Site, number: int, touch: _Touch | None, wrote: bool) -> list[str]:
    owned = site.distances.get(number, _FAR)
    distance = min(owned, touch.distance if touch else _FAR)
    if not owned:
        return [f"it wrote {_shown(place)}"]
    if wrote:
        return [f"it wrote an earlier version of {_shown(place)}"]
    if distance <= _NEAR:
        return [f"it changed code within {max(distance, 2)} lines of {_shown(place)}"]
    if site.in_function[number]:
        return [f"it changed {site.function}, the function at {_shown(place)}"]
    file = place._replace(line=None, note=place.note and f"the file of {place.note}")
    return [f"it changed {_shown(file)}"] if touch else []
