"""Fitting counts, dates, subjects and lines of source into a sentence. Dates are in UTC."""

import time


def shortened(text: str, most: int) -> str:
    """At most this many characters, with dots in place of what is left out."""
    return text if len(text) <= most else text[: most - 3] + "..."


def counted(number: float, noun: str) -> str:
    plural = noun + ("es" if noun.endswith(("h", "x")) else "s")
    return f"{number:,.0f} {noun if number == 1 else plural}"


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{min(share, 0.99):.0%}"


def iso_date(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds))


def day(seconds: float) -> str:
    return iso_date(seconds).partition("T")[0]
