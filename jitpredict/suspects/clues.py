"""What is known of a failure, checked against the files at the end of the range."""

import os
import re
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.blobs import tree_blobs
from jitpredict.history.history import History
from jitpredict.suspects.places import Place

_MOST_FRAMES = 8
_PLACE = r"(?s)(.*?)(?::(\d{1,9})(?::\d+)?:?)?"  # A compiler adds the column.


class Clues(NamedTuple):
    symptom: str
    places: list[tuple[Place, float]]
    """Each with how much it counts."""
    names: str = ""
    """The functions that a trace names."""


def read_clues(history: History, end: str, symptom: str, at: list[str], trace: str | None) -> Clues:
    files = tree_blobs(history.view, end) if at or trace is not None else {}
    places = [(_place(history, end, files, text), 1.0) for text in at]
    if trace is None:
        return Clues(symptom, places)
    from jitpredict.suspects.traces import locate, read_trace  # Its patterns are slow to compile.

    frames = read_trace(trace)
    own = list(dict.fromkeys(locate(frames, files)))[:_MOST_FRAMES]
    for rank, (path, line, _) in enumerate(own, 1):
        note = "the top frame" if rank == 1 else f"frame {rank}"
        places.append((Place(path, files[path], line, note), rank**-0.5))
    if not own:
        history.progress.notice(
            "no frame of the trace names a file of this repository, so only its names count"
        )
    names = dict.fromkeys(_own_name(frame.function) for frame in own or frames[:_MOST_FRAMES])
    return Clues(symptom, places, " ".join(names))


def _own_name(function: str) -> str:
    """Without its class, module and arguments."""
    return "".join(re.findall(r"\w+", re.sub(r"\(.*?\)", "", function))[-1:])


def _place(history: History, end: str, files: dict[str, str], text: str) -> Place:
    """The path is looked for from the current folder, and then from the repository's root."""
    parts = re.fullmatch(_PLACE, text)
    assert parts
    name, line = parts[1], None if parts[2] is None else int(parts[2])
    repository = history.project.repository
    whole = os.path.join(repository.cwd, name)
    whole = os.path.join(os.path.realpath(os.path.dirname(whole)), os.path.basename(whole))
    paths = os.path.relpath(whole, repository.work_tree or repository.cwd), os.path.normpath(name)
    path = next((path for path in (path.replace(os.sep, "/") for path in paths) if path in files), None)
    if path is None:
        raise JitError(f"there is no file {name!r} in {end[:10]}, the end of the range; check the path")
    if line is not None and not 1 <= line <= (count := history.blobs.line_count(files[path])):
        raise JitError(f"{path} has no line {line} in {end[:10]}, the end of the range; it has {count:,}")
    return Place(path, files[path], line)
