"""What the user knows better than the messages: an issue tracker's export, and a list of commits."""

import csv
import io
import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple
from unicodedata import normalize

from jitpredict.day_and_month import year_first
from jitpredict.errors import JitError
from jitpredict.messages.citations import url_project
from jitpredict.project import MAX_EXPORT_BYTES

_GITHUB_COMMAND = "gh issue list --state all --limit 100000 --json number,labels,issueType,createdAt,url"
_BUG_WORDS = frozenset(("bug", "bugs", "defect", "regression", "crash", "bugfix", "vulnerability"))
_DENIALS = frozenset(("not", "no", "non", "notabug", "invalid", "duplicate"))
_KEY_COLUMNS = ("issue key", "key", "work item key")
_TYPE_COLUMNS = ("issue type", "type", "work type", "issuetype")

_DAYS = ("%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %m %d")
_TIMES = ("%I:%M %p", "%H:%M", "%H:%M:%S", "%I:%M:%S %p", "%H:%M:%S %z", "")
_REST_OF_DAY = 86_399


class Issue(NamedTuple):
    is_bug: bool | None
    """None if it has neither a type nor a label."""
    reported: int | None
    project: str = ""
    """The "owner/name" in its URL, if the export has that."""


class Issues(dict[str, Issue]):
    """By key: "#123" or "PROJ-123"."""

    def cited(self, keys: Iterable[str]) -> list[Issue]:
        """The issues that a message's `issue_keys` mean."""
        parts = (key.split(" ") for key in keys)
        return [self[key] for key, *url in parts if key in self and _is_own(self[key], url)]


def _is_own(issue: Issue, url: list[str]) -> bool:
    """A URL counts only if it is known to be this project's."""
    if not url:
        return True
    return url[0] == issue.project if issue.project else url[1:] == ["closed"]


def read_issues(name: str, data: bytes) -> Issues:
    """From GitHub's JSON or Jira's CSV. `name` is for messages."""
    try:
        text = _decode(data).lstrip()
        if not text:
            raise JitError("the file is empty; export the issues again")
        is_json = re.match(r"\[\s*[{\[\]]|\{|\[\s*$", text)
        return Issues(_read_github(text) if is_json else _read_jira(text))
    except JitError as error:
        raise JitError(f"{name}: {error}") from None


def read_fix_list(name: str, data: bytes) -> list[str]:
    """Hash prefixes, one a line. `#` starts a comment. A subject may follow, as in `git log --oneline`."""
    hashes: dict[str, None] = {}
    try:
        for number, line in enumerate(re.split(r"\r\n?|\n", _decode(data)), 1):
            for word in line.partition("#")[0].split(None, 1)[:1]:
                if not re.fullmatch(r"[0-9a-fA-F]{7,64}", word):
                    raise JitError(
                        f"line {number}: {word[:70]!r} is not a commit hash; "
                        "start each line with 7 or more of its digits, or with # for a comment"
                    )
                hashes[word.lower()] = None
    except JitError as error:
        raise JitError(f"{name}: {error}") from None
    return list(hashes)


def _decode(data: bytes) -> str:
    # The fields that matter are ASCII, so a stray byte in a summary or a comment does no harm.
    text = data.decode("utf-8-sig", "replace")
    if "\0" in text:
        raise JitError("not UTF-8 text; save it as UTF-8")
    return text


def _names_bug(label: str) -> bool:
    words = re.findall(r"[a-z]+", normalize("NFKC", label).lower())
    return not _BUG_WORDS.isdisjoint(words) and _DENIALS.isdisjoint(words)


def _read_github(text: str) -> dict[str, Issue]:
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise JitError(f"not valid JSON: {error}; export it again with: {_GITHUB_COMMAND}") from None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise JitError(f"not a list of issues; export one with: {_GITHUB_COMMAND}")
    bugs, created, projects = {}, {}, {}
    for position, record in enumerate(records, 1):
        number = re.fullmatch(r"#?(\d{1,9})(?:\.0)?", str(record.get("number")))
        if not number or not record.keys() & {"labels", "issueType"}:
            missing = "labels" if number else "number"
            raise JitError(f"entry {position} has no '{missing}'; export it with: {_GITHUB_COMMAND}")
        key = f"#{int(number[1])}"
        names = _names(record.get("issueType")) or _names(record.get("labels"))
        bugs[key] = any(map(_names_bug, names)) if names else None
        created[key] = str(record.get("createdAt") or "")
        projects[key] = url_project(str(record.get("url")).rpartition("/issues/")[0])
    return {key: Issue(bugs[key], date, projects[key]) for key, date in _read_dates(created).items()}


