"""Where spaces and quotes, which the comparison of lines overlooks, do change what code means."""

import re

from jitpredict.diff.edits import Edit
from jitpredict.diff.languages import (
    CALLS_WITHOUT_BRACKETS,
    EQUAL_QUOTES,
    EXPANDING_QUOTES,
    PYTHON,
    SHELL,
    extension,
)
from jitpredict.diff.syntax import strip_comments

_LITERAL = rb"""(["'`])((?:[^"'`\\\n]++|(?!\1)["'`]|\\.)*)(\1?)"""
_RUST_LIFETIME = rb"'(?=\w++(?!'))"
_EXPANDS = rb"[$@`\\]|#\{"
_ENDS_STATEMENT = rb"""[\w)\]}"'](?<!\band)(?<!\bor)(?<!\bnot)(?<!\bin)\s*\Z"""
_STARTS_STATEMENT = rb"""\s*+(?!(?:and|or|not|in|is)\b|(?:if|for|else)\b(?!.*:\s*$)|\w+["']|.*,\s*$)[^\W\d]"""


def strings(path: str, code: bytes) -> bytes:
    """What the string literals in some code hold, however they are quoted, escaped or split."""
    language, held = extension(path), []
    if language == "rs":
        code = re.sub(_RUST_LIFETIME, b"", code)
    for quote, text, closed in re.findall(_LITERAL, code):
        if not closed:  # An apostrophe, or a string of several lines.
            continue
        if quote == b"`":
            text = re.sub(rb"\$\{[^}]{0,200}+\}", b"$", text)
        text = text.replace(b"\\'", b"'").replace(b'\\"', b'"')
        either = language in EQUAL_QUOTES or (language in EXPANDING_QUOTES and not re.search(_EXPANDS, text))
        held.append(text if either else quote + text)
    if language in SHELL:  # There a bare word is a string too.
        held.append(b" ".join(re.findall(rb"[\w/.*~-]+", code)))
    return b"".join(held)


def only_call_brackets_differ(path: str, old: bytes, new: bytes) -> bool:
    """`f x` and `f(x)`. The two are already known to differ in nothing but brackets and spaces."""
    if extension(path) not in CALLS_WITHOUT_BRACKETS or old.count(b"(") == new.count(b"("):
        return False
    old_groups, new_groups = (
        [re.sub(rb"\W", b"", piece) for piece in re.split(rb"(?<![\w!?.])\(", code)] for code in (old, new)
    )
    return old_groups == new_groups


def unlink_changed_meaning(file: int, path: str, edit: Edit) -> None:
    """A line that stays in its edit is new after all if its block changed, or a string in it did."""
    if edit.old_keys == edit.new_keys and extension(path) in PYTHON and _changes_block(path, edit):
        edit.sources.clear()
        edit.survivors.clear()
    elif extension(path) in SHELL or b'"' in (keys := b"".join(edit.old_keys)) or b"`" in keys:
        _unlink_changed_strings(file, path, edit)


def _unlink_changed_strings(file: int, path: str, edit: Edit) -> None:
    old_code = edit.old_code.split(b"\n")
    for offset, (source, line) in list(edit.sources.items()):
        at = line - edit.old
        if source == file and 0 <= at < edit.old_count and edit.old_keys[at] == edit.new_keys[offset]:
            old, new = old_code[at].strip(), edit.new_code[offset].strip()
            if old != new and strings(path, old) != strings(path, new):
                del edit.sources[offset]
                edit.survivors.discard(at)


def _changes_block(path: str, edit: Edit) -> bool:
    """Whether an edit that only indents Python takes a statement into or out of the block above it."""
    old, new = (
        next(filter(bytes.strip, lines), b"") for lines in (edit.old_code.split(b"\n"), edit.new_code)
    )
    if any(_indent(old, tab) == _indent(new, tab) for tab in (4, 8)):
        return False
    above = strip_comments(path, edit.before.replace(b"\n ", b"\n"), edit.lead)
    last = above.rstrip().rpartition(b"\n")[2].partition(b"  #")[0]
    return bool(re.search(_ENDS_STATEMENT, last) and re.match(_STARTS_STATEMENT, new))


def _indent(line: bytes, tab: int) -> int:
    line = line.expandtabs(tab)
    return len(line) - len(line.lstrip())
