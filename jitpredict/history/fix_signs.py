"""What one commit shows of being a fix, apart from `Row.fix`: its subject, its tests and its changelog.

It is stored, and `labels.fixes` weighs it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.messages.citations import issue_keys
from jitpredict.messages.subjects import CHORE, FIX, read_subject
from jitpredict.messages.words import regex, rule, words_of
from jitpredict.source.kinds import CONFIG, DOCS, TEST

Entry = tuple[bool, tuple[str, ...]]
"""Whether it records a fix, and the issues that it cites."""

_NAMES = ("changes", "changelog", "news", "history", "release-notes", "release_notes", "releasenotes")
_MOST_LINES = 40
"""More than this is a release's notes or a reformat, not news of one change."""
_ACTION = r"<action\s([^<>]*)>"  # Maven's changes.xml
_ITEM = r" {0,8}(?:[-*+] +|<li>)(.+)"
_HEADING = r"#+ *(.+)|\*\*(.+)\*\*:?|([A-Za-z ]{3,20}):?"


class FixSigns(NamedTuple):
    verdict: int = CHORE
    """What the subject says, as `FixRules.verdict` reads it."""
    code_added: int = 0
    """Fresh lines of production code."""
    tested: bool = False
    """It adds lines to a test."""
    entries: tuple[Entry, ...] = ()


def read_signs(verdict: int, files: Sequence[FileChange], code_added: int) -> tuple[object, ...]:
    """`FixSigns`, as a plain tuple for the store."""
    tested = any(
        edit.new_count > edit.old_count for file in files if file.kind == TEST for edit in file.edits
    )
    return verdict, code_added, tested, tuple(entry for file in files for entry in _changelog_entries(file))


def _changelog_entries(file: FileChange) -> list[Entry]:
    if file.kind not in (DOCS, CONFIG) or not file.patch.old_blob:
        return []
    name = file.patch.path.rpartition("/")[2].lower()
    if not name.startswith(_NAMES) or sum(edit.new_count for edit in file.edits) > _MOST_LINES:
        return []
    read = _actions if name.endswith(".xml") else _items
    return [entry for edit in file.edits if edit.new_count > edit.old_count for entry in read(edit)]


def _text(lines: bytes) -> list[str]:
    return [line[1:300].rstrip() for line in lines.decode(errors="replace").split("\n")[1:]]


def _actions(edit: Edit) -> Iterator[Entry]:
    for attributes in regex(_ACTION).findall(" ".join(_text(edit.added))):
        yield 'type="fix"' in attributes.replace("'", '"'), tuple(issue_keys(attributes))


def _items(edit: Edit) -> Iterator[Entry]:
    context, under_fixes = edit.before.count(b"\n"), False
    for at, line in enumerate(_text(edit.before + edit.added)):
        if heading := regex(_HEADING).fullmatch(line):
            under_fixes = rule("fix type").found(words_of(heading[0]))
        elif at >= context and (item := regex(_ITEM).match(line)):
            verdict = read_subject(item[1])
            says_fix = verdict == FIX and rule("fix type").found(words_of(item[1])[:4])
            yield says_fix or (under_fixes and verdict != CHORE), tuple(issue_keys(item[1]))
