"""Comparing the defaults that a file's edited statements give, before and after."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import prod

from jitpredict.change.change import Change, FileChange
from jitpredict.change.edits import Edit
from jitpredict.change.equivalences import spelling
from jitpredict.hazards.hazard import Fact, quoted
from jitpredict.hazards.kinds.default_changed.defaults import (
    Default,
    assignment,
    may_give_a_setting,
    of_constant,
    of_parameters,
    of_settings,
)
from jitpredict.source.functions import Definition
from jitpredict.source.source import Source
from jitpredict.source.tokens import Token, Tokens
from jitpredict.source.tree import Span, Statement, walk
from jitpredict.source.words import VALUES, is_name, word_set

_NOTHING = word_set("None null NULL nullptr nil undefined")
_LONGEST_VALUE = 20
"""In tokens. A longer one is a table or a piece of code."""

Words = tuple[bytes, ...]


def compare(change: Change, file: FileChange, edits: list[Edit]) -> Iterator[Fact]:
    lines = (line for edit in edits for line in edit.old_lines())
    for old in dict.fromkeys(map(file.old.function_at, lines)):
        alone = (were[0] for were in _defaults(file.old, old).values() if len(were) == 1)
        if not (edited := [each for each in alone if _is_edited(file, each)]):
            continue
        new = file.successor(old) if old else None
        if old and not new:
            continue
        after = _defaults(file.new, new)
        for was in edited:
            are = after.get((was.form, was.name), [])
            if len(are) <= 1 and (fact := _fact(change, file, new, was, *are)):
                yield fact


def _is_edited(file: FileChange, default: Default) -> bool:
    if default.value is None or len(default.value) > _LONGEST_VALUE:
        return False
    return any(file.line_after(line) is None for line in default.value.lines)


def _defaults(source: Source, function: Definition | None) -> dict[tuple[str, str], list[Default]]:
    found = defaultdict(list)
    for each in _in_function(source, function) if function else _outside_functions(source):
        if source.function_at(each.place.lines.start) == function:
            found[each.form, each.name].append(each)
    return found


def _in_function(source: Source, function: Definition) -> Iterator[Default]:
    for statement in source.statements_of(function)[:1]:
        declaration = Span(statement.tokens, statement.head.start, statement.stop)
        if b"(" in statement.head.words:
            yield from of_parameters(declaration, has_keywords=source.language.family == "ruby")
        yield from _settings(statement)


def _outside_functions(source: Source) -> Iterator[Default]:
    statements = [
        each for each in source.statements_around_functions if not all(map(source.function_at, each.lines))
    ]
    for statement in walk(statements):
        yield from of_constant(statement)
        if source.language.family == "c" and not statement.body and (call := next(statement.calls(), None)):
            for each in of_parameters(call.span, has_keywords=False):  # Of a prototype.
                yield each._replace(name=f"{call.name.decode(errors='replace')}({each.name})")
    for statement in statements:
        yield from _settings(statement)


def _settings(statement: Statement) -> Iterator[Default]:
    """Each statement of a block is read apart, but the braces of a literal belong to their statement."""
    if not may_give_a_setting(statement):
        return
    holds_a_literal = statement.head.words[-1:] in ((b"=",), (b"(",), (b",",), (b"default",), (b"return",))
    if holds_a_literal or not statement.body or any(each.first == b"default" for each in statement.body):
        yield from of_settings(statement)
        return
    for part in [*statement.marks, statement.head]:
        yield from of_settings(part)
    for each in statement.body:
        yield from _settings(each)


def _fact(
    change: Change, file: FileChange, function: Definition | None, old: Default, new: Default | None = None
) -> Fact | None:
    assert old.value
    subject = quoted(old.name) if old.form == "constant" else f"the default of {quoted(old.name)}"
    subject += f" in {function.name}" if function else ""
    if new and new.value:
        if not _differ(change, file, old.value, new.value):
            return None
        message = f"changes {subject} from {quoted(old.value.text)} to {quoted(new.value.text)}"
    elif _stays_without_a_default(file, old, new) and not _is_added(change, old.value):
        message = f"drops {subject}, which was {quoted(old.value.text)}"
    else:
        return None
    line = new.place.lines.start if new else file.place_after(old.place.lines.start)
    what = f"{subject} {old.value.words!r}"
    return Fact(file.path, line + 1, message, what, names=[old.name, "default"])


def _stays_without_a_default(file: FileChange, old: Default, new: Default | None) -> bool:
    if new or old.form != "option":
        return new is not None
    line = file.place_after(old.place.lines.start)
    nearby = b"\n".join(file.new.lines[max(0, line - 3) : line + 1])
    names_it = any(
        old.name in token.text.decode(errors="replace") for token in Source.of_text(file.path, nearby).tokens
    )
    return names_it and b"default" not in file.new.lines[line].lower()


def _differ(change: Change, file: FileChange, old: Span, new: Span) -> bool:
    """Only where the tokens show it: a new name or call may stand for the same value."""
    if quoted(old.text) == quoted(new.text):
        return False
    before, after = _value(file.old, old), _value(file.new, new)
    if tuple(change.renames.names.get(word, word) for word in before) == after or before == after:
        return False
    if new.first in _NOTHING and _is_added(change, old):
        return False
    is_another_member = before[:-1] == after[:-1] and before[-2:-1] in ((b".",), (b"::",))
    is_from_nothing = old.first in _NOTHING and not _names(after)
    return is_another_member or is_from_nothing or _names(before) == _names(after)


def _names(words: Words) -> set[bytes]:
    return {word for word in words if is_name(word)} - VALUES


def _value(source: Source, value: Span) -> Words:
    """In one spelling, with a constant of the file looked up and a product worked out."""
    if len(value) == 1 and _names(value.words):
        given = _assigned(source).get(value.text, [])
        value = given[0] if len(given) == 1 else value
    value = value.unbracketed()
    assigned_to = Token(b"=", value.lines.start, b"")  # A string that stood alone would be a docstring.
    on_one_line = (token._replace(gap=token.gap and b" ") for token in value.own_tokens)
    words = spelling(source.language, Tokens.of([assigned_to, *on_one_line]))[1:]
    factors = [word.replace(b"_", b"") for word in words if word != b"*"]
    if 0 < len(factors) < 9 and all(each.isdigit() and len(each) < 20 for each in factors):
        return (b"%d" % prod(map(int, factors)),)
    return words


@lru_cache(maxsize=2)
def _assigned(source: Source) -> dict[str, list[Span]]:
    found = defaultdict(list)
    for name, value in filter(None, map(assignment, walk(source.statements))):
        found[name].append(value)
    return found


def _is_added(change: Change, value: Span) -> bool:
    """Whether an added line gives that value, as a function does that now fills in its own default."""
    written = b"".join(b"".join(value.words).split())
    gifts = [mark + written for mark in (b"=", b":", b"or", b"else", b"||", b"??", b"(", b",")]
    deleted, added = _sides(change)
    return sum(map(added.count, gifts)) >= max(1, sum(map(deleted.count, gifts)))


@lru_cache(maxsize=1)
def _sides(change: Change) -> tuple[bytes, bytes]:
    edits = [edit for file in change.production for edit in file.edits]
    deleted = b"\n".join(key for edit in edits for key in edit.old_keys)
    return deleted, b"\n".join(key for edit in edits for key in edit.new_keys)
