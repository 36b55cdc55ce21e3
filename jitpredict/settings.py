"""The settings of a repository. The file may come from a pull request, so nothing in it is trusted."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from jitpredict.errors import JitError

FORMAT = 1
MAX_BYTES = 1 << 20
MAX_ITEMS = 500
MAX_CHARACTERS = 1000
OWN_FILE, SHARED_FILE = ".jitpredict.toml", "pyproject.toml"

_NEAR_NAME = "(?i)jit[-_]?predict?"
"""Narrow, because the other tables of a pyproject.toml belong to other tools."""
_DEEP_KEY = rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}"""

LEVELS = ("off", "note", "elevated", "high")
_KINDS = os.path.join(os.path.dirname(__file__), "hazards", "kinds")


class Settings(NamedTuple):
    format: int = FORMAT
    model: str | None = None
    block: str = "never"
    fail_on: str = "high"
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    fix_patterns: tuple[str, ...] = ()
    not_fix_patterns: tuple[str, ...] = ()
    fix_commits: str | None = None
    issues: str | None = None
    szz: str = "tuned"
    references: bool = True
    sensitive: tuple[str, ...] = ()
    hazards: Mapping[str, str] = {}
    """The levels that are set. Each kind knows its own default."""
    budget: float = 20


@cache
def hazard_kinds() -> list[str]:
    """They are named after their modules, which is all that the settings need to know of them."""
    names = (name.removesuffix(".py") for name in os.listdir(_KINDS))
    return sorted(name.replace("_", "-") for name in names if name.isidentifier() and name[0] != "_")


def load_settings(read: Callable[[str], bytes | None]) -> Settings:
    """`read` gives the bytes of a file, named from the repository's root, or None if it is absent."""
    for name, find_table in ((OWN_FILE, _own_table), (SHARED_FILE, _shared_table)):
        data = read(name)
        if data is None or (name == SHARED_FILE and not _may_name_us(data)):
            continue
        try:
            return _validate(find_table(_parse(data)))
        except JitError as error:
            raise JitError(f"{name}: {error}") from None
    return Settings()


def _may_name_us(data: bytes) -> bool:
    return b"predic" in data.lower() and re.search(_NEAR_NAME.encode(), data) is not None


