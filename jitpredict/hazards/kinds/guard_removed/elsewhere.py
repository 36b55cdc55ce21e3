"""What the rest of a change shows about a check that goes: that it moves, or that its subject goes too."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.source.words import CONDITIONS, IMPORTING, KEYWORDS, code_words, word_set

_TESTING = rb"\b(?:if|unless|guard|while|case|assert\w*|and|or)\b|[=!]=| [<>]=? |&&|\|\||\?"
_LEAVING = word_set("return raise throw continue next goto panic")
_LONGEST_NEW_GUARD = 12
_NO_USES = CONDITIONS | IMPORTING | {b"assert"}


class _Line(NamedTuple):
    file: FileChange
    number: int


class Elsewhere:
    def __init__(self, change: Change, family: str) -> None:
        self._edits = [
            (file, edit)
            for file in change.production
            if file.language.family == family
            for edit in file.edits
        ]

    def tests(self, names: set[bytes], file: FileChange, apart_from: range) -> bool:
        """Whether one added line tests all of these names."""
        found = sorted((self._tests.get(name.lstrip(b"$"), set()) for name in names), key=len)
        lines = (line for line in found[0] if all(line in each for each in found)) if found else ()
        return any(line.file is not file or line.number not in apart_from for line in lines)

    def deletes_a_use(self, name: bytes, file: FileChange, apart_from: range) -> bool:
        lines = self._deleted_uses.get(name, ())
        return any(line.file is not file or line.number not in apart_from for line in lines)

    @cached_property
    def near_new_guards(self) -> set[bytes]:
        """The words of each short edit that adds a test and an exit, and the name of its function."""
        found: set[bytes] = set()
        for file, edit in self._edits:
            added, deleted = set(code_words(b" ".join(edit.new_code))), code_words(edit.old_code)
            is_new = CONDITIONS.isdisjoint(deleted) and edit.new_count <= _LONGEST_NEW_GUARD
            if is_new and added & CONDITIONS and added & _LEAVING:
                function = file.new.function_at(edit.new)
                found |= added | {function.name.encode()} if function else added
        return found - KEYWORDS

    @cached_property
    def _tests(self) -> dict[bytes, set[_Line]]:
        found = defaultdict(set)
        for file, edit in self._edits:
            old_keys = set(edit.old_keys)
            for number, key, code in zip(edit.new_lines(), edit.new_keys, edit.new_code, strict=True):
                if key not in old_keys and re.search(_TESTING, code):
                    for word in code_words(code):
                        found[word].add(_Line(file, number))
        return found

    @cached_property
    def _deleted_uses(self) -> dict[bytes, list[_Line]]:
        found = defaultdict(list)
        for file, edit in self._edits:
            for number, words in enumerate(map(code_words, edit.old_code.split(b"\n")), edit.old):
                if _NO_USES.isdisjoint(words):
                    for word in words:
                        found[word].append(_Line(file, number))
        return found
