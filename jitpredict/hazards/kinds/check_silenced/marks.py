"""What one line shows: a linter switched off, an error discarded, or a question whether tests are running."""

import re
from collections.abc import Iterator

from jitpredict.change.change import Change, FileChange
from jitpredict.hazards.hazard import Fact, quoted
from jitpredict.hazards.kinds.check_silenced.lines import added, deleted, gained, squeezed
from jitpredict.source.conventions import PRODUCTION
from jitpredict.source.words import code_words

_FOR_A_FILE = rb"""(?x) ^\s*+(?: //\s*@ts-nocheck | /\*\s*eslint-disable\s*\*/ | \#!\[allow\(.*
    | \#\s*(?:(?:ruff|flake8):\s*noqa | mypy:\s*(?:ignore-errors|disable) | pylint:\s*skip-file).*
    | //\s*(?:biome-ignore-all|lint:file-ignore).* | //\s*phpcs:ignoreFile | @file:Suppress.* )"""
_FOR_SOME_CODE = rb"""(?x)
      \#\s*+(?:noqa|nosec|(?:type|pyright|ty):\s*ignore|(?:pylint|rubocop):\s*disable|shellcheck\ disable)\b.*
    | /[/*]\*?\s*+(?:@ts-ignore|@ts-expect-error|(?:es|ox)lint-disable|biome-ignore|nolint|NOLINT(?!END)
        |lint:ignore|\#nosec|swiftlint:disable|phpcs:(?:ignore|disable)|@phpstan-ignore|@psalm-suppress).*
    | ^\s*+(?:\#\[allow\(|@Suppress(?:Warnings|Lint|FBWarnings)?\(|\[SuppressMessage
        |\#pragma\ warning\ disable).*"""
OR_TRUE = rb"\|\|\s*+(?:true\b|exit 0\b|:(?!\S))"
_DISCARDS = {
    "javascript": rb"\.catch\(\s*(?:(?:\(\w*\)|\w+)\s*=>\s*(?:\{\s*\}|null|undefined|void 0)|noop)\s*\)",
    "ruby": rb"\brescue nil\b",
    "shell": OR_TRUE,
}
"""What is put after a call to discard its error."""
_UNNAMED_ERRORS = {
    "go": (rb"\b_ :?= (\w[\w.]*+\(.*\))", rb"\berr :?= (\w[\w.]*+\(.*\))"),
    "rust": (rb"\blet _ = (.*\));", rb"^\s*+(.*\))\?;"),
}
"""A call whose error gets no name, and one whose error is kept."""
_UNDER_TEST = rb"""(?x) PYTEST_(?:CURRENT_TEST|VERSION)
    | ["'](?:pytest|unittest)["']\ (?:not\ )?in\ sys\.modules
    | _ENV\W{0,3}[!=]==?\s*["']test["'] | env\.(?:JEST_WORKER_ID|VITEST)\b | \btesting\.Testing\(\)
    | Lookup\("test\.v"\) | Rails\.env\.test\? | \bcfg!\(test\) | runningUnitTests\(\)"""


def find(file: FileChange, change: Change) -> Iterator[Fact]:
    if found := list(_suppressions(file)):
        more = f" (and {len(found) - 1} more in this file)" if found[1:] else ""
        yield found[0]._replace(message=found[0].message + more, what=found[0].message)
    if file.kind == PRODUCTION:
        yield from _questions(file)
        if pattern := _DISCARDS.get(file.language.family):
            yield from discards(pattern, file)
        if patterns := _UNNAMED_ERRORS.get(file.language.family):
            yield from _unnamed_errors(file, *patterns)


def _suppressions(file: FileChange) -> Iterator[Fact]:
    whole, partial = dict(gained(_FOR_A_FILE, file)), dict(gained(_FOR_SOME_CODE, file))
    if not whole and not partial:
        return
    outline = file.new.outline.split(b"\n")
    fresh, gone = dict(added(file)), {squeezed(text) for _, text in deleted(file)}
    rewritten = {number for number, text in fresh.items() if squeezed(text) not in gone}
    for number, mark in sorted((partial | whole).items()):
        if outline[number].startswith(b"\0"):  # It lies within a string.
            continue
        if number in whole:
            yield Fact(file.path, number + 1, f"switches a check off for the file with {quoted(mark[0])}")
            continue
        code = mark.string[: mark.start()].strip().removesuffix(b"{")
        stays = squeezed(code) in gone
        if not code and (below := _code_below(file, outline, number)):
            code, stays = file.new.lines[below.start], rewritten.isdisjoint(below)
        if code and stays:
            yield Fact(file.path, number + 1, f"puts {quoted(mark[0])} on the existing {quoted(code)}")


def _code_below(file: FileChange, outline: list[bytes], number: int) -> range:
    """The next line of code, with the rest of its function if it begins one."""
    following = range(number + 1, len(file.new.lines))
    first = next((each for each in following if outline[each].strip()), None)
    if first is None:
        return range(0)
    function = file.new.function_at(first)
    return range(first, function.lines.stop if function and function.lines.start >= number else first + 1)


def discards(pattern: bytes, file: FileChange) -> Iterator[Fact]:
    """What the pattern matches, where it is put after code that was there before."""
    fresh = dict(added(file))
    gone = {squeezed(re.split(rb"\.catch\(", text)[0]) for _, text in deleted(file)}
    for number, ending in gained(pattern, file):
        code = ending.string[: ending.start()].rstrip().removesuffix(b"2>/dev/null")
        stays = squeezed(code) in gone
        if not code.strip():
            code = file.new.lines[number - 1]
            stays = number - 1 not in fresh or squeezed(code) in gone
        if stays:
            yield Fact(
                file.path, number + 1, f"discards a failure of {quoted(code)} with {quoted(ending[0])}"
            )


def _unnamed_errors(file: FileChange, unnamed: bytes, kept: bytes) -> Iterator[Fact]:
    checked = {call[1] for _, text in deleted(file) if (call := re.search(kept, text))}
    checked -= {call[1] for _, text in added(file) if (call := re.search(kept, text))}
    for number, call in gained(unnamed, file):
        if call[1] in checked:
            yield Fact(file.path, number + 1, f"now assigns the error of {quoted(call[1])} to `_`")


def _questions(file: FileChange) -> Iterator[Fact]:
    code = {number: text for edit in file.edits for number, text in enumerate(edit.new_code, edit.new)}
    for number, question in gained(_UNDER_TEST, file):
        if set(code_words(question[0])) <= set(code_words(code.get(number, b""))):
            yield Fact(file.path, number + 1, f"newly asks whether it is under test: {quoted(code[number])}")
