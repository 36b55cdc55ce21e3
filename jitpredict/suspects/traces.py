"""Reads a pasted stack trace, and finds its frames among a repository's files."""

import json
import posixpath
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from jitpredict.errors import JitError
from jitpredict.suspects import trace_formats as formats

MAX_CHARACTERS = 1_000_000
_MAX_LINE = 2000
_MAX_PATH = 500
_COLOUR = re.compile(r"(?:\x1b|\\u001[bB]|\\x1[bB]|#033|\^\[)\[[\d;:]*+[A-Za-z]")
_JSON = re.compile(r'"\s*+:\s*+["\[]|^\s*+".*",?$|\w="(?:[^"\\]|\\[^n])*+\\n')
"""An object's member, an item on its own line, or a field of several lines in a log of `key=value`."""
_STRING = re.compile(r'"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+)"?')
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?:\\t|(?= |Caused by|Traceback))|#012")
_URL = re.compile(r"[a-z][a-z-]+://[^/]*(?P<path>[^?#]*)")


class Frame(NamedTuple):
    """One call. `path` or `function` is empty where the trace does not give it."""

    path: str
    line: int | None
    function: str


class _Stack(NamedTuple):
    frames: deque[Frame]
    is_aside: bool = False


def read_trace(text: str) -> list[Frame]:
    """The frames of a trace, innermost first. Of chained or grouped errors, the root cause comes first."""
    if len(text) > MAX_CHARACTERS:
        raise JitError(f"the trace is over {MAX_CHARACTERS:,} characters long; pass only the failure's part")
    stacks = [stack for chain in _chains(_lines(text)) for stack in reversed(chain)]
    frames = [frame for stack in sorted(stacks, key=lambda stack: stack.is_aside) for frame in stack.frames]
    if not frames:
        raise JitError("the trace holds no stack frame; paste the lines that name files and line numbers")
    return frames


def _chains(lines: Iterable[str]) -> list[list[_Stack]]:
    """For each error its stack, and then those of the causes that are printed after it."""
    chains = [[_Stack(deque())]]
    heading, outermost_first = "", False
    for line in lines:
        found, reverse = _search(line)
        has_frames = bool(chains[-1][-1].frames)
        follows_stack = has_frames and not outermost_first
        if formats.ASIDE.search(line) and not formats.CAUSE.search(line):
            chains[-1].append(_Stack(deque(), is_aside=True))
        elif formats.CAUSE.search(line):
            chains[-1].append(_Stack(deque()))
        elif formats.NEXT_STACK.search(line) or (follows_stack and (reverse or formats.ERROR.search(line))):
            chains.append([_Stack(deque())])
        if not found:
            headings = (pattern.search(line) for pattern in formats.HEADINGS)
            heading = next((each["function"] for each in headings if each), heading)
            continue
        frame, frames = _frame(found, heading), chains[-1][-1].frames
        heading = "" if frame.path else frame.function
        # Ruby's reversed trace ends in an ordinary line, which is the innermost.
        continues = outermost_first and ":in " in line
        frames.insert(0 if reverse or continues else len(frames), frame)
        outermost_first = reverse
    return chains


def _search(line: str) -> tuple[re.Match[str] | None, bool]:
    """The frame on this line, and whether its format has the outermost frame first."""
    for pattern, outermost_first in formats.FORMATS:
        if found := pattern.search(line):
            return found, outermost_first
    return None, False


def _lines(text: str) -> Iterator[str]:
    """The lines as first printed: without colours, and out of a log's one-line string."""
    text = _out_of_json(_out_of_json(text))  # A container's log wraps the program's own.
    for line in _COLOUR.sub("", text).replace("\xa0", " ").splitlines():
        parts = _ESCAPED_BREAK.split(line)
        for part in parts:
            part = (part.replace('\\"', '"') if len(parts) > 1 else part).strip()
            yield part if len(part) <= _MAX_LINE else f"{part[:500]} {part[-500:]}"


def _out_of_json(text: str) -> str:
    """Each string of a JSON log gets lines of its own, even if the record is cut off."""

    def unquoted(string: re.Match[str]) -> str:
        content = json.loads(f'"{string[1]}"', strict=False)
        return f"\n{content}\n"

    return "\n".join(
        _STRING.sub(unquoted, line) if _JSON.search(line) else line for line in text.splitlines()
    )


def _frame(found: re.Match[str], heading: str) -> Frame:
    groups = found.groupdict("")
    path, function = groups.get("path", ""), groups.get("function", heading)
    if scope := groups.get("scope"):
        *package, owner = scope.rstrip(".").split(".")
        path, function = "/".join([*package, path]), f"{owner}.{function}"
    return Frame(path, int(groups.get("line") or 0) or None, function)


class _Match(NamedTuple):
    """The files that share the longest ending with a frame's path, and the folder before that ending."""

    files: list[str]
    depth: int
    root: str


