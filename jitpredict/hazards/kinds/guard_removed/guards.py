"""Picking the guards out of a file's tokens."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from jitpredict.hazards.kinds.guard_removed import dialects as d
from jitpredict.source.lexer import Token
from jitpredict.wording import shortened

CHECK, BRANCH, ASSERTION, FILTER, LOCK, WHERE = "check", "branch", "assertion", "filter", "lock", "condition"
"""A branch is an `if` that does not leave, or that has an `else`."""
Term = tuple[bytes, ...]

_OPEN, _CLOSE = (b"(", b"[", b"{"), (b")", b"]", b"}")
_LONGEST = 2000
"""The tokens that one condition, statement or block is followed for."""
_GOES_ON = d.CONNECTIVES | d.MEMBER | {b",", b"\\", b"=", b"+", b"=="}
_CONTINUES = _GOES_ON - {b"::"}


class Guard(NamedTuple):
    kind: str
    head: range
    """The tokens that say what is tested."""
    whole: range
    """With those of what happens if the test fails."""
    terms: dict[Term, str]
    """What `and` and `or` join, each with its quotation."""
    quote: str
    subject: bytes = b""
    """For SQL, the statement up to its WHERE."""


def is_name(text: bytes) -> bool:
    return (text[:1].isalpha() or text[:1] in b"_$") and text[-1:] not in b"\"'" and text not in d.KEYWORDS


def is_string(text: bytes) -> bool:
    return (len(text) > 1 and text[-1:] in b"\"'`") or (text.startswith(b"<<") and b"\n" in text)


class Source:
    def __init__(self, tokens: list[Token], dialect: d.Dialect) -> None:
        self.tokens, self.dialect = tokens, dialect
        self.lines = [token.line for token in tokens]
        self.texts = [*(token.text for token in tokens), b"", b"", b""]

    def on(self, lines: range) -> range:
        """The tokens that begin on these lines."""
        return range(bisect_left(self.lines, lines.start), bisect_left(self.lines, lines.stop))

    def lines_of(self, span: range) -> range:
        last = span.stop - 1
        return range(self.lines[span.start], self.lines[last] + self.texts[last].count(b"\n") + 1)

    def words(self, span: range) -> list[bytes]:
        return self.texts[span.start : span.stop]

    def guards(self, span: Iterable[int]) -> Iterator[Guard]:
        for at in span:
            text = self.texts[at]
            if text in d.CONDITIONS:
                guard = self._condition(at)
            elif is_string(text):
                guard = self._query(at)
            else:
                guard = (self._statement(at) if self._begins_statement(at) else None) or self._link(at)
            if guard:
                yield guard

    def quote(self, span: range) -> str:
        tokens = self.tokens[span.start : span.stop]
        return _shown(b"".join(b" " * bool(token.gap) + token.text for token in tokens))

    def _guard(self, kind: str, head: range, whole: range | None = None, skip: int = 0) -> Guard:
        cuts = [head.start + skip - 1, *(at for at in head if self.texts[at] in d.CONNECTIVES), head.stop]
        terms = {}
        for span in (range(cut + 1, stop) for cut, stop in pairwise(cuts)):
            if term := tuple(text for text in self.words(span) if text not in (b"(", b")", b";", b"\\")):
                terms[term] = _balanced(self.quote(span))
        return Guard(kind, head, whole or head, terms, self.quote(head))

    def _begins_line(self, at: int) -> bool:
        return at == 0 or at >= len(self.tokens) or b"\n" in self.tokens[at].gap

    def _begins_statement(self, at: int) -> bool:
        before = self.texts[at - 1]
        return before == b";" or (self._begins_line(at) and before not in _GOES_ON and before != b"(")

    def _line_start(self, at: int) -> int:
        return bisect_left(self.lines, self.lines[at])

    def _indent(self, at: int) -> int:
        return len(self.tokens[self._line_start(at)].gap.rpartition(b"\n")[2])

    def _level(self, start: int) -> Iterator[int]:
        """The tokens from `start` that are in no further bracket, up to one that closes or the file's end."""
        depth, stop = 0, min(start + _LONGEST, len(self.tokens))
        for at in range(start, stop):
            if not depth:
                yield at
            depth += (self.texts[at] in _OPEN) - (self.texts[at] in _CLOSE)
            if depth < 0:
                return
        yield max(start, stop)

    def _closer(self, opener: int) -> int:
        return min(max(self._level(opener + 1)), len(self.tokens) - 1)

    def _until(self, start: int, *ends: bytes) -> int:
        """Where one of `ends` comes. A newline counts if the statement does not go on."""
        for at in self._level(start):
            if self.texts[at] in ends:
                break
            goes_on = self.texts[at - 1] in _GOES_ON or self.texts[at] in _CONTINUES
            if b"\n" in ends and at > start and self._begins_line(at) and not goes_on:
                break
        return at

    def _end(self, start: int) -> int:
        return self._until(start, b";", b";" if self.dialect.semicolons else b"\n")

    def _block(self, keyword: int, start: int) -> tuple[list[int], int]:
        """The tokens of a block that are in no block of their own, and what comes after it."""
        if self.dialect.indented and start < len(self.tokens) and self._begins_line(start):
            own, outer, inner, indent = [], self._indent(keyword), self._indent(start), 0
            for at in self._level(start):
                if at >= len(self.tokens):
                    break
                if self._begins_line(at) and (indent := self._indent(at)) <= outer:
                    break
                if indent == inner:
                    own.append(at)
            return own, at + (self.texts[at] == b"end")
        if self.texts[start] == b"{":
            own, nested = [], 0
            for at in self._level(start + 1):
                if self.texts[at] == b"if" and self.texts[at + 1] == b"(" and self.dialect.ends == b")":
                    body = self._closer(at + 1) + 1
                    nested = body if self.texts[body] == b"{" else self._end(body)
                if at >= nested:
                    own.append(at)
            return own, self._closer(start) + 1
        stop = self._end(start)
        return list(range(start, stop)), stop + (self.texts[stop] == b";")

    def _leaves(self, block: Iterable[int]) -> bool:
        return any(self.texts[at] in d.EXITS or self.texts[at] in self.dialect.exits for at in block)

    def _condition(self, at: int) -> Guard | None:
        ends = self.dialect.ends
        if self.texts[at - 1] in (b"#", b".") or (ends == b":" and not self._begins_line(at)):
            return None
        if ends == b")":
            if self.texts[at + 1] != b"(":
                return None
            stop = body = self._closer(at + 1) + 1
        else:
            stop = self._until(at + 1, ends, b"then")
            body = stop + (self.texts[stop] in (b":", b"then"))
        head = range(at, stop)
        if ends == b"\n" and not self._begins_line(at):
            whole = range(self._line_start(at), stop)
            guard = self._guard(CHECK if self._leaves(range(whole.start, at)) else BRANCH, head, whole, 1)
            return guard._replace(quote=self.quote(whole)) if at - whole.start < 3 else guard
        own, after = self._block(at, body)
        has_else = self.texts[after] == b"else"
        if has_else and self.dialect.indented:
            has_else = self._indent(after) == self._indent(at)
        is_check = self._leaves(own) and not has_else and self.texts[body] != b"#"
        return self._guard(CHECK if is_check else BRANCH, head, range(at, min(after, len(self.tokens))), 1)

    def _chain(self, at: int) -> tuple[list[bytes], int]:
        """The names of `a.b->c`, and the token after them."""
        names = [self.texts[at]]
        while self.texts[at + 1] in d.MEMBER and self.texts[at + 2]:
            at += 2
            names.append(self.texts[at])
        return names, at + 1 + (self.texts[at + 1] == b"!")

    def _statement(self, at: int) -> Guard | None:
        text, dialect = self.texts[at], self.dialect
        if text == dialect.marker:
            return self._decorator(at)
        if text == dialect.binding:
            stop = self._until(at, b"else", b";", b"if")
            if self.texts[stop] == b"else":
                return self._guard(CHECK, range(at, stop + 1), range(at, self._block(at, stop + 1)[1]), 1)
        if text in d.LOCKING and self.texts[at + 1] not in (*d.MEMBER, b"=", b":="):
            head = range(at, self._until(at, b":", b"{", b";", b"\n"))
            is_lock = text != b"with" or any(map(d.LOCK.search, self.words(head)))
            return (
                self._guard(LOCK, head)
                if is_lock and (text == b"with" or self.texts[at + 1] == b"(")
                else None
            )
        if not (is_name(text) or text in (b"self", b"this", b"$this", b"await")):
            return None
        names, after = self._chain(at + (text == b"await"))
        if not (kind := self._kind_of_call(names, after)):
            return None
        head = range(at, self._until(at, b";", b"\n", b"{", b"do", *d.CONDITIONS))
        if self.texts[head.stop] == b"{" and kind != LOCK:
            return None  # A definition.
        arguments = (word.strip(b"'\"") for word in self.texts[after : head.stop])
        if kind == FILTER and names[-1] not in d.BARE_FILTERS and not any(map(d.FILTER.search, arguments)):
            return None
        guard = self._guard(kind, head, skip=after - at if kind == ASSERTION and head.stop > after else 0)
        return guard if guard.terms else None

    def _kind_of_call(self, names: list[bytes], after: int) -> str | None:
        last, following = names[-1], self.texts[after]
        if (last in d.INSTALLERS and (following in (b"(", b":", b"="))) or last in d.BARE_FILTERS:
            return FILTER
        if names == [b"assert"] or (
            names == [b"require"] and following == b"(" and not is_string(self.texts[after + 1])
        ):
            return ASSERTION
        is_bare = self.dialect.ends == b"\n" and (
            self._begins_line(after) or following in (b"do", b"{", b"@", b":")
        )
        if d.LOCK.search(last) and (following in (b"(", b"<", b"{") or is_bare):
            return LOCK
        if following != b"(" and not is_bare:
            return None
        if last == b"ensure" and is_bare:
            return None  # A keyword of Ruby.
        if d.ASSERTION.search(last) or (d.ASSERTION.search(names[0]) and names[0][:1].isupper()):
            return ASSERTION
        return CHECK if d.CHECKING.search(last) else None

    def _decorator(self, at: int) -> Guard | None:
        opener = at + (self.texts[at] == b"#")
        names, stop = self._chain(opener + 1)
        if self.texts[opener] == b"[":
            stop = self._closer(opener) + 1
        elif self.texts[stop] == b"(":
            stop = self._closer(stop) + 1
        if names[-1] == b"method_decorator":
            names = self.texts[at:stop]
        if names[-1] == b"Synchronized":
            return self._guard(LOCK, range(at, stop))
        is_filter = d.FILTER.search(names[-1]) or (len(names) > 3 and any(map(d.FILTER.search, names)))
        return self._guard(FILTER, range(at, min(stop, len(self.tokens)))) if is_filter else None

    def _link(self, at: int) -> Guard | None:
        """A guard within a statement: a modifier, a link of a chain of calls, or an argument."""
        before, text, after = self.texts[at - 1], self.texts[at], self.texts[at + 1]
        if text == b"synchronized" and after != b"(":
            return self._guard(LOCK, range(at, at + 1))
        if before in d.MEMBER and after == b"(" and (text in d.NARROWING or text == b"middleware"):
            return self._guard(WHERE if text in d.NARROWING else FILTER, range(at, self._closer(at + 1) + 1))
        if before not in (b",", b"(", b"[") or not is_name(text):
            return None
        names, stop = self._chain(at)
        if not d.MIDDLEWARE.search(names[-1]):
            return None
        stop = self._closer(stop) + 1 if self.texts[stop] == b"(" else stop
        is_listed = self.texts[stop] == b"," or (before == b"," and self.texts[stop] in _CLOSE)
        return self._guard(FILTER, range(at, stop)) if is_listed else None

    def _query(self, at: int) -> Guard | None:
        """SQL in a string, or in several that are joined. It has no terms if it has no WHERE."""
        if not re.match(rb"(?is)(?:<<\S+|\w?\W*)\s*(?:select|insert|update|delete|with)\s", self.texts[at]):
            return None
        stop = at + 1
        while is_string(self.texts[following := stop + (self.texts[stop] in (b"+", b".", b"\\"))]):
            stop = following + 1
        text = b" ".join(word.strip(b"\"'`") for word in self.texts[at:stop] if is_string(word))
        text = re.split(rb"(?i)\s(?:order by|group by|limit|returning)\s", b" ".join(text.split()))[0]
        subject, *clauses = re.split(rb"(?i)\s(?:where|and)\s", text.rstrip(b"; "))
        if not re.search(rb"(?i)\s(?:from|set)\s", subject):
            return None
        terms = {
            tuple(re.findall(rb"\w+|[^\s()]", re.sub(rb"\$\d+", b"?", each))): _balanced(_shown(each))
            for each in clauses
        }
        span = range(at, stop)
        return Guard(WHERE, span, span, terms, _shown(text[len(subject) :]), subject)


def _balanced(quote: str) -> str:
    """Without the brackets that a term shares with its neighbours."""
    while quote.startswith(("(", "!(")) and quote.count("(") > quote.count(")"):
        quote = quote.partition("(")[2]
    while quote.endswith(")") and quote.count(")") > quote.count("("):
        quote = quote[:-1]
    return quote.strip()


def _shown(text: bytes) -> str:
    line = " ".join(text.decode(errors="replace").split())
    line = "".join(each for each in line if each.isprintable()).replace("`", "'")
    return shortened(line, 80)