def _parse(data: bytes) -> dict[str, Any]:
    import tomllib

    if len(data) > MAX_BYTES:
        raise JitError(f"larger than {MAX_BYTES >> 20} MiB; keep the settings in a small .jitpredict.toml")
    # tomllib needs time and memory that grow with the square of a dotted key's depth.
    if data.count(b".") >= 50 and re.search(_DEEP_KEY, data):
        raise JitError("a key is nested too deeply; write one plain key a line")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise JitError("not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise JitError("a value is nested too deeply; use plain values and lists") from None
    except ValueError as error:
        remedy = "put text with backslashes in 'single quotes'" if "'\\'" in str(error) else "correct it"
        raise JitError(f"not valid TOML: {str(error)[:200]}; {remedy}") from None


def _tool_table(document: dict[str, Any]) -> dict[str, Any]:
    tools = document.get("tool")
    table = tools.get("jitpredict", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise JitError("tool.jitpredict is not a table; write [tool.jitpredict] above the settings")
    return table


def _shared_table(document: dict[str, Any]) -> dict[str, Any]:
    places = {"tool.": document.get("tool"), "tools.": document.get("tools"), "": document}
    near = [
        prefix + name
        for prefix, tables in places.items()
        if isinstance(tables, dict)
        for name in tables
        if re.fullmatch(_NEAR_NAME, name)
    ]
    if near and "tool.jitpredict" not in near:
        raise JitError(f"[{near[0]}] is not read; did you mean [tool.jitpredict]?")
    return _tool_table(document)


def _own_table(document: dict[str, Any]) -> dict[str, Any]:
    table = _tool_table(document)
    if not isinstance(document.get("tool"), dict):
        return document
    for tool in document.pop("tool"):
        _choice("tool", "jitpredict")(tool)
    if twice := document.keys() & table.keys():
        raise JitError(f"{_shown(min(twice))} is set twice; keep one")
    return document | table


def _validate(table: dict[str, Any]) -> Settings:
    values: dict[str, Any] = {}
    # The format comes first: a newer one explains any unknown key.
    for written in sorted(table, key=lambda key: key != "format"):
        key = written.replace("_", "-")
        if key not in _CHECKS:
            raise JitError(f"unknown setting {_shown(written)}; {_suggest(key, _CHECKS)}")
        field = key.replace("-", "_")
        if field in values:
            raise JitError(f"'{key}' is set twice; keep one")
        try:
            values[field] = _CHECKS[key](table[written])
        except JitError as error:
            raise JitError(f"{key}: {error}") from None
    return Settings(**values)


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    return repr(value[:60]) if isinstance(value, str) else str(value).lower()


def _suggest(value: object, options: Iterable[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(value[:60].lower(), list(options), n=1) if isinstance(value, str) else []
    return f"did you mean '{nearest[0]}'?" if nearest else f"use one of: {', '.join(options)}"


def _format(value: object) -> int:
    if type(value) is not int or value < 1:
        raise JitError(f"{_shown(value)} is not a format number; write format = {FORMAT}")
    if value > FORMAT:
        raise JitError(f"{_shown(value)} is newer than this release reads ({FORMAT}); upgrade jitpredict")
    return value


def _choice(noun: str, *options: str) -> Callable[[object], object]:
    def check(value: object) -> object:
        if value not in options:
            raise JitError(f"{_shown(value)} is not a known {noun}; {_suggest(value, options)}")
        return value

    return check


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise JitError(f"{_shown(value)} is not a boolean; write true or false, without quotes")
    return value


def _percentage(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        raise JitError(f"{_shown(value)} is not a percentage; write a number from 0 to 100, without quotes")
    if 0 < value < 1:
        raise JitError(f"{_shown(value)} is under 1%; for {value:.0%}, write {100 * value:g}")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise JitError(f"expected some text, found {_shown(value)}; write the text in quotes")
    if len(value) > MAX_CHARACTERS:
        raise JitError(f"{_shown(value)} is longer than {MAX_CHARACTERS} characters; shorten it")
    # In double quotes, TOML turns the \b of a pattern and the \t of a Windows path into control characters.
    if any(character < " " or "\x7f" <= character <= "\x9f" for character in value):
        raise JitError(f"{_shown(value)} has a control character; put backslashes in 'single quotes'")
    return value


def _path(value: object) -> str:
    text = _text(value).replace("\\", "/")
    parts = [part for part in text.split("/") if part not in ("", ".")]
    outside = text.startswith(("/", "~/")) or text[1:2] == ":" or ".." in parts
    if outside or not parts or ".git" in (part.lower().rstrip(". ") for part in parts):
        raise JitError(f"{_shown(value)} is not a file of the repository; give its path from the root")
    return "/".join(parts)


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if len(items) > MAX_ITEMS:
        raise JitError(f"more than {MAX_ITEMS} patterns; use fewer, wider ones")
    return tuple(_text(item) for item in items)


def _regexes(value: object) -> tuple[str, ...]:
    patterns = _texts(value)
    for pattern in patterns:
        try:
            with warnings.catch_warnings(action="error"):
                re.compile(pattern)
        except (re.error, Warning, RecursionError, OverflowError, ValueError) as error:
            cause = ascii(str(error)[:100])[1:-1]
            raise JitError(f"{pattern[:60]!r} is not a regular expression: {cause}; correct it") from None
    return patterns


def _hazard_levels(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise JitError(f"expected a table, found {_shown(value)}; write [hazards], then a kind a line")
    levels: dict[str, object] = {}
    for written, level in value.items():
        if (key := written.replace("_", "-")) in _CHECKS and (
            key not in hazard_kinds() or isinstance(level, list)
        ):
            raise JitError(f"the setting '{key}' stands inside this table; move it above the table's heading")
        kind = str(_choice("kind", *hazard_kinds())(key))
        levels[kind] = _choice("level", *LEVELS)(level)
    return levels


_CHECKS: dict[str, Callable[[object], object]] = {
    "format": _format,
    "model": _path,
    "block": _choice("level", "never", "high", "buggy"),
    "fail-on": _choice("level", "high", "buggy", "never"),
    "budget": _percentage,
    "include": _texts,
    "exclude": _texts,
    "fix-patterns": _regexes,
    "not-fix-patterns": _regexes,
    "fix-commits": _path,
    "issues": _path,
    "szz": _choice("variant", "tuned", "classic"),
    "references": _switch,
    "sensitive": _texts,
    "hazards": _hazard_levels,
}
