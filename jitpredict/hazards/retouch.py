"""Whether a line is only retouched, so that it is still the code that a check above it guarded."""

import re

CHECKING = rb"check|valid|ensure|require|assert|verif|guard|saniti|safe|escape|must|authori[sz]"
"""In the name of a helper that may take a check's place."""
_TOLERANT = rb"try|maybe|option|default|null|none|exist|_if|_or_"


def is_retouched(old: bytes, new: bytes) -> bool:
    """One word differs. A call must keep its name within the new one, and not take on the checking."""
    before, after = (re.findall(rb"\w+|\S", line) for line in (old, new))
    if len(before) != len(after) or len(before) < 3:
        return False
    differing = [at for at, word in enumerate(before) if word != after[at]]
    if len(differing) != 1:
        return False
    at = differing[0]
    was, now = before[at].lower(), after[at].lower()
    is_same_call = before[at + 1 : at + 2] != [b"("] or was in now or now in was
    are_words = all(word.replace(b"_", b"").isalnum() for word in (was, now))
    return are_words and is_same_call and not re.search(CHECKING + b"|" + _TOLERANT, now)
