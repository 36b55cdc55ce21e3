"""A changed file's two sides, and how the lines of one lie in the other."""

from bisect import bisect_right
from functools import cached_property
from itertools import pairwise

from jitpredict.change.change import FileChange
from jitpredict.change.edits import Edit
from jitpredict.hazards.kinds.guard_removed.dialects import Dialect
from jitpredict.hazards.kinds.guard_removed.guards import Source
from jitpredict.hazards.retouch import is_retouched
from jitpredict.source.functions import Definition
from jitpredict.source.lexer import lexer_of, tokenize
from jitpredict.source.source import ReadBlob

_WINDOW = 120
_REACH = 30
"""The lines on each side that stand in for the function of code that is in none."""


class Revision:
    def __init__(self, file: FileChange, doubtful: list[Edit], dialect: Dialect, read: ReadBlob) -> None:
        """Only the lines around the `doubtful` edits are made into tokens."""
        self.file, self.path, self._dialect, self._read = file, file.patch.path, dialect, read
        self._starts = [edit.old for edit in file.edits]
        self._text = self._live(file.patch.old_blob)
        self._window = range(
            max(0, doubtful[0].old - _WINDOW), doubtful[-1].old + doubtful[-1].old_count + _WINDOW
        )
        self.old = self._source(self._text.split(b"\n"), self._window)
        self.added = {line for edit in file.edits for line in edit.new_lines()}

    @cached_property
    def new_lines(self) -> list[bytes]:
        return self._live(self.file.patch.blob).split(b"\n")

    @cached_property
    def new(self) -> Source:
        return self._source(self.new_lines, self.span(self._window))

    def _source(self, lines: list[bytes], window: range) -> Source:
        lexer = lexer_of(self.file.language)
        start = lexer.closed_lines(lines[: window.start]) if lexer and window.start else 0
        return Source(
            tokenize(self.file.language, b"\n".join(lines[start : window.stop]), start), self._dialect
        )

    def _live(self, blob: str) -> bytes:
        return b"\n".join(
            (self.file.old if blob == self.file.patch.old_blob else self.file.new).production_lines
        )

    def _edit_before(self, line: int) -> Edit | None:
        at = bisect_right(self._starts, line)
        return self.file.edits[at - 1] if at else None

    def edit_of(self, line: int) -> Edit | None:
        """The one that deletes this old line."""
        edit = self._edit_before(line)
        return edit if edit and line < edit.old + edit.old_count else None

    def place(self, line: int) -> int:
        """The new line that stands where this old one did."""
        edit = self._edit_before(line)
        if not edit:
            return line
        past = line - edit.old - edit.old_count
        return edit.new if past < 0 else edit.new + edit.new_count + past

    def span(self, lines: range) -> range:
        """The new lines that stand where these old ones did."""
        edit = self.edit_of(lines.stop - 1)
        return range(
            self.place(lines.start), edit.new + edit.new_count if edit else self.place(lines.stop - 1) + 1
        )

    @cached_property
    def new_calls(self) -> set[bytes]:
        """What the file calls now, and did not name before."""
        calls = {name for name, following in pairwise(self.new.texts) if following == b"("}
        return calls.difference(self.old.texts)

    def is_gone(self, line: int) -> bool:
        """Whether an old line's code is deleted, rewritten or inside a comment now."""
        if edit := self.edit_of(line):
            return line - edit.old not in edit.survivors
        at = self.place(line)
        return bool(self.old.on(range(line, line + 1))) and not self.new.on(range(at, at + 1))

    def retouch_of(self, line: int) -> int | None:
        """The new line that this old one became, if it is among an edit's last and only retouched."""
        if not (edit := self.edit_of(line)) or (back := edit.old + edit.old_count - line) > edit.new_count:
            return None
        now = edit.new + edit.new_count - back
        sides = ((self.old, line), (self.new, now))
        return (
            now if is_retouched(*(b" ".join(s.words(s.on(range(at, at + 1)))) for s, at in sides)) else None
        )

    @cached_property
    def _functions(self) -> list[Definition]:
        return self.file.old.functions

    def loses_function(self, apart_from: list[bytes]) -> bool:
        """Whether the file no longer has the name of some function."""
        text = b"\n".join(self.new_lines)
        names = (each.name.encode() for each in self._functions if self.edit_of(each.lines.start))
        return any(name not in text and name not in apart_from for name in names)

    def around(self, line: int) -> tuple[str, range]:
        """The name and the lines of the function that held an old line."""
        for each in reversed(self._functions):
            if line in each.lines:
                first, stop = (
                    max(each.lines.start, self._window.start),
                    min(each.lines.stop, self._window.stop),
                )
                return each.name, range(first, stop)
        return "", range(max(0, line - _REACH), line + _REACH)
