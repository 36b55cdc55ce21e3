"""Cutting a subject or a line of source to fit a message."""


def shortened(text: str, most: int) -> str:
    """At most this many characters, with dots in place of what is left out."""
    return text if len(text) <= most else text[: most - 3] + "..."
