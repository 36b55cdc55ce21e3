"""The dates of a tracker's export, read with the standard library alone."""

import re
from datetime import UTC, datetime

from jitpredict.day_and_month import year_first
from jitpredict.errors import JitError

_DAYS = ("%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %m %d")
_TIMES = ("%I:%M %p", "%H:%M", "%H:%M:%S", "%I:%M:%S %p", "%H:%M:%S %z", "")
_REST_OF_DAY = 86_399


def read_dates(texts: dict[str, str]) -> dict[str, int | None]:
    """Epoch seconds for each issue's date; None if empty. No zone means UTC, and no time the day's end."""
    dates: dict[str, int | None] = dict.fromkeys(texts)
    layouts = [f"{day} {time}".strip() for day in _DAYS for time in _TIMES]
    for key, text in year_first(texts, lambda key: f"{key}: {texts[key][:40]!r}").items():
        if not text:
            continue
        plain = " ".join(re.sub(r"[/.,]|-(?!\d{4}$)|(?<!:\d\d)(?<! )-", " ", text[:60]).split())
        plain = re.sub(r"(?i)\bsept\b", "Sep", plain)  # as British and Australian Jira writes it
        try:
            dates[key] = _seconds(datetime.fromisoformat(texts[key]))
        except ValueError:
            dates[key] = _parse(plain, layouts)
        if dates[key] is None:
            raise JitError(f"{key}: cannot read the date {texts[key][:40]!r}; write dates as YYYY-MM-DD")
    days = {key: date for key, date in dates.items() if date and not re.search(r":|\dT\d", texts[key])}
    return dates | {key: date + _REST_OF_DAY for key, date in days.items()}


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
