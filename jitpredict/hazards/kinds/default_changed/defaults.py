"""The defaults that a statement gives: of parameters, options, look-ups and constants."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jitpredict.source.tree import Span, Statement
from jitpredict.source.words import KEYWORDS, is_name, is_string, name_parts, word_set

_KEYS = word_set("default Default defaultValue DefaultValue default_value")
_GIVES = word_set("= : =>")
_OTHERWISE = word_set("|| ?? ?: or")
_LOOK_UPS = (
    rb"(?i)(?:\b(?:get_?env\w*|env|getproperty|setdefault(?<!(?-i:setdefault)))"
    rb"|(?:env|environ|config|configuration|settings)(?:\.|->|::)(?:get\w*|fetch)"
    rb"|flag\.(?:string|bool|u?int\d*|float64|duration))$"
)
_SIGNS = word_set("default env getproperty config settings flag")
"""Each key and look-up above has one of these in it."""
_SPREADS = word_set("* ** ...")
_BLOCKS = word_set("do {")
_ENVIRONMENTS = word_set("env ENV _ENV $_ENV")


class Default(NamedTuple):
    form: str
    name: str
    value: Span | None
    """None if there is none."""
    place: Span


def of_parameters(declaration: Span, has_keywords: bool) -> Iterator[Default]:
    """`has_keywords`: whether `name: value` gives a default, where other languages give a type."""
    start = next((at for at, text in declaration.outer() if text == b"("), None)
    listed = [] if start is None else declaration.inside(start).split()
    unpacked = (inner for each in listed if each.first == b"{" for inner in each.inside(0).split())
    for parameter in [*unpacked, *(each for each in listed if each.first != b"{")]:
        cut = next((at for at, text in parameter.outer() if text == b"="), len(parameter))
        if has_keywords and parameter.words[1:2] == (b":",):
            cut = 1
        if parameter.first not in _SPREADS and (name := _declared_name(parameter[:cut])):
            yield Default("parameter", name, parameter[cut + 1 :] or None, parameter)


def assignment(statement: Statement) -> tuple[str, Span] | None:
    whole = Span(statement.tokens, statement.head.start, statement.stop)
    if whole.words[:2] == (b"#", b"define"):
        return whole[2:3].text, whole[3:]
    parts = statement.head.split([b"="])
    if len(parts) != 2 or statement.body or b"(" in parts[0].words:
        return None
    return _declared_name(parts[0]), parts[1]


def of_constant(statement: Statement) -> Iterator[Default]:
    if (found := assignment(statement)) and "default" in name_parts(found[0]):
        yield Default("constant", *found, statement)


def may_give_a_setting(statement: Span) -> bool:
    text = b" ".join(statement.words).lower()
    return any(text.find(sign) >= 0 for sign in _SIGNS)


def of_settings(statement: Span) -> Iterator[Default]:
    """At any depth within it."""
    for call in statement.calls():
        key, *rest = call.arguments or [call.span]
        if len(key) == 1 and is_string(key.first) and re.search(_LOOK_UPS, call.name):
            given = rest[0].split(_GIVES)[-1:] if rest else []
            value = given[0] if given else _fallback(statement, call.span.stop)
            if value or Span(statement.tokens, call.span.stop, len(statement.tokens)).first not in _BLOCKS:
                yield Default("look-up", _bare(key), value, call.span)
    words, opened = statement.words, [-1]
    for at, word in enumerate(words):
        while (
            len(opened) > 1 and statement.tokens.after(statement.start + opened[-1]) <= statement.start + at
        ):
            opened.pop()
        if statement.start + at in statement.tokens.closers:
            opened.append(at)
        elif word in _KEYS and at and (option := _option(statement, at, opened[-1])):
            yield option
        elif word in _ENVIRONMENTS and words[at + 1 : at + 2] in ((b".",), (b"[",)):
            end = (
                statement.tokens.after(statement.start + at + 1)
                if words[at + 1] == b"["
                else statement.start + at + 3
            )
            if value := _fallback(statement, end):
                yield Default("look-up", _bare(statement[at + 2 : at + 3]), value, value)


def _option(statement: Span, at: int, opener: int) -> Default | None:
    """As in `default=5` among arguments or fields, or `.default(5)` in a chain."""
    before, after = statement.words[at - 1], statement[at + 1 : at + 2].first
    around = statement.inside(opener) if opener >= 0 else statement
    rest = Span(statement.tokens, statement.start + at + 2, around.stop)
    if before in (b",", b"(", b"{") and after in _GIVES:
        value, name = _up_to(rest, {b","}), _owner(statement[: max(opener, 0)], _up_to(around, {b","}))
    elif before == b"." and after == b"(":
        value, name = statement.inside(at + 1), _chain_owner(Span(around.tokens, around.start, rest.start))
    else:
        return None
    is_switch_label = value.first in KEYWORDS or b";" in value.words
    return Default("option", name, value, value) if name and value and not is_switch_label else None


def _owner(before: Span, first: Span) -> str:
    """The name that is given to the bracket, as in `size = Field(`, or else the first name within it."""
    lead = before[-8:].words
    while lead and (is_name(lead[-1]) or lead[-1] == b"."):
        lead = lead[:-1]
    if len(lead) > 1 and lead[-1] in _GIVES and not is_string(first.first):
        line = before[: len(before) - len(before[-8:]) + len(lead) - 1]
        is_annotated = line.words[1:2] == (b":",) and b"{" not in line.words
        return _bare(line[:1] if is_annotated else line[-1:])
    is_named = is_string(first[-1:].first) or first.words[-2:-1] == (b":",)
    return _bare(first[-1:]) if is_named and _KEYS.isdisjoint(first.words) else ""


def _chain_owner(before: Span) -> str:
    start = max((at + 1 for at, text in before.outer() if text in (b",", b";")), default=0)
    chain = before[start:]
    if len(parts := chain.split(_GIVES)) > 1:
        return _bare(parts[0][-1:])
    strings = [call.arguments[0] for call in chain.calls() if call.arguments]
    return next((_bare(each) for each in strings if is_string(each.first)), "")


def _fallback(statement: Span, at: int) -> Span | None:
    rest = Span(statement.tokens, at, statement.stop)
    return _up_to(rest[1:], {b",", b";", b")", b"]", b"}"}) or None if rest.first in _OTHERWISE else None


def _up_to(span: Span, ends: set[bytes]) -> Span:
    return span[: next((at for at, text in span.outer() if text in ends), len(span))]


def _declared_name(declaration: Span) -> str:
    """The last name before its type, or after it."""
    head = _up_to(declaration, {b":"})
    return next((word.decode(errors="replace") for word in reversed(head.words) if is_name(word)), "")


def _bare(name: Span) -> str:
    return name.text.strip("\"'`")
