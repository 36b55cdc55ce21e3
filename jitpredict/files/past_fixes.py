"""The past fixes of named files by function, as data, text and JSON. It needs only the standard library."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.blobs import tree_blobs
from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.output.safe import json_line, plain
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.review.past_fixes import FilePast, PastFix
from jitpredict.review.text import cite, fix_data
from jitpredict.wording import counted, day

_MOST_FILES = 500
_FIXES = 5


class FixedFunction(NamedTuple):
    name: str | None
    """None for code outside any function, and for functions that are gone."""
    line: int | None
    """Its first line, from 1."""
    fixes: list[PastFix]
    """The newest first."""


class FixedFile(NamedTuple):
    path: str
    """From the repository's root."""
    fixes: list[PastFix]
    functions: list[FixedFunction]
    """Those that were ever fixed, the most often fixed first."""
    committed: bool = True


def find_past_fixes(
    project: Project, paths: Sequence[str], rev: str | None, progress: Progress
) -> list[FixedFile]:
    """A folder stands for its files that were ever fixed."""
    repository = project.repository
    (head,) = repository.resolve([rev or "HEAD"])
    named = dict(_find(repository, head, path, rev) for path in paths)
    blobs = {path: blob for found in named.values() for path, blob in found.items()}
    if len(blobs) > _MOST_FILES:
        raise JitError(f"that is {len(blobs):,} files, and the limit is {_MOST_FILES}; name fewer")

    def job(history: History) -> list[FixedFile]:
        history.update([head])
        found = [_fixed_file(history, head, path, blob) for path, blob in blobs.items()]
        listed = [file for file in found if file.fixes or file.path in named]
        quiet = (name for name, held in named.items() if not any(file.path in held for file in listed))
        return listed + [FixedFile(name, [], []) for name in quiet]

    found = with_history(project, job, progress)
    if repository.is_cut_short([head]):
        progress.notice("this clone is shallow, so older fixes are missing; run `git fetch --unshallow`")
    return found


def _find(repository: Repository, head: str, given: str, rev: str | None) -> tuple[str, dict[str, str]]:
    """The path's name from the root, and the blob of each file at or under it; none if it is not committed.

    A path is read from the current folder, as git reads it, and failing that from the root.
    """
    root = repository.work_tree
    for name in _readings(repository, given):
        if found := tree_blobs(repository.view, head, name):
            return name, found
        if root and rev is None and os.path.isfile(os.path.join(root, name)):
            return name, {name: ""}
    raise JitError(f"there is no file {given!r} in {rev or 'this repository'}; check the path")


def _readings(repository: Repository, given: str) -> list[str]:
    """What the path may mean within the repository, from the root."""
    root = repository.work_tree
    if not given or "\0" in given:
        return []
    if not root:
        name = posixpath.normpath(given.replace(os.sep, "/"))
        return [] if name.partition("/")[0] in ("", "..") else [name]
    places = (Path(os.path.realpath(Path(start, given))) for start in (repository.cwd, root))
    return [place.relative_to(root).as_posix() for place in places if place.is_relative_to(root)]


def _fixed_file(history: History, head: str, path: str, blob: str) -> FixedFile:
    if not blob or not history.blobs.line_count(blob):
        return FixedFile(path, [], [], bool(blob))
    past = FilePast(history, history.node(head), path, blob)
    past.read_all()
    found = [
        FixedFunction(f.title, f.lines.start + 1, fixes)
        for f in past.source.functions
        if (fixes := past.fixes(f))
    ]
    found.sort(key=lambda function: (-len(function.fixes), -function.fixes[0].time))
    placed = {fix for function in found for fix in function.fixes}
    if rest := [fix for fix in past.fixes(None) if fix not in placed]:
        found.append(FixedFunction(None, None, rest))
    return FixedFile(path, sorted({*placed, *rest}, key=lambda fix: (-fix.time, fix.commit)), found)


def _lines(file: FixedFile, top: int | None) -> Iterator[str]:
    # A path may begin with the `::` of a workflow command.
    name = f"./{file.path}" if file.path.lstrip().startswith("::") else file.path
    if not file.fixes:
        yield f"{name}: no past fixes" + ("" if file.committed else "; it is not committed yet")
        return
    yield f"{name}: {counted(len(file.fixes), 'past fix')}, the latest on {day(file.fixes[0].time)}"
    for function in file.functions[:top]:
        place = f"{function.name} (line {function.line})" if function.name else "Outside today's functions"
        shown = function.fixes[: top and _FIXES]
        yield f"  - {place}: {counted(len(function.fixes), 'fix')}"
        yield from (f"      {cite(fix)}" for fix in shown)
        if left := len(function.fixes) - len(shown):
            yield f"      and {left:,} earlier"
    if top and (left := len(file.functions[top:])):
        yield f"  and {counted(left, 'more place')}; --top 0 lists all"


def fixes_text(files: Sequence[FixedFile], top: int | None) -> str:
    """`top`: how many functions of each file to show, each with its latest fixes. None for everything."""
    return "".join(f"{plain(line)}\n" for file in files for line in _lines(file, top))


def fixes_json(files: Sequence[FixedFile], top: int | None) -> str:
    data = [
        {
            "path": file.path,
            "fixes": list(map(fix_data, file.fixes)),
            "functions": [
                f._asdict() | {"fixes": list(map(fix_data, f.fixes))} for f in file.functions[:top]
            ],
        }
        for file in files
    ]
    return json_line({"files": data})
