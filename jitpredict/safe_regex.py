"""Users' regular expressions, run in bounded time.

Python's engine has no time-out, and one would make results depend on the machine. So the text is capped, and
a pattern is refused if it could match one piece of text in too many ways.
"""

import re
import warnings

from jitpredict.errors import JitError
from jitpredict.regex_syntax import ANY, Items, Node, parse, width

FLAGS = re.IGNORECASE | re.MULTILINE
MAX_LINE = 500
MAX_TEXT = 10_000
# Room for two open-ended repeats within a line, as in `fix.*bug.*#\d+`, but not for three.
_MAX_WAYS = 4 * MAX_LINE**2
_MOST_COUNTED = 32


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
                ways += _sequence(parse(re.compile(pattern, FLAGS)), frozenset())[0]
        except (re.error, Warning, RecursionError, OverflowError, ValueError) as error:
            cause = ascii(str(error)[:100])[1:-1]
            raise JitError(f"{pattern[:60]!r} is not a regular expression: {cause}; correct it") from None
        if ways > _MAX_WAYS:
            raise JitError(f"{pattern[:60]!r} could hang; remove its nested or overlapping repeats")


def _sequence(items: Items, follow: frozenset[str]) -> tuple[int, frozenset[str]]:
    """A bound on the ways to match `items`, and the characters that can come first, given those after."""
    total = 1
    for node in reversed(items):
        ways, follow = _item(node, follow)
        total = min(total * ways, _MAX_WAYS + 1)
    return total, follow


def _item(node: Node, follow: frozenset[str]) -> tuple[int, frozenset[str]]:
    match node.kind:
        case "character":
            return 1, node.characters
        # An assertion can fail, so even one that ends the pattern makes the repeats before it retry.
        case "anchor":
            return 1, follow or ANY
        case "look":
            return _sequence(node.branches[0], frozenset())[0], follow or ANY
        case "reference":
            return MAX_LINE, ANY
        case "condition":
            return _MAX_WAYS + 1, ANY
        case "repeat":
            return _repeat(node.branches[0], node.least, node.most, follow)
    ways, starts = zip(*(_sequence(branch, follow) for branch in node.branches), strict=True)
    first = frozenset().union(*starts)
    distinct = all(starts) and len(first) == sum(map(len, starts))
    return max(ways) if distinct else sum(ways), first


def _repeat(body: Items, least: int, most: int, follow: frozenset[str]) -> tuple[int, frozenset[str]]:
    shortest, longest = width(body)
    if least > MAX_TEXT or (most > 1 and not shortest):
        return _MAX_WAYS + 1, ANY
    # A few optional rounds that end the pattern cannot fail, so no round makes an earlier one retry.
    settled = most <= 1 or (not follow and least <= 1 and most <= _MOST_COUNTED)
    ways, first = _sequence(body, ANY if not shortest else follow if settled else follow | _first(body))
    in_one_line = shortest == longest == 1 and "\n" not in first
    count = min(most, MAX_LINE if in_one_line else MAX_TEXT)
    # Where the next character tells whether the repeat goes on, the engine has nothing to retry.
    stops = max(count, 2) if least < most and first & follow else 1
    return ways ** min(count, _MOST_COUNTED) * stops, first if least else first | follow


def _first(items: Items) -> frozenset[str]:
    """The characters that `items` can start with."""
    first: frozenset[str] = frozenset()
    for node in items:
        if node.kind != "look":
            first = first.union(
                ANY if node.kind == "reference" else node.characters, *map(_first, node.branches)
            )
        if node.width[0]:
            break
    return first
