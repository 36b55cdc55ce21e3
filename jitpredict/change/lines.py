"""The cheap pass over a patch: the code in each edit's lines, and the keys by which lines are compared."""

import re

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.moves import skeleton
from jitpredict.source.comments import Comments, comments_of, strip_comments
from jitpredict.source.languages import Language
from jitpredict.source.source import Source
from jitpredict.source.traits import Trait
from jitpredict.source.words import IMPORTING, code_words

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


def read_code(file: FileChange) -> None:
    """For production code: comments, docstrings and inline tests are left out."""
    stripper = _Stripper(file)
    has_tests = Trait.INLINE_TESTS in file.language.traits
    for edit in file.edits:
        if edit.old_count:
            code = stripper.code(edit, edit.deleted.replace(b"\n-", b"\n "), is_new=False)
            edit.old_code = _without_lines(code, edit.old, file.old.inline_tests) if has_tests else code
            edit.old_keys = _keys(edit.old_code, file.language)
        if edit.new_count:
            written = stripper.code(edit, edit.added.replace(b"\n+", b"\n "), is_new=True)
            code = _without_lines(written, edit.new, file.new.inline_tests) if has_tests else written
            edit.tests = code != written
            edit.new_code, edit.new_keys = code.split(b"\n"), _keys(code, file.language)


class _Stripper:
    """Takes the comments out of a file's edits. They must come in order, so that it is scanned only once."""

    def __init__(self, file: FileChange) -> None:
        self._file, self._comments = file, comments_of(file.language)
        self._alike_until: int | None = None
        self._scanned: dict[Source, tuple[int, bytes]] = {}

    def code(self, edit: Edit, lines: bytes, is_new: bool) -> bytes:
        if comments := self._comments:
            text = _in_context(edit, lines)
            lead = self._lead(comments, edit, is_new) if comments.is_unclear(text) else b""
            code = comments.strip(text, lead)
            if code != text:
                start = edit.before.count(b"\n")
                return b"\n".join(code.split(b"\n")[start : start + lines.count(b"\n")])
        return lines.replace(b"\n ", b"\n")[1:]

    def _lead(self, comments: Comments, edit: Edit, is_new: bool) -> bytes:
        """Up to the first edit that opens or closes something, the old side answers for both."""
        file = self._file
        if self._alike_until is None:
            spanning = (each for each in file.edits if comments.may_span(each.deleted + each.added))
            self._alike_until = next(spanning, file.edits[-1]).old
        side, first = (
            (file.new, edit.new) if is_new and edit.old > self._alike_until else (file.old, edit.old)
        )
        line = first - edit.before.count(b"\n")
        done, lead = self._scanned.get(side, (0, b""))
        if line > done:
            lead = comments.lead(lead + b"\n".join(side.lines[done:line]) + b"\n")
            self._scanned[side] = line, lead
        edit.lead = lead
        return lead


def doubtful_edits(file: FileChange) -> list[Edit]:
    """Those that, alone or together, may be a formatter's work. It is a reason to look, and no proof."""
    edits = file.edits
    olds = [skeleton(b"".join(edit.old_keys)) for edit in edits]
    news = [skeleton(b"".join(edit.new_keys)) for edit in edits]
    old, new = b"".join(olds), b"".join(news)
    if bool(old) != bool(new):
        return []
    if _regroups_imports(edits) or (old == new and file.changes_code()):
        return edits
    found = [edit for edit, a, b in zip(edits, olds, news, strict=True) if a == b and _is_relaid(edit)]
    # Git pairs the brackets of different statements, so one statement may lie in several edits.
    is_shuffled = found and len(old) == len(new) and sorted(old) == sorted(new)
    return edits if is_shuffled or len(found) * 2 > len(edits) else found


def _regroups_imports(edits: list[Edit]) -> bool:
    starts = (b"".join(edit.old_keys[:2] or edit.new_keys[:2]) for edit in edits[:3])
    if not any(start.startswith(tuple(IMPORTING)) for start in starts):
        return False
    old = b" ".join(edit.old_code for edit in edits)
    new = b" ".join(line for edit in edits for line in edit.new_code)
    return set(code_words(old)) == set(code_words(new))


def _is_relaid(edit: Edit) -> bool:
    """Whether its lines differ in more than spaces, or in spaces that may lie in a string."""
    if edit.old_keys != edit.new_keys:
        return any(edit.old_keys) and any(edit.new_keys) and edit.changes_code()
    return b'"' in b"".join(edit.old_keys) and edit.old_code.split() != b" ".join(edit.new_code).split()


def _in_context(edit: Edit, lines: bytes) -> bytes:
    """One side of an edit, marked as unchanged lines, as it stands in the file with the lines around it."""
    return (edit.before + lines + edit.after).replace(b"\n ", b"\n")[1:]


def _keys(code: bytes, language: Language) -> list[bytes]:
    """The same for lines that a formatter turns into each other."""
    code = code.translate(_ONE_QUOTE, _WHITESPACE)
    if Trait.OPTIONAL_SEMICOLONS in language.traits:
        code = code.replace(b";\n", b"\n").removesuffix(b";")
    if language.family == "javascript" and code.find(b")=>") >= 0:
        code = re.sub(rb"\(([\w$]++)\)=>", rb"\1=>", code)
    return code.split(b"\n")


def _without_lines(code: bytes, first: int, hidden: list[range]) -> bytes:
    lines = code.split(b"\n")
    for span in hidden:
        start, stop = max(0, span.start - first), min(len(lines), span.stop - first)
        if start < stop:
            lines[start:stop] = [b""] * (stop - start)
    return b"\n".join(lines)


def context_code(edit: Edit, language: Language) -> tuple[list[bytes], list[bytes]]:
    """The unchanged lines before and after an edit, without comments and whitespace."""
    text = _in_context(edit, edit.deleted.replace(b"\n-", b"\n "))
    keys = strip_comments(language, text, edit.lead).translate(None, _WHITESPACE).split(b"\n") if text else []
    start = edit.before.count(b"\n")
    return keys[:start], keys[start + edit.old_count :]
