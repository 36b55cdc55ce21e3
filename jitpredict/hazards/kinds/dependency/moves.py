"""Comparing a manifest's two sides, and two constraints on a version as any package manager writes them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.git.patches import MISSING, OVERSIZED
from jitpredict.hazards.hazard import Fact, quoted, quoted_names
from jitpredict.hazards.kinds.dependency.formats import BARE_IS_EXACT, FORMATS
from jitpredict.source.source import Source

DOWN, MAJOR = "down", "major"
_MAX_BYTES, _MAX_FACTS = 256 << 10, 50
_BOUND = r"(<=?|!=|[^\w\s.<!]*)\s*v?(\d{1,18}(?:\.\d{1,18})*)([\w.+*-]*)"
_STAGES = {"dev": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2, "m": 3, "pre": 3, "preview": 3, "rc": 4}
_FINAL = (len(_STAGES),)
_YEAR = 1000
"""A first number above this is a date, which promises nothing."""


class _Version(NamedTuple):
    numbers: tuple[int, ...]
    stage: tuple[int, ...]
    """It orders the versions that have the same numbers."""


def facts(manifests: Sequence[tuple[FileChange, str]]) -> Iterator[Fact]:
    """Packages that make the same move are one fact, and a move is told for one manifest only."""
    told = set()
    for file, form in manifests:
        is_at_hand = file.patch.form not in (OVERSIZED, MISSING)
        old, new = (_constraints(form, side) if is_at_hand else None for side in (file.old, file.new))
        if old is None or new is None:
            side = "as it was" if old is None else "as it is now"
            message = f"cannot be read or parsed {side}, so its versions were not compared"
            yield Fact(file.path, 1, message, is_exact=False, deed="changes a manifest that was not read")
            continue
        moves: dict[tuple[str, str, str], list[str]] = {}
        for name, was, now in _replacements(old, new):
            move = movement(was, now, form in BARE_IS_EXACT)
            if move and (name, was, now) not in told:
                told.add((name, was, now))
                moves.setdefault((move, was, now), []).append(name)
        for (move, was, now), names in [*moves.items()][:_MAX_FACTS]:
            span = f"from {quoted(was)} to {quoted(now)}"
            deed = f"down {span}" if move == DOWN else f"{span}, a new major version"
            yield Fact(file.path, _line(file, names[0], now), f"takes {quoted_names(names)} {deed}")


@lru_cache(16)  # What one commit leaves, the next starts from.
def _constraints(form: str, source: Source) -> dict[str, list[str]] | None:
    """None if the manifest cannot be read."""
    if len(source.text) > _MAX_BYTES:
        return None
    try:
        pairs = dict.fromkeys(FORMATS[form](source))
    except (ValueError, RecursionError):
        return None
    found: dict[str, list[str]] = {}
    for name, constraint in pairs:
        found.setdefault(name, []).append(constraint)
    return found


def _replacements(old: dict[str, list[str]], new: dict[str, list[str]]) -> Iterator[tuple[str, str, str]]:
    for name, constraints in new.items():
        gone = [each for each in old.get(name, ()) if each not in constraints]
        come = [each for each in constraints if each not in old.get(name, ())]
        if len(gone) == len(come):
            yield from ((name, was, now) for was, now in zip(gone, come, strict=True))


def _line(file: FileChange, name: str, constraint: str) -> int:
    """The changed line that shows the version; of several, the one with the name on it or just above."""
    lines = re.sub(r"[_.]", "-", file.new.text.decode(errors="replace").lower()).split("\n")
    name = re.sub(r"[_.]", "-", name.lower()).rpartition(":")[2]
    version = "-".join(re.findall(r"\d+", constraint.partition(",")[0])[:2])
    named = re.compile(rf"(?<![\w-]){re.escape(name)}(?!\w|-(?!v\d))")
    changed = [at for edit in file.edits for at in edit.new_lines() if at < len(lines)]

    def fit(at: int) -> tuple[bool, ...]:
        return version in lines[at], *(bool(named.search(lines[max(at - up, 0)])) for up in range(3))

    return max(changed or range(len(lines)), key=fit) + 1


def movement(old: str, new: str, bare_is_exact: bool = False) -> str:
    """DOWN, MAJOR or nothing. A range counts by its lowest version, so that a wider one has not moved."""
    was, now = _floors(old, bare_is_exact), _floors(new, bare_is_exact)
    if not was:
        return ""
    if not now:
        lowest = min(was).numbers
        caps = [(sign, _numbers(text)) for sign, text, _ in _bounds(new) if sign.startswith("<")]
        return (
            DOWN if any(_below(cap, lowest) or (sign == "<" and cap <= lowest) for sign, cap in caps) else ""
        )
    before, after = max(was), max(now)
    if after.numbers == before.numbers:
        return DOWN if after.stage < before.stage else ""
    if not any(before.numbers) or (not any(after.numbers) and after.stage != _FINAL):
        return ""  # Go names an untagged commit 0.0.0, whether it is older or newer.
    if _below(after.numbers, before.numbers):
        return DOWN
    return MAJOR if before.numbers[0] < min(min(now).numbers[0], _YEAR) else ""


def _bounds(constraint: str) -> list[tuple[str, str, str]]:
    """An address, a path or a branch has none."""
    is_range = re.match(r"[\s\[(^~<>=!]*v?\d", constraint) and not re.search(r"[/:#$]", constraint)
    return re.findall(_BOUND, constraint) if is_range else []


def _floors(constraint: str, bare_is_exact: bool) -> list[_Version]:
    """The lowest version that each alternative allows."""
    found = []
    for alternative in re.split(r"\|+", constraint):
        lower = []
        for at, (sign, text, tail) in enumerate(_bounds(alternative)):
            is_exact = sign == "==" or (bare_is_exact and sign in ("", "=", "["))
            padding = (0,) * (3 - text.count(".")) if is_exact and not re.match(r"\.[*+xX]", tail) else ()
            if sign.startswith(("~", "^", ">", "=")) or (at == 0 and not sign.startswith(("<", "!"))):
                lower.append(_Version(_numbers(text) + padding, _stage(tail)))
        if lower:
            found.append(max(lower))
    return found


def _stage(tail: str) -> tuple[int, ...]:
    if commit := re.search(r"[-.](\d{14})-", tail):  # Go dates a commit that comes before the version.
        return -1, int(commit[1])
    name = re.match(r"[-.]?([a-z]+)", tail.lower())
    if name and name[1] in _STAGES:
        return _STAGES[name[1]], *map(int, re.findall(r"\d{1,18}", tail.partition("+")[0]))
    return _FINAL


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")))


def _below(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """`1.2` is not below `1.2.3`: it only says less."""
    return one[: len(other)] < other[: len(one)]
