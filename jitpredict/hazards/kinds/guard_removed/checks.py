"""What a statement checks, and whether it leaves."""

from itertools import takewhile
from typing import NamedTuple

from jitpredict.source.languages import Language
from jitpredict.source.tree import Span, Statement
from jitpredict.source.words import JOINERS, KEYWORDS, VALUES, is_name, name_parts, word_set

_TESTS = word_set("if unless guard")
_RAISES = word_set("raise throw panic die exit _exit abort bail fail fatal fatalx Fatal Fatalf Exit")
_JUMPS = word_set("return continue break next goto")
_OWNERS_OF_EXITS = word_set("sys os process log System")
_DOTS = word_set(". ?. -> ::")
_NO_SUBJECTS = KEYWORDS | VALUES | word_set("self this $this is in len length let var val typeof instanceof")
_HAS_TRAILING_TESTS = ("ruby", "perl")
_ASSERTS = {"assert", "validate", "validates", "verify", "authorize", "precondition", "invariant"}
_DEMANDS = {"check", "require", "ensure"}
"""Each also names calls that do work, so it needs one of the words below, or a language where it asserts."""
_DEMANDS_ASSERT_IN = ("kotlin", "scala", "rust", "solidity")
_ACCESS = {
    *("auth", "authorize", "authorized", "authenticate", "authenticated", "login", "password", "permission"),
    *("permissions", "admin", "admins", "role", "roles", "csrf", "secured"),
}
_DEMANDED = _ACCESS | {"access", "argument", "null", "valid", "bounds"}
_FAILURES = {"err", "error", "errorf", "errors", "bad", "forbidden", "unauthorized", "found", "redirect"}
_FILTERS = word_set("before_action before_filter")
_DEEPEST = 8


class Check(NamedTuple):
    noun: str
    """What a message calls it."""
    shown: Span
    condition: Span
    under: list[Statement]
    """The statements that run only if the condition allows it."""
    exit: Span | None = None


def check_of(language: Language, statement: Statement) -> Check | None:
    head = statement.head
    if head.first in _TESTS:
        return _branch(statement)
    if language.family in _HAS_TRAILING_TESTS and len(parts := head.split(_TESTS)) == 2:
        return Check("condition", head, parts[1], [], parts[0] if leaves(parts[0]) else None)
    if head.first == b"let" and statement.body and head.words[-1] == b"else":  # Rust
        return Check("condition", head, head[1:-1].split([b"="])[-1], statement.body, statement.body[-1])
    if head.first == b"assert":
        return Check("assertion", head, (head[1:].unbracketed().split([b",", b":"]) or [head])[0], [])
    if head.first in _FILTERS and _ACCESS.intersection(name_parts(head.text)):
        return Check("check", head, head[1:], [])
    return _checking_call(language, head)


def check_of_mark(mark: Span) -> Check | None:
    name = mark[: mark.words.index(b"(")] if b"(" in mark.words else mark
    return Check("check", mark, name, []) if _ACCESS.intersection(name_parts(name.text)) else None


def _branch(statement: Statement) -> Check:
    head, body = statement.head, statement.body
    if statement.tokens.texts[head.stop : head.stop + 1] == [b"{"]:  # It may be a literal's brace.
        whole = Span(head.tokens, head.start, statement.stop)
        head = whole[: max((at for at, text in whole.outer() if text == b"{"), default=len(head))]
        body = [each for each in body if each.start > head.stop]
    return Check("condition", head, head[1:], body, body[-1] if body and leaves(body[-1]) else None)


def _checking_call(language: Language, head: Span) -> Check | None:
    """A call whose name says that it checks, and of which nothing but an error is kept."""
    call = next(head.calls(), None)
    if call is None or call.span.stop < head.stop - 1:
        return None
    if not word_set("await try err := = .").issuperset(head.words[: call.span.start - head.start]):
        return None
    return Check("check", call.span, call.span, []) if names_a_check(language, call.span) else None


def names_a_check(language: Language, call: Span) -> bool:
    names = [word for word in takewhile(b"(".__ne__, call.words) if is_name(word)]
    verb, *rest = name_parts(names[-1].decode(errors="replace").removeprefix("debug_")) or [""]
    if verb in _DEMANDS:
        return bool(_DEMANDED.intersection(rest)) if rest else language.family in _DEMANDS_ASSERT_IN
    return verb in _ASSERTS or (verb in ("throw", "abort") and rest[:1] in (["if"], ["unless"]))


def leaves(statement: Span) -> bool:
    words = statement.words[2:] if statement.first in _OWNERS_OF_EXITS else statement.words
    if not words or _DOTS.intersection(words[1:2]) or b"=" in words[1:2]:
        return False
    return words[0] in _JUMPS or words[0] in _RAISES


def refuses(exit: Span) -> bool:
    """Whether it gives up, where another exit hands back a result that it works out."""
    is_plain = not any(exit[1:].calls()) and word_set("< + [ * ?").isdisjoint(exit.words[2:])
    return exit.first != b"return" or is_plain or not _FAILURES.isdisjoint(name_parts(exit.text))


def terms(condition: Span, depth: int = 0) -> list[Span]:
    """The parts that `and` and `or` join, also within brackets."""
    condition = condition.unbracketed()
    is_negated = condition.first in (b"!", b"not")
    parts = condition.split(JOINERS)
    if len(parts) == 1 and is_negated:
        parts = condition[1:].unbracketed().split(JOINERS)
    if len(parts) < 2 or depth == _DEEPEST:
        return [condition]
    return [term for part in parts for term in terms(part, depth + 1)]


def subjects(span: Span) -> set[bytes]:
    """The last name of each chain: `size` and `MOST` in `a.size > MOST`. Failing that, any name."""
    names = {word for word in span.words if is_name(word)} - _NO_SUBJECTS
    owners = {word for word, following in zip(span.words, span.words[1:], strict=False) if following in _DOTS}
    return names - owners or names