def _names(field: Any) -> list[str]:
    items = field if isinstance(field, list) else [field]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return [name for name in names if name and isinstance(name, str)]


def _read_jira(text: str) -> dict[str, Issue]:
    bugs, created = {}, {}
    columns: tuple[int, int, int | None] | None = None
    for row in _jira_rows(text):
        cells = [cell.strip() for cell in row]
        if sum(map(bool, cells)) < 2 and not any(re.fullmatch(r"\w+-\d+", cell) for cell in cells):
            continue  # an empty row, or a note under the table
        # Jira exports 1,000 issues at a time, and people join the files. Each has columns of its own.
        if _is_header(cells) or not columns:
            columns = _columns(cells)
            continue
        key_at, type_at, created_at = columns
        key = cells[key_at].upper() if key_at < len(cells) else ""
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*-\d+", key):
            raise JitError(f"{key[:40]!r} is not an issue key such as PROJ-123; correct or remove its row")
        if len(cells) <= max(type_at, created_at or 0) or not cells[type_at]:
            raise JitError(f"{key[:40]} has no type, or its row is cut short; export the file again")
        bugs[key] = _names_bug(cells[type_at])
        created[key] = "" if created_at is None else cells[created_at]
    return {key: Issue(bugs[key], date) for key, date in _read_dates(created).items()}


def _is_header(cells: list[str]) -> bool:
    names = {cell.lower() for cell in cells}
    return not names.isdisjoint(_KEY_COLUMNS) and not names.isdisjoint(_TYPE_COLUMNS)


def _columns(cells: list[str]) -> tuple[int, int, int | None]:
    """Where a header has the key, the type and the date."""
    header = [cell.lower() for cell in cells]
    key_at, type_at, created_at = (
        next((header.index(name) for name in names if name in header), None)
        for names in (_KEY_COLUMNS, _TYPE_COLUMNS, ("created",))
    )
    if key_at is None or type_at is None:
        raise JitError("no 'Issue Type' column; export from Jira with Issue key, Issue Type and Created")
    return key_at, type_at, created_at


def _jira_rows(text: str) -> list[list[str]]:
    """The header and the rows below it. The separator is the one that reveals the key's column."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_EXPORT_BYTES))  # descriptions hold whole logs
    stream = io.StringIO(text.replace("\ufeff", ""), newline="")
    try:
        for _ in range(20):  # a title may stand above the header
            line = stream.readline()
            for separator in ",;\t|":
                header = [cell.strip().lower() for cell in next(csv.reader([line], delimiter=separator), [])]
                if not set(header).isdisjoint(_KEY_COLUMNS):
                    _columns(header)
                    return [header, *csv.reader(stream, delimiter=separator, strict=True)]
    except csv.Error as error:
        raise JitError(f"not valid CSV: {error}; export the file again") from None
    if re.search(r'"number"\s*:', text):
        raise JitError("other text stands before the JSON; remove all that precedes its first [")
    raise JitError(f"no 'Issue key' column; give Jira's CSV export, or the output of: {_GITHUB_COMMAND}")


def _read_dates(texts: dict[str, str]) -> dict[str, int | None]:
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
            dates[key] = _parse_date(plain, layouts)
        if dates[key] is None:
            raise JitError(f"{key}: cannot read the date {texts[key][:40]!r}; write dates as YYYY-MM-DD")
    days = {key: date for key, date in dates.items() if date and not re.search(r":|\dT\d", texts[key])}
    return dates | {key: date + _REST_OF_DAY for key, date in days.items()}


def _parse_date(text: str, layouts: list[str]) -> int | None:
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
