"""The `Risk-Accepted: <reason>` trailer."""

import re

TRAILER = "Risk-Accepted"
_MAX_REASON = 500
# Any line counts, not only the last paragraph: a squash merge buries trailers, and git's indents them.
_LINE = re.compile(rf"(?:^|\n)( *+){TRAILER}[ \t]*:(.*(?:\n\1[ \t]+\S.*)*)", re.IGNORECASE)


def accepted_reason(message: str) -> str | None:
    """A reason needs a letter or a digit, and the placeholder of the gate's own advice is none."""
    for match in _LINE.finditer(message):
        reason = " ".join(match[2].split())
        if reason != "<reason>" and any(character.isalnum() for character in reason):
            return reason if len(reason) <= _MAX_REASON else reason[: _MAX_REASON - 3] + "..."
    return None
