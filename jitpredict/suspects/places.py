"""What each commit of a range did at and around a place in the code."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import log1p
from posixpath import dirname
from typing import NamedTuple

from jitpredict.change.edits import Edit
from jitpredict.errors import JitError
from jitpredict.git.log import read_log
from jitpredict.hazards.finder import find_hazards, find_merge_hazards
from jitpredict.hazards.hazard import Hazard, Proposal
from jitpredict.hazards.resolutions import read_sides
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.labels.ranking import Features
from jitpredict.source.source import Source
from jitpredict.source.words import code_words, is_name
from jitpredict.suspects import terms
from jitpredict.suspects.evidence import Candidate, Evidence, quoted

_NEAR, _NAMES_WITHIN, _FAR = 10, 3, 1_000_000
_SHORTEST_NAME = 3
_MOST_SEARCHED = 3
"""Commits at one place that are searched for hazards, which means reading them whole."""
_OF_ANY_EDIT = ("sensitive",)
"""Kinds of hazard that tell no commit at a place from another."""
_OF_FILE = (
    "file_changes",
    "in_file",
    "newest_in_file",
    "rare_in_file",
    "lines_in_file",
    "created_file",
    "in_folder",
    "hazard",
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
    path: str
    lines: int
    distance: int
    """From its nearest edit to the line, as the file was then."""
    created: bool
    line: int | None
    """Where the line was after this change."""
    wrote: float
    """The share of the line's words that it brought in, whoever changed the line last."""


class _Site:
    """The place's file at the end of the range. Lines count from 0."""

    def __init__(self, history: History, end: Node, place: Place) -> None:
        source = history.reader.source(place.path, place.blob)
        writers = history.writers(place.path, place.blob, end)
        self.line = place.line - 1 if place.line and place.line <= len(writers) else None
        self.owner: int | None = None
        self.function = ""
        self.in_function: Counter[int] = Counter()
        """How many of the function's lines each commit wrote."""
        self.distances: dict[int, int] = {}
        """How near to the line each commit wrote one."""
        self.words: frozenset[bytes] = frozenset()
        self.names: list[bytes] = []
        """Those on the line, then those around it."""
        if self.line is not None:
            self._read_around(self.line, source, writers)

    def _read_around(self, line: int, source: Source, writers: list[int]) -> None:
        self.owner = writers[line]
        if function := source.function_at(line):
            self.function = function.name
            self.in_function.update(writers[function.lines.start : function.lines.stop])
        for at, (number, text) in enumerate(zip(writers, source.lines, strict=False)):
            if text.strip() or at == line:
                self.distances[number] = min(abs(at - line), self.distances.get(number, _FAR))
        own = code_words(b"".join(source.lines[line : line + 1]))
        nearby = code_words(b" ".join(source.lines[max(0, line - _NAMES_WITHIN) : line + _NAMES_WITHIN + 1]))
        self.words = frozenset(own)
        self.names = [word for word in own + nearby if is_name(word) and len(word) >= _SHORTEST_NAME]


def place_evidence(
    history: History,
    end: Node,
    candidates: Sequence[Candidate],
    place: Place,
    find: Callable[[int], list[Hazard]],
) -> list[Evidence]:
    """The candidates are the newest first. `find` gives a commit's hazards."""
    site = _Site(history, end, place)
    touches = _touches(candidates, place.path, site)
    hazards = _hazards(touches, find)
    numbers = [candidate.node.number for candidate in candidates]
    owner = site.owner
    wrote = {number: touch.wrote for number, touch in touches.items() if touch.wrote and owner in numbers}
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
            "in_folder": any(dirname(file.path) == dirname(place.path) for file in candidate.files),
            "names_share": name.share,
            "names_strength": name.strength,
            "names_rarest": name.rarest,
            "names_function": call.rarest,
            "hazard": number in hazards,
        }
        reasons = _reasons(place, site, number, touch, number in wrote)
        if number in hazards:
            reasons.append(hazards[number])
        if not reasons and (call.found or name.rarest >= 1 / _NAMES_WITHIN):
            reasons = [f"it changes lines with {quoted(call.found or name.found)}, as at {_shown(place)}"]
        found.append(Evidence(of_file(features) if site.line is None else features, reasons))
    return found


def of_file(features: Features) -> Features:
    """Those that need no line."""
    return {name: features[name] for name in _OF_FILE}


def _closeness(distance: int) -> float:
    return _NEAR / (_NEAR + distance)


def _touches(candidates: Sequence[Candidate], path: str, site: _Site) -> dict[int, _Touch]:
    """Follows the file through renames, and the line through edits; across branches, only roughly."""
    paths, touches = {path}, dict[int, _Touch]()
    line, unexplained = site.line, site.words
    for candidate in candidates:
        file = next((file for file in candidate.files if file.path in paths), None)
        if file is None:
            continue
        paths.add(file.old_path)
        distance, after, wrote = _FAR, line, frozenset[bytes]()
        if line is not None and file.edits:
            wrote = unexplained & _new_words(file.edits, line)
            unexplained -= wrote
            distance, line = _step_back(file.edits, line)
        share = sum(map(len, wrote)) / max(1, sum(map(len, site.words)))
        touches[candidate.node.number] = _Touch(
            len(touches) + 1, file.path, file.lines, distance, file.created, after, share
        )
    return touches


def hazards_of(history: History, number: int) -> list[Hazard]:
    """The gravest first. A check that fails is reported, and the ranking goes on without it."""
    node = history.numbered(number)
    (commit,) = read_log(history.view, [node.hash], walk=False)
    failures: list[JitError] = []
    found = []
    if len(node.parents) > 1:
        found = find_merge_hazards(read_sides(history, commit), failures)
    elif change := history.changes([number]).get(number):
        message, author = commit.message or "", history.author(commit)
        proposal = Proposal(change, history, history.parent(node), message, author, commit=node.hash)
        found = find_hazards(proposal, failures)
    for failure in failures:
        history.progress.notice(str(failure))
    return found


def _hazards(touches: dict[int, _Touch], find: Callable[[int], list[Hazard]]) -> dict[int, str]:
    """What the newest commits at the place are known to have put at risk there, as a reason for each."""
    close = [number for number, touch in touches.items() if touch.line is None or touch.distance <= _NEAR]
    found: dict[int, str] = {}
    for number in [number for number in close if not touches[number].created][:_MOST_SEARCHED]:
        touch = touches[number]
        for hazard in find(number):
            is_near = touch.line is None or abs(hazard.line - 1 - touch.line) <= _NEAR
            if hazard.path == touch.path and is_near and hazard.kind not in _OF_ANY_EDIT:
                found.setdefault(number, f"it has a hazard there: {hazard.message}")
    return found


def _new_words(edits: Sequence[Edit], line: int) -> set[bytes]:
    """The words that the edit at this line brings in. A line that is only moved or reformatted has none."""
    for edit in edits:
        if line in edit.new_lines() and line - edit.new not in edit.sources:
            return set(code_words(edit.added)).difference(code_words(edit.deleted))
    return set()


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
