"""Text from git, made harmless for where it is written."""

import json
import re

# Control characters, line separators, direction overrides, and the surrogates of undecodable bytes.
_UNSAFE = [*range(32), *range(127, 160), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_REPLACEMENTS = dict.fromkeys([*_UNSAFE, *range(0xDC80, 0xDD00)], "?") | {9: " "}


def plain(text: str) -> str:
    """One line that cannot steer a terminal, nor a CI runner, which obeys `##[` anywhere in a line."""
    text = text.replace("##[", "## [").replace("##vso[", "## vso[")
    return text if text.isprintable() else text.translate(_REPLACEMENTS)


def without_credentials(text: str) -> str:
    """Hides the user, password and query of each URL: any of them may be a token."""
    if "://" not in text:
        return text
    text = re.sub(r"://\S*@", "://***@", text)
    return re.sub(r"(://[^\s?]*\?)\S*[^\s:;')]", r"\1***", text)


def cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    text = plain(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def json_line(data: object) -> str:
    """JSON that no CI runner takes a command from. It reads back unchanged."""
    return json.dumps(data).replace("##", "#\\u0023") + "\n"
