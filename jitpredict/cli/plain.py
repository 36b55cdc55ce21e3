"""Reading a plain command line without Typer, which takes longer to start than the quick commands to run."""

from collections.abc import Collection
from typing import Any


def split_options(
    args: list[str], valued: Collection[str], flags: Collection[str] = ()
) -> tuple[dict[str, Any], list[str]] | None:
    """Options by parameter name, and the other words. None for help and mistakes, which Typer explains."""
    options: dict[str, Any] = {}
    others = []
    words = iter(args)
    for word in words:
        name, equals, value = word.partition("=")
        key = name.removeprefix("--").replace("-", "_")
        if word in flags:
            options[key] = True
        elif name in valued and (value := value if equals else next(words, "")):
            options[key] = value
        elif word.startswith("-"):
            return None
        else:
            others.append(word)
    return options, others
