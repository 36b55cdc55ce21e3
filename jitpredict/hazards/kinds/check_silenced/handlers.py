"""Code that stays comes under a handler that does nothing, or under one that now catches everything."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from jitpredict.change.change import Change, FileChange
from jitpredict.hazards.hazard import Fact, quoted
from jitpredict.source.tree import Statement, walk
from jitpredict.source.words import is_name, word_set

_HANDLING = rb"^[\s}]*+(?:catch|except|rescue)\b|\} catch\b|\bsuppress\("
_HANDLERS = word_set("catch except rescue")
_IDLE = word_set("pass ... ; continue return None null nil undefined")
_ACCESSES = word_set("( [ .")
_RAISING = word_set("raise throw rethrow fail")
_EVERYTHING = word_set("Exception BaseException Throwable StandardError")
_PRESENT, _HANDLED, _SWALLOWED, _ALL_CAUGHT = range(4)


class _Use(NamedTuple):
    """One thing that is true of a line of code."""

    state: int
    code: Statement
    handler: Statement


def find(file: FileChange, change: Change) -> Iterator[Fact]:
    functions = dict.fromkeys(map(file.new.function_at, _lines_of_handlers(file)))
    if None in functions:
        yield from _compare(file, file.old.statements, file.new.statements)
    elif functions:
        for old, new in file.functions:
            if old and new and new in functions:
                yield from _compare(file, file.old.statements_of(old), file.new.statements_of(new))


def _lines_of_handlers(file: FileChange) -> Iterator[int]:
    """Those that an edit adds, or that stand just above one."""
    for edit in file.edits:
        for number in range(max(0, edit.new - 2), edit.new_lines().stop):
            if re.search(_HANDLING, file.new.lines[number]):
                yield number


def _compare(file: FileChange, old: list[Statement], new: list[Statement]) -> Iterator[Fact]:
    is_typed = file.language.family != "javascript"
    uses = list(_uses(new))
    if not any(use.state in (_SWALLOWED, _ALL_CAUGHT) for use in uses):
        return
    before = Counter((use.state, use.code.head.words) for use in _uses(old))
    gain = Counter((use.state, use.code.head.words) for use in uses)
    gain.subtract(before)
    told = set()
    for state, code, handler in uses:
        words = code.head.words
        is_new_for_old_code = gain[state, words] > 0 and gain[_PRESENT, words] == 0
        if not is_new_for_old_code or handler in told:
            continue
        head, subject = quoted(handler.head.text), quoted(code.head.text)
        if state == _SWALLOWED:
            message = f"newly swallows errors of {subject}: {head} does nothing with them"
        elif state == _ALL_CAUGHT and is_typed and gain[_HANDLED, words] == 0:
            message = f"widens the handler around {subject} to {head}"
        else:
            continue
        told.add(handler)
        yield Fact(file.path, handler.lines.start + 1, message)


def _uses(statements: list[Statement]) -> Iterator[_Use]:
    every = list(walk(statements))
    handlers: dict[Statement, list[Statement]] = {}
    for block in [statements, *(statement.body for statement in every)]:
        for at, statement in enumerate(block):
            if _is_suppress(statement):
                handlers[statement] = [statement]
            elif statement.head.first not in _HANDLERS:
                following = (block[each] for each in range(at + 1, len(block)))
                handlers[statement] = list(takewhile(lambda each: each.head.first in _HANDLERS, following))
    states = {handler: _states(handler) for found in handlers.values() for handler in found}
    for code in every:
        if _may_fail(code):
            yield _Use(_PRESENT, code, code)
            around = [handler for outer in code.around() for handler in handlers.get(outer, [])]
            found = {state: handler for handler in around for state in states[handler]}
            yield from (_Use(state, code, found[state]) for state in sorted(found))


def _may_fail(code: Statement) -> bool:
    is_handler = code.head.first in _HANDLERS or _is_suppress(code)
    return not is_handler and not _ACCESSES.isdisjoint(code.head.words)


def _is_suppress(statement: Statement) -> bool:
    return statement.head.first == b"with" and b"suppress" in statement.head.words


def _states(handler: Statement) -> list[int]:
    actions = {word for statement in handler.body for word in statement.words}
    if not _is_suppress(handler) and actions & _RAISING:
        return [_HANDLED]
    states = [_HANDLED]
    if _is_suppress(handler) or actions <= _IDLE:
        states.append(_SWALLOWED)
    caught = [word for word in handler.head.words[1:] if is_name(word)]
    if not caught or not _EVERYTHING.isdisjoint(caught):
        states.append(_ALL_CAUGHT)
    return states
