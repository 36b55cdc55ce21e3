"""Dates such as 03/04/2021. A whole column is read at once, as one date can settle another's order."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from jitpredict.errors import JitError

Key = TypeVar("Key")

_DATE = re.compile(r"([0-9]{1,2})([-/. ]) ?([0-9]{1,2})[-/. ] ?([0-9]{4}|[0-9]{2})\b")


def year_first(texts: Mapping[Key, str], describe: Callable[[Key], str]) -> dict[Key, str]:
    """The texts with each such date as YYYY-MM-DD. `describe` names the date that a refusal is about."""
    dates = {key: date for key, text in texts.items() if (date := _DATE.match(text))}
    day_first = any(int(date[1]) > 12 for date in dates.values())
    month_first = any(int(date[3]) > 12 for date in dates.values())
    # Only day-first cultures write dots.
    day_first |= not month_first and all(date[2] == "." for date in dates.values())
    rewritten = dict(texts)
    for key, date in dates.items():
        if day_first == month_first and int(date[1]) != int(date[3]):
            raise JitError(f"{describe(key)} could be day first or month first; write dates as YYYY-MM-DD")
        day, month = (date[1], date[3]) if day_first else (date[3], date[1])
        century = "" if len(date[4]) == 4 else "19" if date[4] >= "70" else "20"
        rewritten[key] = f"{century}{date[4]}-{month:0>2}-{day:0>2}{date.string[date.end() :]}"
    return rewritten
