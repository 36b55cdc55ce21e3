"""What a migration runs on the way up: its code without the down step, and its SQL."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from jitpredict.source.languages import language_of
from jitpredict.source.lexer import tokenize
from jitpredict.source.source import Source
from jitpredict.source.tokens import Token, Tokens
from jitpredict.source.traits import Trait
from jitpredict.source.tree import Call, Span, Statement, parse, walk
from jitpredict.source.words import KEYWORDS, is_name, name_parts, word_set

# goose, sql-migrate, dbmate, Play, MyBatis, node-pg-migrate and tern keep both directions in one SQL file.
_SECTION = (
    rb"(?i)[ \t]*(?:# *)?--+ *(?:\+goose +|\+migrate +|migrate:|!|// *@)?"
    rb"(?:ups?|(?P<down>downs?|undo|create above / drop below))(?: migration| \w*transaction\S*)?[ \t-]*$"
)
_BACK = {"down", "downgrade", "downgrades", "rollback", "revert", "reverse", "backward", "backwards", "undo"}
_AFTER_A_NAME = word_set("( = : := { do")
_LITERAL = rb"""(?s)<<<?[-~ ]*["']?(\w+)[^\n]*(?P<here>.*)\1|%[qQ]?[({](?P<percent>.*).|[a-zA-Z]{0,2}["'`]"""
_JOINS = word_set("+ . \\")


class Script(NamedTuple):
    code: Span
    """Empty for an SQL file."""
    calls: list[Call]
    """In the order of the text, with or without brackets."""
    sql: list[list[Token]]
    """The file, or each of its strings."""


@lru_cache(8)
def read_script(source: Source) -> Script:
    if source.language.family == "sql":
        tokens = tokenize(source.language, _up_sections(source))
        return Script(Span(Tokens.of([]), 0, 0), [], [list(tokens)] if tokens else [])
    tokens = Tokens.of(_up_tokens(source))
    statements = parse(source.language, tokens)
    code = Span(tokens, 0, len(tokens))
    calls = list(code.calls())
    if Trait.BARE_CALLS in source.language.traits:
        calls += [call for statement in walk(statements) if (call := _bare_call(statement.head))]
    sql = [tokenize(language_of("a.sql"), text, line) for line, text in _strings(tokens)]
    return Script(code, sorted(calls, key=lambda call: call.span.start), [list(each) for each in sql if each])


def _up_sections(source: Source) -> bytes:
    lines, is_down = [], False
    for line in source.lines:
        if mark := re.match(_SECTION, line):
            is_down = bool(mark["down"])
        lines.append(b"" if mark or is_down or line.startswith(b"# ") else line)
    return b"\n".join(lines)


def _up_tokens(source: Source) -> list[Token]:
    statements = source.statements
    if not statements or any(_is_squash(statement) for statement in walk(statements)):
        return []
    unrun = list(_unrun_arguments(Span(source.tokens, 0, len(source.tokens))))
    uses = Counter(source.tokens.texts)
    uses.subtract(word for span in unrun for word in span.words)
    undoers = {word.decode(errors="replace") for span in unrun for word in span.words if uses[word] == 1}
    down = [each for each in source.functions if each.name in undoers or _leads_back(each.name)]
    lines = {line for function in down for line in function.lines}
    has_members = Trait.BLOCKS_BY_INDENTATION not in source.language.traits
    for statement in walk(statements):
        members: list[Span] = statement.split() if has_members else [statement]
        unrun += [member for member in members if _is_down_step(member)]
        if Trait.DOCSTRINGS in source.language.traits and len(statement) == 1:
            unrun.append(statement)
    skipped = {at for span in unrun for at in range(span.start, span.stop)}
    return [token for at, token in enumerate(source.tokens) if at not in skipped and token.line not in lines]


def _is_squash(statement: Statement) -> bool:
    """Django's squash repeats migrations that have run."""
    return statement[:3].words == (b"replaces", b"=", b"[")


def _unrun_arguments(code: Span) -> Iterator[Span]:
    """Django takes the down step as an argument, and so too what changes only its own records."""
    for call in code.calls():
        for at, argument in enumerate(call.arguments):
            is_second = at == 1 and call.name.endswith((b"RunSQL", b"RunPython"))
            is_reverse = is_second and argument[1:].first != b"="
            if is_reverse or argument.first in (b"reverse_sql", b"reverse_code", b"state_operations"):
                yield argument


def _leads_back(name: str) -> bool:
    return not _BACK.isdisjoint(name_parts(name))


def _is_down_step(member: Span) -> bool:
    """As in `exports.down = ...`, `down: ...` or `dir.down { ... }`."""
    lead = list(takewhile(lambda word: word not in _AFTER_A_NAME, member[:6].words))
    if not lead or len(lead) == len(member[:6]) or lead[0] in KEYWORDS:
        return False
    return is_name(lead[-1]) and _leads_back(lead[-1].decode(errors="replace"))


def _bare_call(head: Span) -> Call | None:
    """As in `t.remove :age`."""
    length = 3 if head[1:].first == b"." else 1
    rest = head[length:]
    if not is_name(head.first) or rest.first in (b"(", b"=", b"."):
        return None
    return Call(b"".join(head[:length].words), rest.split(), head)


def _strings(tokens: Tokens) -> Iterator[tuple[int, bytes]]:
    """Literals that are joined come as one. Anything else that is joined to their end is a `?`."""
    first, last, parts, ending = 0, 0, list[bytes](), b""
    for token in [*tokens, Token(b";", 0, b"")]:
        if (text := contents(token.text)) is not None:
            if not parts:
                first = last = token.line
            parts += [b"\n" * (token.line - last), text]
            last, ending = token.line + text.count(b"\n"), b""
        elif parts and token.text.strip() in _JOINS:
            ending = b"?" if token.text == b"+" or token.gap else b""
        elif parts:
            yield first, b"".join(parts) + ending
            parts = []


def contents(token: bytes) -> bytes | None:
    """What a string or here-document says. None for any other token."""
    if not (match := re.match(_LITERAL, token)):
        return None
    if match.lastgroup:
        return match[match.lastgroup]
    quoted = token[match.end() - 1 :]
    width = 3 if quoted[:3] == quoted[:1] * 3 else 1
    return re.sub(rb"\\[nrt]|\\(?=\n)", b" ", quoted[width:-width]).replace(b"\\", b"")
