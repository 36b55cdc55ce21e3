"""A message as a list of words, and the rows of `RULES` as tests on such a list."""

import re
from functools import cache

from jitpredict.messages.fix_words import RULES

MAX_SUBJECT = 300
MAX_MESSAGE = 20_000

_TO_WORDS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256)).lower()

# Patterns and rules are built on first use, as the hook reads one message and needs few of them.
regex = cache(re.compile)


def words_of(text: str) -> list[bytes]:
    return text.encode("ascii", "ignore").translate(_TO_WORDS, b"'").split()


class Rule:
    """A row of the table. A phrase is looked for only where its longest word occurs."""

    def __init__(self, name: str) -> None:
        entries = RULES[name].encode().split()
        self.words = frozenset(filter(bytes.isalnum, entries))
        self._phrases: dict[bytes, list[bytes]] = {}
        for phrase in set(entries) - self.words:
            self._phrases.setdefault(max(phrase.split(b"_"), key=len), []).append(b"_%b_" % phrase)
        self._entries = frozenset(entries)
        self._triggers = self.words.union(self._phrases)

    def found(self, words: list[bytes]) -> bool:
        if self._triggers.isdisjoint(words):
            return False
        if not self.words.isdisjoint(words):
            return True
        joined = b"_%b_" % b"_".join(words)
        triggers = self._triggers.intersection(words)
        return any(phrase in joined for word in triggers for phrase in self._phrases[word])

    def starts(self, words: list[bytes]) -> bool:
        return bool(words) and (words[0] in self.words or b"_".join(words[:2]) in self._entries)

    def ends(self, words: list[bytes]) -> bool:
        return bool(words) and (words[-1] in self.words or b"_".join(words[-2:]) in self._entries)

    def before(self, words: list[bytes]) -> list[bytes]:
        """The words up to the first of this rule's, which may not be the opening word."""
        return next((words[:at] for at, word in enumerate(words) if at and word in self.words), words)


rule = cache(Rule)
