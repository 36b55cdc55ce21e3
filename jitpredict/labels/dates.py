"""The dates of a tracker's export. A whole column is read at once, as one date can settle another's order."""

import re
from datetime import UTC, datetime

from jitpredict.errors import JitError

_DAYS = ("%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %m %d")
_AMBIGUOUS_DAYS = ("%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y")
_TIMES = ("%I:%M %p", "%H:%M", "%H:%M:%S", "%I:%M:%S %p", "%H:%M:%S %z", "")
_REST_OF_DAY = 86_399


def read_dates(texts: dict[str, str]) -> dict[str, int | None]:
    """Epoch seconds for each issue's date; None if empty. No zone means UTC, and no time the day's end."""
    dates: dict[str, int | None] = dict.fromkeys(texts)
    layouts = [f"{day} {time}".strip() for day in _DAYS for time in _TIMES]
    numeric = {}
    for key, text in texts.items():
        if not text:
            continue
        plain = " ".join(re.sub(r"[/.,]|-(?!\d{4}$)|(?<!:\d\d)(?<! )-", " ", text[:60]).split())
        plain = re.sub(r"(?i)\bsept\b", "Sep", plain)  # as British and Australian Jira writes it
        if re.match(r"\d\d? \d\d? \d", plain):
            numeric[key] = plain
            continue
        try:
            dates[key] = _seconds(datetime.fromisoformat(text))
        except ValueError:
            dates[key] = _parse(plain, layouts)
        if dates[key] is None:
            raise _unreadable(key, text)
    dates |= _read_numeric(numeric, texts)
    days = {key: date for key, date in dates.items() if date and not re.search(r":|\dT\d", texts[key])}
    return dates | {key: date + _REST_OF_DAY for key, date in days.items()}


def _read_numeric(numeric: dict[str, str], texts: dict[str, str]) -> dict[str, int | None]:
    readings = []
    for order in ("%d %m", "%m %d"):
        layouts = [f"{day} {time}".strip() for day in _AMBIGUOUS_DAYS if order in day for time in _TIMES]
        reading = {}
        for key, plain in numeric.items():
            reading[key] = _parse(plain, layouts)
            if reading[key] is None:
                break
        else:
            readings.append(reading)
    if not readings:
        raise _unreadable(key, texts[key])
    # Only day-first cultures write dots.
    for key, date in readings[0].items():
        if date != readings[-1][key] and "." not in texts[key][:3]:
            raise JitError(
                f"{key}: {texts[key][:40]!r} could be day first or month first; write dates as 2021-03-12"
            )
    return readings[0]


def _parse(text: str, layouts: list[str]) -> int | None:
    for at, layout in enumerate(layouts):
        try:
            moment = datetime.strptime(text, layout)
        except ValueError:
            continue
        layouts.insert(0, layouts.pop(at))  # the next date most likely has the same layout
        return _seconds(moment)
    return None


def _seconds(moment: datetime) -> int:
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _unreadable(key: str, text: str) -> JitError:
    return JitError(f"{key}: cannot read the date {text[:40]!r} with the others; write dates as 2021-03-12")
