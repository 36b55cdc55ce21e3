"""A file's functions and classes, from its text alone."""

import re
from typing import NamedTuple

from jitpredict.source.languages import DECLARED_BY_TYPE, JAVASCRIPT, PYTHON, SHELL, extension, word_set
from jitpredict.source.lexer import lexer_of

_BY_INDENTATION = PYTHON | word_set("vy gd nim rb rake cr ex exs lua luau jl")
_WITHOUT_KEYWORD = DECLARED_BY_TYPE | JAVASCRIPT | SHELL
_CLASSES = rb"class|struct|interface|trait|impl|enum|object|module|defmodule|record"
_FUNCTIONS = rb"c?p?def|defp|defmacrop?|func|function|fn|fun|sub|proc"
_INDENTED = rb"(?:(?:async|local|private) )?(?:(%b)|%b) +([\w.:?!]*[\w?!])" % (_CLASSES, _FUNCTIONS)
_FUNCTION = rb"\b(?:%b)\b[ *&]*+(?:\([^()]*+\) *(?=\w+[(\[])|<[^<>]*+> *)?([\w$][\w$.-]*+)"
_ASSIGNED = rb"(?<![\w$])([\w$]++) *[=:] *(?:async *)?(?:function\b[^{]*|(?:\([^;]*\)[^;()]*|\w+ *)=>\s*)\Z"
_CALL_LIKE = rb"(?<![\w$.@:~])([\w$:~-]++)(?:<[^()]*>)?\s*+\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)(?!\])"
_CLASS = rb"\b(?:%b)\b(?:<[^<>]*+>)?\s++([\w$]++)[^=]*\Z" % _CLASSES
_NOT_NAMES = frozenset(
    b"if for foreach while switch catch with using lock synchronized return function __attribute__".split()
)
_CONTROL = (b"if (", b"else ", b"while (", b"switch (")
_MARKS = rb"\{|\}|#(?<![^\s]#)[ \t]*+(if|el|endif|[a-z]+)(?:\\\r?\n|.)*+"
_LONGEST_HEADER = 1000


class Definition(NamedTuple):
    name: str
    lines: range
    """From 0, with its decorators and annotations."""
    is_class: bool
    scope: tuple[bytes, ...]
    """The headers of the blocks and preprocessor conditions around it, without whitespace."""


def functions(path: str, text: bytes) -> list[Definition]:
    """In the order of their first lines, so that one comes before those nested in it."""
    return [each for each in definitions(path, text) if not each.is_class]


def definitions(path: str, text: bytes) -> list[Definition]:
    lexer, language = lexer_of(path), extension(path)
    if not lexer:
        return []
    code = lexer.outline(text)
    found = _by_indentation(code, text) if language in _BY_INDENTATION else _by_braces(code, language)
    return sorted(found, key=lambda each: (each.lines.start, -each.lines.stop))


def _by_indentation(code: bytes, text: bytes) -> list[Definition]:
    found, raw = [], text.split(b"\n")
    blocks: list[tuple[int, int, bytes, int]] = []
    decorated = None
    stop = depth = 0
    lines = [*code.split(b"\n"), b"."]
    for number, line in enumerate(lines):
        if not (words := line.lstrip()):
            continue
        indent = len(line) - len(words)
        goes_on = depth > 0 or line[0] == 0 or (number and lines[number - 1].rstrip().endswith(b"\\"))
        if not goes_on or number == len(lines) - 1:
            while blocks and indent <= blocks[-1][0]:
                column, start, header, at = blocks.pop()
                if named := re.match(_INDENTED, header):
                    last = number + 1 if column == indent and words.rstrip() == b"end" else stop
                    scope = tuple(b"".join(raw[block[3]].split()) for block in blocks)
                    name = named[2].decode(errors="replace")
                    found.append(Definition(name, range(start, max(last, at + 1)), bool(named[1]), scope))
            start = number if decorated is None else decorated
            decorated, depth = start if words.startswith(b"@") else None, 0
            blocks.append((indent, start, words, number))
        depth += len(words.translate(None, b")]}")) - len(words.translate(None, b"([{"))
        stop = number + 1
    return found


def _by_braces(code: bytes, language: str) -> list[Definition]:
    found = []
    blocks: list[tuple[bytes, int]] = []
    conditions: list[bytes] = []
    done = line = 0
    for mark in re.finditer(_MARKS, code):
        header = code[max(done, mark.start() - _LONGEST_HEADER) : mark.start()].rpartition(b";")[2]
        line += code.count(b"\n", done, mark.end())
        done = mark.end()
        if mark[0] == b"{":
            blocks.append((header, line))
        elif mark[0] == b"}" and blocks:
            header, opened = blocks.pop()
            if named := _name(header, language):
                name, start, is_class = named
                scope = tuple(b"".join(each.split()) for each in (*conditions, *(b[0] for b in blocks)))
                lines = range(opened - header.count(b"\n", start), line + 1)
                found.append(Definition(name.decode(errors="replace"), lines, is_class, scope))
        elif mark[1] == b"if":
            conditions.append(mark[0])
        elif mark[1] in (b"el", b"endif") and conditions:
            conditions[-1:] = [conditions[-1] + mark[0]] if mark[1] == b"el" else []
    return found


def _name(header: bytes, language: str) -> tuple[bytes, int, bool] | None:
    """What the text before a brace defines, where in that text it begins, and whether it is a class."""
    is_control = language in DECLARED_BY_TYPE and header.lstrip().startswith(_CONTROL)
    if is_control or header.count(b"(") != header.count(b")"):
        return None
    declared = _FUNCTION % (b"function" if language in JAVASCRIPT else _FUNCTIONS)
    named = language not in DECLARED_BY_TYPE and (_last(declared, header) or re.search(_ASSIGNED, header))
    a_class = None if named else re.search(_CLASS, header)
    if not named and language in _WITHOUT_KEYWORD and not (a_class and language in JAVASCRIPT):
        call = (re.search if language in DECLARED_BY_TYPE else _last)(_CALL_LIKE, header)
        if call and call[1] not in _NOT_NAMES and not re.search(rb"=|->|\bnew\s*\Z", header[call.end() :]):
            named = None if header[: call.start()].rstrip().endswith((b"new", b"=")) else call
    if not (match := named or a_class):
        return None
    if language in DECLARED_BY_TYPE:
        return match[1], len(header) - len(header.lstrip()), not named
    above = header[: header.rfind(b"\n", 0, match.start()) + 1].splitlines(keepends=True)
    while above and above[-1].lstrip().startswith((b"@", b"#[")):
        above.pop()
    return match[1], sum(map(len, above)), not named


def _last(pattern: bytes, text: bytes) -> re.Match[bytes] | None:
    """Without semicolons, a header also holds the statements before it."""
    return next(reversed(list(re.finditer(pattern, text))), None)
