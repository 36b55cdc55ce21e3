"""The code in an edit's lines, and the keys by which lines are compared."""

import re
from collections.abc import Container

from jitpredict.git.patches import Patch
from jitpredict.history.edits import Edit
from jitpredict.history.languages import JAVASCRIPT, OPTIONAL_SEMICOLONS, extension
from jitpredict.history.syntax import Syntax, strip_comments, syntax_of
from jitpredict.history.version import ReadBlob, Version

_WHITESPACE = b" \t\r\f\v"
_ONE_QUOTE = bytes.maketrans(b"'", b'"')


def read_text(edits: list[Edit], one_quote: bool) -> None:
    """For a file that is not production code: all of it counts."""
    table = _ONE_QUOTE if one_quote else None
    for edit in edits:
        if edit.old_count:
            edit.old_code = edit.deleted.replace(b"\n-", b"\n")[1:]
            edit.old_keys = edit.old_code.translate(table, _WHITESPACE).split(b"\n")
        if edit.new_count:
            added = edit.added.replace(b"\n+", b"\n")[1:]
            edit.new_code = edit.new_keys = added.translate(table, _WHITESPACE).split(b"\n")


def read_code(patch: Patch, edits: list[Edit], read: ReadBlob) -> None:
    """Comments, docstrings and Rust's inline tests are left out."""
    syntax, language = syntax_of(patch.path), extension(patch.path)
    old, new = Version(read, patch.old_blob), Version(read, patch.blob)
    old_tests, new_tests = (side.rust_tests() if language == "rs" and edits else set() for side in (old, new))
    for edit in edits:
        if edit.old_count:
            code = _without_comments(edit, edit.deleted.replace(b"\n-", b"\n "), syntax, old, edit.old)
            edit.old_code = _without_lines(code, edit.old, old_tests) if old_tests else code
            edit.old_keys = _keys(edit.old_code, language)
        if edit.new_count:
            code = _without_comments(edit, edit.added.replace(b"\n+", b"\n "), syntax, new, edit.new)
            if new_tests:
                edit.tests = not new_tests.isdisjoint(edit.new_lines())
                code = _without_lines(code, edit.new, new_tests)
            edit.new_code, edit.new_keys = code.split(b"\n"), _keys(code, language)


def _keys(code: bytes, language: str) -> list[bytes]:
    """The same for lines that a formatter turns into each other."""
    code = code.translate(_ONE_QUOTE, _WHITESPACE)
    if language in OPTIONAL_SEMICOLONS:
        code = b"\n%b\n" % code
        code = code.replace(b";\n", b"\n").replace(b"\n;", b"\n")[1:-1]
        if language in JAVASCRIPT and code.find(b")=>") >= 0:
            code = re.sub(rb"\(([\w$]++)\)=>", rb"\1=>", code)
    return code.split(b"\n")


def _without_comments(edit: Edit, lines: bytes, syntax: Syntax | None, version: Version, line: int) -> bytes:
    if syntax:
        text = (edit.before + lines + edit.after).replace(b"\n ", b"\n")[1:]
        start, lead = edit.before.count(b"\n"), b""
        if syntax.is_unclear(text):
            lead = edit.lead = version.lead(syntax, line - start)
        code = syntax.strip(text, lead)
        if code != text:
            return b"\n".join(code.split(b"\n")[start : start + lines.count(b"\n")])
    return lines.replace(b"\n ", b"\n")[1:]


def _without_lines(code: bytes, first: int, hidden: Container[int]) -> bytes:
    return b"\n".join([b"" if at in hidden else line for at, line in enumerate(code.split(b"\n"), first)])


def context_code(edit: Edit, path: str) -> tuple[list[bytes], list[bytes]]:
    """The unchanged lines before and after an edit, without comments and whitespace."""
    text = (edit.before + edit.deleted.replace(b"\n-", b"\n ") + edit.after).replace(b"\n ", b"\n")[1:]
    keys = strip_comments(path, text, edit.lead).translate(None, _WHITESPACE).split(b"\n") if text else []
    start = edit.before.count(b"\n")
    return keys[:start], keys[start + edit.old_count :]
