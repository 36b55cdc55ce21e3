"""Users' regular expressions, run in bounded time.

Python's engine has no time-out, and one would make results depend on the machine. So the text is capped, and
a pattern is refused if it could match one piece of text in too many ways.
"""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from jitpredict.errors import JitError

FLAGS = re.IGNORECASE | re.MULTILINE
MAX_LINE = 500
MAX_TEXT = 10_000
# Room for two open-ended repeats within a line, as in `fix.*bug.*#\d+`, but not for three.
_MAX_WAYS = 4 * MAX_LINE**2

# Sets of characters hold ASCII codes, and one more code that stands for all the others.
_OTHER = 128
_ANY = frozenset(range(_OTHER + 1))
_NEWLINE = ord("\n")
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}


def clip(text: str) -> str:
    """The part of a text that users' patterns see."""
    if len(text) <= MAX_LINE and "\r" not in text:
        return text
    return "\n".join(line[:MAX_LINE].rstrip("\r") for line in text[:MAX_TEXT].split("\n"))


def check_patterns(patterns: tuple[str, ...]) -> None:
    """Raise JitError unless all of these are valid and, together, quick on any clipped text."""
    ways = 0
    for pattern in patterns:
        try:
            with warnings.catch_warnings(action="error"):
                re.compile(pattern, FLAGS)
                tree = _parser.parse(pattern, FLAGS)
            ways += _sequence(tree, frozenset(), bool(tree.state.flags & re.DOTALL))[0]
        except (re.error, Warning, RecursionError, OverflowError, ValueError) as error:
            cause = ascii(str(error)[:100])[1:-1]
            raise JitError(f"{pattern[:60]!r} is not a regular expression: {cause}; correct it") from None
        if ways > _MAX_WAYS:
            raise JitError(f"{pattern[:60]!r} could hang; remove its nested or overlapping repeats")


def _sequence(items: Any, follow: frozenset[int], dotall: bool) -> tuple[int, frozenset[int]]:
    """A bound on the ways to match `items`, and the characters that can come first, given those after."""
    total = 1
    for operation, argument in reversed(items):
        ways, follow = _item(operation.name, argument, follow, dotall)
        total = min(total * ways, _MAX_WAYS + 1)
    return total, follow


def _item(name: str, argument: Any, follow: frozenset[int], dotall: bool) -> tuple[int, frozenset[int]]:
    # An assertion can fail, so even one that ends the pattern makes the repeats before it retry.
    if name == "AT":
        return 1, follow or _ANY
    if name == "SUBPATTERN":
        return _sequence(argument[3], follow, dotall or bool(argument[1] & re.DOTALL))
    if name == "ATOMIC_GROUP":
        return _sequence(argument, follow, dotall)
    if name.startswith("ASSERT"):
        return _sequence(argument[1], frozenset(), dotall)[0], follow or _ANY
    if name.endswith("REPEAT"):
        return _repeat(argument, follow, dotall)
    if name == "BRANCH":
        ways, starts = zip(*(_sequence(branch, follow, dotall) for branch in argument[1]), strict=True)
        first = frozenset().union(*starts)
        distinct = all(starts) and len(first) == sum(map(len, starts))
        return max(ways) if distinct else sum(ways), first
    if name.startswith("GROUPREF"):
        return MAX_LINE if name == "GROUPREF" else _MAX_WAYS + 1, _ANY
    return 1, _characters(name, argument, dotall)


def _repeat(argument: Any, follow: frozenset[int], dotall: bool) -> tuple[int, frozenset[int]]:
    least, most, body = argument
    ways, first = _sequence(body, _ANY if body.getwidth()[0] == 0 else follow, dotall)
    if most > 1 and ways == 1:
        ways = _sequence(body, first | follow, dotall)[0]
    in_one_line = len(body) == 1 and body.getwidth() == (1, 1) and _NEWLINE not in first
    count = min(most, MAX_LINE if in_one_line else MAX_TEXT)
    # Where the next character tells whether the repeat goes on, the engine has nothing to retry.
    stops = max(count, 2) if least < most and first & follow else 1
    if least > MAX_TEXT or (most > 1 and body.getwidth()[0] == 0):
        return _MAX_WAYS + 1, _ANY
    return ways ** min(count, 32) * stops, first if least else first | follow


def _characters(name: str, argument: Any, dotall: bool) -> frozenset[int]:
    if name in ("LITERAL", "RANGE"):
        low, high = argument if name == "RANGE" else (argument, argument)
        codes = frozenset(range(min(low, _OTHER), min(high, _OTHER) + 1))
        # A few letters outside ASCII match i, k and s when case is ignored.
        cased = b"iksIKS" if _OTHER in codes else b""
        return codes.union(cased, bytes(codes).swapcase())
    if name == "CATEGORY":
        category = re.compile(_CATEGORIES[argument.name.rpartition("_")[2]])
        wanted = "_NOT_" not in argument.name
        return frozenset(code for code in _ANY if code == _OTHER or bool(category.match(chr(code))) == wanted)
    if name == "IN":
        negated = argument[0][0].name == "NEGATE"
        codes = frozenset().union(*(_characters(op.name, item, dotall) for op, item in argument[negated:]))
        return _ANY - (codes - {_OTHER, *b"iksIKS"}) if negated else codes
    if name == "NOT_LITERAL":
        return _ANY - {argument} | {_OTHER}
    return _ANY if dotall else _ANY - {_NEWLINE}
