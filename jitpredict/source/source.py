"""One side of a changed file, read whole only for what its hunks cannot tell."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cached_property

from jitpredict.source.comments import Syntax, syntax_of

ReadBlob = Callable[[str], bytes]

# An item at the margin, up to its brace. A brace that a quote or a comma follows is in a raw string.
_RUST_TESTS = (
    rb"\n#\[(?:cfg\((?:all\()?test\b.*|test\]\r?)\n(?:#\[.*\n){0,9}(?:pub\S* )?(?:mod|fn|impl)\b.*\{\r?(?=\n)"
    rb'(?:\n(?!\}(?!\s{0,20}[",])).*+)*(?:\n\})?'
)


class Version:
    def __init__(self, read: ReadBlob, blob: str, path: str = "") -> None:
        self._read, self.blob, self._path = read, blob, path
        self._line, self._lead = 0, b""

    @cached_property
    def content(self) -> bytes:
        return self._read(self.blob).removeprefix(BOM_UTF8) if self.blob else b""

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.content.split(b"\n")

    @cached_property
    def lines(self) -> list[bytes]:
        """What `proof` reads: Rust's inline tests and documentation strings are blank."""
        syntax = syntax_of(self._path)
        content = syntax.without_docs(self.content) if syntax else self.content
        lines = [*self._lines] if content is self.content else content.split(b"\n")
        for span in self.rust_tests() if self._path.endswith(".rs") else ():
            lines[span.start : span.stop] = [b""] * len(span)
        return lines

    def lead(self, syntax: Syntax, line: int) -> bytes:
        """See `Syntax.lead`. Lines must be asked for in order, so that the file is scanned once."""
        if line > self._line:
            self._lead = syntax.lead(self._lead + b"\n".join(self._lines[self._line : line]) + b"\n")
            self._line = line
        return self._lead

    def rust_tests(self) -> list[range]:
        """The lines of the tests that stand among the code."""
        content, line, done = b"\n" + self.content, 0, 0
        found = []
        for item in re.finditer(_RUST_TESTS, content):
            first = line + content.count(b"\n", done, item.start())
            line, done = first + item[0].count(b"\n"), item.end()
            found.append(range(first, line))
        return found
