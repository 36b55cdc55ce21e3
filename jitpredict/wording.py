"""Fitting counts, subjects and lines of source into a sentence."""


def shortened(text: str, most: int) -> str:
    """At most this many characters, with dots in place of what is left out."""
    return text if len(text) <= most else text[: most - 3] + "..."


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}" + ("" if number == 1 else "es" if noun.endswith(("h", "x")) else "s")
