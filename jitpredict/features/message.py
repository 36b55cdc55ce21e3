"""Features of the commit message, which the pre-commit hook cannot see."""

from jitpredict.features.content import words_of

UNKNOWN = -1.0
"""The value of each while there is no message. Models are trained on it."""
MESSAGE_NAMES = ("fix", "message_words", "names_issue")


def message_words(message: str) -> list[bytes]:
    return words_of(message[:2000].lower().encode(errors="replace"))


def message_features(words: list[bytes] | None, fix: bool, issues: bool) -> dict[str, float]:
    if words is None:
        return dict.fromkeys(MESSAGE_NAMES, UNKNOWN)
    return {"fix": fix, "message_words": len(words), "names_issue": issues}