def locate(frames: Iterable[Frame], paths: Collection[str]) -> list[Frame]:
    """The frames that lie in the repository, in the same order, with the repository's paths.

    A frame is left out if it is a library's, or if nothing tells which of several files it means.
    """
    plain = [(frame, _plain(frame.path)) for frame in frames if 0 < len(frame.path) <= _MAX_PATH]
    own = [(frame, path) for frame, path in plain if not _in_go_library(frame, path)]
    files = _files({path for _, path in own}, paths)
    return [frame._replace(path=files[path]) for frame, path in own if path in files]


def _plain(path: str) -> str:
    if url := _URL.match(path):
        path = unquote(url["path"])
    return posixpath.normpath(path.replace("\\", "/")).rpartition("../")[2]


def _in_go_library(frame: Frame, path: str) -> bool:
    if not path.endswith(".go") or not formats.GO_LIBRARY.match(frame.function):
        return False
    package = frame.function.partition(".")[0]
    folder = posixpath.dirname(path)
    return package == "panic" or folder == package or f"/src/{package.partition('/')[0]}/" in path


def _files(wanted: set[str], paths: Collection[str]) -> dict[str, str]:
    """The repository's file for each of the trace's paths that has one."""
    names = {posixpath.basename(path) for path in wanted}
    endings = defaultdict(list)
    for file in paths:
        if file.rpartition("/")[2] in names:
            for ending in _endings(file):
                endings[ending].append(file)
    python_packages = {posixpath.dirname(file) for file in paths if file.endswith("/__init__.py")}

    matches: dict[str, _Match] = {}
    unnamed: dict[str, dict[str, _Match | None]] = defaultdict(dict)
    for path in sorted(wanted):
        match = _longest(path, endings)
        installed = formats.INSTALLED.match(path)
        if not installed:
            if match and _is_plausible(path, match):
                matches[path] = match
            continue
        inside = path[installed.end() :]
        if match and len(match.root) <= installed.start(installed.lastgroup or 0):
            matches[path] = match  # The repository holds the package under its name.
        elif installed.lastgroup:
            whole = inside in endings.get(inside, ())
            unnamed[installed[0]][path] = _Match([inside], inside.count("/") + 1, "") if whole else None
        elif files := [
            file
            for file in endings.get(inside, ())
            if file.removesuffix(inside).rstrip("/") not in python_packages
            and ("/" in inside or file.removesuffix(inside) in ("", "src/", "lib/"))
        ]:
            matches[path] = _Match(files, inside.count("/") + 1, installed[0])
    return _choose(_installed_project(unnamed.values(), matches) or _one_go_module(matches))


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _longest(path: str, endings: dict[str, list[str]]) -> _Match | None:
    for ending in _endings(path):
        if files := endings.get(ending):
            whole = [ending] if ending in files else files
            return _Match(whole, ending.count("/") + 1, path.removesuffix(ending))
    return None


def _is_plausible(path: str, match: _Match) -> bool:
    """Whether the shared ending is more than a library's file of the same name."""
    if any(found.start() + 1 < len(match.root) for found in formats.FOREIGN.finditer(path)):
        return False
    if not match.root:
        return True
    if path.endswith(".java"):
        return False  # Its folders are its package, and all of them must match.
    return match.depth > 1 or "/" not in match.files[0] or path.endswith((".kt", ".scala"))


def _installed_project(
    packages: Iterable[dict[str, _Match | None]], others: dict[str, _Match]
) -> dict[str, _Match]:
    """The package that is the project: all its files are here, and no other frames fit as well."""
    best: dict[str, _Match] = {}
    most = sum(match.depth for match in others.values())
    for package in packages:
        found = {path: match for path, match in package.items() if match}
        fit = sum(match.depth for match in found.values())
        if len(found) == len(package) and fit > most:
            best, most = found, fit
    return best


def _one_go_module(matches: dict[str, _Match]) -> dict[str, _Match]:
    """Go prints one folder before all of a module's files, so the folder that fits best is the project's."""
    fit: Counter[str] = Counter()
    for path, match in matches.items():
        if path.endswith(".go"):
            fit[match.root] += match.depth
    most = max(fit.values(), default=0)
    return {path: m for path, m in matches.items() if not path.endswith(".go") or fit[m.root] == most}


def _choose(matches: dict[str, _Match]) -> dict[str, str]:
    """Lets the sure frames settle the doubtful ones, by the checkout and the folders that they are in."""
    roots = {match.root for match in matches.values() if match.depth > 1 and match.root.startswith("/")}
    folders = Counter(posixpath.dirname(m.files[0]) for m in matches.values() if len(m.files) == 1)
    chosen = {}
    for path, (files, depth, root) in matches.items():
        is_outside_checkout = bool(roots) and root.startswith("/") and root not in roots
        if is_outside_checkout and depth == 1 and "/" not in files[0]:
            continue
        ranks = {file: (folders[posixpath.dirname(file)], -file.count("/")) for file in files}
        first, *rest = sorted(files, key=ranks.__getitem__, reverse=True)
        if not rest or ranks[first] > ranks[rest[0]]:
            chosen[path] = first
    return chosen
