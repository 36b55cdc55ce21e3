"""A file of tests without most of those that a change leaves alone, which is far quicker to read."""

import re
from collections.abc import Iterator
from functools import lru_cache

from jitpredict.change.change import FileChange
from jitpredict.source.lexer import lexer_of
from jitpredict.source.source import SOURCES_KEPT, Source

# Each is matched after the indentation, which is the first group.
_ABOVE = rb"(?:@|#|//|/\*|\[)"
"""A mark or a comment."""
_HEAD = (
    rb"(?:(?:async )?def test|func (?:\([^()\n]*+\) )?(?:[tT]est|Benchmark)|class Test|TEST\w*\("
    rb"|(?:await )?(?:t\.)?(?:it|test|describe|context|Run)[( ]['\"`]"
    rb"|public (?:void|async Task|function) [tT]est"
    rb"|(?:@Test\b.*|#\[(?:\w+::)?test\]|\[(?:Fact|Test)\])\n\1.)"
)
"""How a test or a group most often begins. One that begins otherwise is simply read."""
_INDENTED = rb"(?:\1[ \t].*+\n|\n)*+"
_LEAD = rb"(?:\1(?!%b)%b.*+\n%b(?:\1[)\]].*+\n)?){0,40}+" % (_HEAD, _ABOVE, _INDENTED)
_TEST = rb"%b\1%b.*+\n%b(?:\1(?:[{}()\]]|end\b).*+\n%b)*+" % (_LEAD, _HEAD, _INDENTED, _INDENTED)
_TESTS_BEFORE_ANOTHER = rb"\n[ \t})]*+;?\n(?=([ \t]*+)\S)((?:%b(?=%b\1%b))++)" % (_TEST, _LEAD, _HEAD)


def without_untouched_tests(file: FileChange) -> tuple[Source, Source]:
    """The old and the new version. Each line keeps its number.

    The last of several tests in a row always stays, and so shows what is done to their group or file.
    """
    return _without_tests_in(tuple(file.unchanged()), file.old, file.new)


@lru_cache(SOURCES_KEPT)  # A range's commit and the range as a whole often make the same change to a file.
def _without_tests_in(
    unchanged: tuple[tuple[range, int], ...], old: Source, new: Source
) -> tuple[Source, Source]:
    before, after = [*old.lines], [*new.lines]
    for run, shift in unchanged:
        for lines in _spare_tests(old, run):
            before[lines.start : lines.stop] = after[lines.start + shift : lines.stop + shift] = [b""] * len(
                lines
            )
    if before == old.lines:
        return old, new
    return Source.of_text(old.path, b"\n".join(before)), Source.of_text(new.path, b"\n".join(after))


def _spare_tests(source: Source, unchanged: range) -> Iterator[range]:
    lexer = lexer_of(source.language)
    text = b"\n".join([b"", *source.lines[unchanged.start : unchanged.stop], b""])
    line, done = unchanged.start, 1
    for tests in re.finditer(_TESTS_BEFORE_ANOTHER, text):
        first = line + text.count(b"\n", done, tests.start(2))
        line, done = first + tests[2].count(b"\n"), tests.end()
        if lexer and lexer.is_closed(source.lines[first:line]):
            yield range(first, line)
