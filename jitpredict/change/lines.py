"""The code in an edit's lines, and the keys by which lines are compared."""

import re

from jitpredict.change.edits import Edit
from jitpredict.change.moves import skeleton
from jitpredict.git.patches import Patch
from jitpredict.source.comments import Syntax, strip_comments, syntax_of
from jitpredict.source.languages import JAVASCRIPT, OPTIONAL_SEMICOLONS, extension
from jitpredict.source.source import ReadBlob, Version

_WHITESPACE = b" \t\r\f\v"
_ONE_QUOTE = bytes.maketrans(b"'", b'"')
_IMPORT_WORDS = (b"import", b"from", b"use", b"using", b"#include")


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


class SourceFile:
    """A changed file of production code. Comments, docstrings and Rust's inline tests are left out."""

    def __init__(self, patch: Patch, edits: list[Edit], read: ReadBlob) -> None:
        self.edits, self._syntax, self.language = edits, syntax_of(patch.path), extension(patch.path)
        self.old, self.new = Version(read, patch.old_blob, patch.path), Version(read, patch.blob, patch.path)
        self.path = patch.path
        self._alike_until: int | None = None

    def read_edits(self) -> None:
        is_rust = self.language == "rs" and self.edits
        old_tests, new_tests = (self.old.rust_tests(), self.new.rust_tests()) if is_rust else ([], [])
        for edit in self.edits:
            if edit.old_count:
                code = self._without_comments(edit, edit.deleted.replace(b"\n-", b"\n "), new=False)
                edit.old_code = _without_lines(code, edit.old, old_tests) if old_tests else code
                edit.old_keys = _keys(edit.old_code, self.language)
            if edit.new_count:
                code = self._without_comments(edit, edit.added.replace(b"\n+", b"\n "), new=True)
                if new_tests:
                    with_tests, code = code, _without_lines(code, edit.new, new_tests)
                    edit.tests = code != with_tests
                edit.new_code, edit.new_keys = code.split(b"\n"), _keys(code, self.language)

    def changes_code(self) -> bool:
        return any(edit.changes_code() for edit in self.edits)

    def may_be_layout(self) -> list[Edit]:
        """The edits that, alone or together, may be a formatter's work. It is a reason to look, no proof."""
        olds = [skeleton(b"".join(edit.old_keys)) for edit in self.edits]
        news = [skeleton(b"".join(edit.new_keys)) for edit in self.edits]
        old, new = b"".join(olds), b"".join(news)
        if bool(old) != bool(new):
            return []
        if self._regroups_imports() or (old == new and self.changes_code()):
            return self.edits
        found = [
            edit for edit, a, b in zip(self.edits, olds, news, strict=True) if a == b and _is_relaid(edit)
        ]
        # Git pairs the brackets of different statements, so one statement may lie in several edits.
        is_shuffled = found and len(old) == len(new) and sorted(old) == sorted(new)
        return self.edits if is_shuffled or len(found) * 2 > len(self.edits) else found

    def _regroups_imports(self) -> bool:
        starts = (b"".join(edit.old_keys[:2] or edit.new_keys[:2]) for edit in self.edits[:3])
        if not any(start.startswith(_IMPORT_WORDS) for start in starts):
            return False
        sides = zip(*((edit.old_code, b" ".join(edit.new_code)) for edit in self.edits), strict=True)
        return len({frozenset(re.findall(rb"\w+", b" ".join(side))) for side in sides}) == 1

    def _without_comments(self, edit: Edit, lines: bytes, new: bool) -> bytes:
        if syntax := self._syntax:
            text = _in_context(edit, lines)
            lead = self._lead(syntax, edit, new) if syntax.is_unclear(text) else b""
            code = syntax.strip(text, lead)
            if code != text:
                start = edit.before.count(b"\n")
                return b"\n".join(code.split(b"\n")[start : start + lines.count(b"\n")])
        return lines.replace(b"\n ", b"\n")[1:]

    def _lead(self, syntax: Syntax, edit: Edit, new: bool) -> bytes:
        """Up to the first edit that opens or closes something, the old side answers for both."""
        if self._alike_until is None:
            spanning = (each for each in self.edits if syntax.may_span(each.deleted + each.added))
            self._alike_until = next(spanning, self.edits[-1]).old
        side, line = (self.new, edit.new) if new and edit.old > self._alike_until else (self.old, edit.old)
        edit.lead = side.lead(syntax, line - edit.before.count(b"\n"))
        return edit.lead


def _is_relaid(edit: Edit) -> bool:
    """Whether its lines differ in more than spaces, or in spaces that may lie in a string."""
    if edit.old_keys != edit.new_keys:
        return any(edit.old_keys) and any(edit.new_keys) and edit.changes_code()
    return b'"' in b"".join(edit.old_keys) and edit.old_code.split() != b" ".join(edit.new_code).split()


def _in_context(edit: Edit, lines: bytes) -> bytes:
    """One side of an edit, marked as unchanged lines, as it stands in the file with the lines around it."""
    return (edit.before + lines + edit.after).replace(b"\n ", b"\n")[1:]


def _keys(code: bytes, language: str) -> list[bytes]:
    """The same for lines that a formatter turns into each other."""
    code = code.translate(_ONE_QUOTE, _WHITESPACE)
    if language in OPTIONAL_SEMICOLONS:
        code = code.replace(b";\n", b"\n").removesuffix(b";")
        if language in JAVASCRIPT and code.find(b")=>") >= 0:
            code = re.sub(rb"\(([\w$]++)\)=>", rb"\1=>", code)
    return code.split(b"\n")


def _without_lines(code: bytes, first: int, hidden: list[range]) -> bytes:
    lines = code.split(b"\n")
    for span in hidden:
        start, stop = max(0, span.start - first), min(len(lines), span.stop - first)
        if start < stop:
            lines[start:stop] = [b""] * (stop - start)
    return b"\n".join(lines)


def context_code(edit: Edit, path: str) -> tuple[list[bytes], list[bytes]]:
    """The unchanged lines before and after an edit, without comments and whitespace."""
    text = _in_context(edit, edit.deleted.replace(b"\n-", b"\n "))
    keys = strip_comments(path, text, edit.lead).translate(None, _WHITESPACE).split(b"\n") if text else []
    start = edit.before.count(b"\n")
    return keys[:start], keys[start + edit.old_count :]
