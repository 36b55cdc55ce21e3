"""A file of tests without the insides of those that a change leaves alone, which is far quicker to read."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from jitpredict.change.change import FileChange
from jitpredict.source.source import Source

# In an outline: a first line that opens a block, and the lines that are indented under it.
_TEST = (
    rb'(?m)^([ \t]*+)(?:(?:async )?(?:def|func) [tT]est|(?:it|test)\("",|public void \w+\(\)).*[:{]\n'
    rb"((?:(?:[ \t]*+\n)*+(?:\1[ \t]++\S|\0).*+\n)++)"
)
_BRACKETS = ((b"(", b")"), (b"[", b"]"), (b"{", b"}"))


def hollowed(file: FileChange) -> tuple[Source, Source]:
    """The old and the new version. Each line keeps its number."""
    old, new = dict(_tests(file.old)), dict(_tests(file.new))
    before, after = Counter(old.values()), Counter(new.values())
    untouched = {text for text in before if before[text] == after[text]}
    return _without(file.old, old, untouched), _without(file.new, new, untouched)


def _tests(source: Source) -> Iterator[tuple[range, bytes]]:
    """The lines inside each, and all of its text."""
    line = done = 0
    for test in re.finditer(_TEST, source.outline):
        line += source.outline.count(b"\n", done, test.start())
        done, inside = test.start(), test[2]
        is_closed = all(inside.count(opener) == inside.count(closer) for opener, closer in _BRACKETS)
        if is_closed and source.lines[line].endswith((b":", b"{")):
            lines = range(line + 1, line + 1 + inside.count(b"\n"))
            yield lines, b"\n".join(source.lines[line : lines.stop])


def _without(source: Source, tests: dict[range, bytes], untouched: Container[bytes]) -> Source:
    lines = [*source.lines]
    for inside, text in tests.items():
        if text in untouched:
            lines[inside.start : inside.stop] = [b""] * len(inside)
    return Source.of_text(source.path, b"\n".join(lines))
