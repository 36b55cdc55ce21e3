"""Comparing two constraints on a version, as any package manager writes them."""

import re

DOWN, MAJOR = "down", "major"
_BOUND = r"(<=?|!=|[^\w\s.<!]*)\s*v?(\d{1,18}(?:\.\d{1,18})*)([\w.+*-]*)"
_PRERELEASE = r"(?i)[-.]?(?:a|b|alpha|beta|rc|pre|preview|m)[-.]?\d*$"
_YEAR = 1000
"""A first number above this is a date, which promises nothing."""

Version = tuple[int, ...]


def movement(old: str, new: str) -> str:
    """DOWN, MAJOR or nothing. A range counts by its lowest version, so that a wider one has not moved."""
    was, now = _floors(old), _floors(new)
    if not was:
        return ""
    if not now:
        caps = [(sign, _numbers(text)) for sign, text, _ in _bounds(new) if sign.startswith("<")]
        lowest = min(was)[0]
        return (
            DOWN if any(_below(cap, lowest) or (sign == "<" and cap <= lowest) for sign, cap in caps) else ""
        )
    (before, old_tail), (after, new_tail) = max(was), max(now)
    if (0, 0, 0) in (before, after):  # Go names an untagged commit so, with its date.
        dates = [re.match(r"-(\d{14})-", tail) for tail in (old_tail, new_tail)]
        return DOWN if dates[0] and dates[1] and dates[1][1] < dates[0][1] else ""
    if _below(after, before):
        return DOWN
    if after == before:
        return DOWN if not old_tail and re.match(_PRERELEASE, new_tail) else ""
    return MAJOR if before[0] < min(now)[0][0] and before[0] < _YEAR else ""


def _bounds(constraint: str) -> list[tuple[str, str, str]]:
    """An address, a path or a branch has none."""
    is_range = re.match(r"[\s\[(^~<>=!]*v?\d", constraint) and not re.search(r"[/:#$]", constraint)
    return re.findall(_BOUND, constraint) if is_range else []


def _floors(constraint: str) -> list[tuple[Version, str]]:
    """The lowest version of each alternative, with what follows its numbers."""
    found = []
    for alternative in re.split(r"\|+", constraint):
        lower = [bound for bound in _bounds(alternative) if not bound[0].startswith(("<", "!"))]
        found += [(_numbers(text), tail) for _, text, tail in lower[:1]]
    return found


def _numbers(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def _below(one: Version, other: Version) -> bool:
    """`1.2` is not below `1.2.3`: it only says less."""
    return one[: len(other)] < other[: len(one)]
