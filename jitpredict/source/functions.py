"""A file's functions and classes. They are found in its outline, which is far quicker to make than tokens."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from jitpredict.source.languages import Language
from jitpredict.source.traits import Trait
from jitpredict.source.words import word_set

_CLASSES = rb"class|struct|interface|trait|impl|enum|object|module|defmodule|record"
_FUNCTIONS = rb"c?p?def|defp|defmacrop?|func|function|fn|fun|sub|proc"
_INDENTED = rb"(?:(?:async|local|private) )?(?:(%b)|%b) +([\w.:?!]*[\w?!]|(?<=def )[^\s(]+)" % (
    _CLASSES,
    _FUNCTIONS,
)
_FUNCTION = rb"\b(?:%b)\b[ *&]*+(?:\([^()]*+\) *(?=\w+[(\[])|<[^<>]*+> *)?([\w$][\w$.-]*+|`[^`\n]++`)"
_ASSIGNED = rb"(?<![\w$])([\w$]++) *[=:] *(?:async *)?(?:function\b[^{]*|(?:\([^;]*\)[^;()]*|\w+ *)=>\s*)\Z"
_CALL_LIKE = (
    rb"(?<![\w$.@:~])([\w$:~-]++)(?:<(?:[^()=<>]|<[^()=<>]*+>)*+>)?\s*+"
    rb"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)(?!\])"
)
_CLASS = rb"\b(?:%b)\b(?:<[^<>]*+>)?\s++([\w$]++)[^=]*\Z" % _CLASSES
_NOT_NAMES = word_set(
    "if for foreach while switch try catch with using lock fixed synchronized return function __attribute__"
)
_CONTROL = (b"if (", b"else ", b"while (", b"switch (")
_BEFORE_A_TYPE_IN_BRACES = rb"(?:\):|\w<(?:[^<>()=]*,)?|[^&]&|[^|]\||[\])] ?(?:interface|struct))\s*+\Z"
_GOES_ON_WITH_A_HEADER = rb"\s*+(?:[)>:\"\0]|where\b|$)"
_HANDLERS = word_set("rescue ensure catch after")
"""In Ruby and Elixir, each continues a function at the indentation of its `def`."""
_BRACES = rb"\{|\}"
_MARKS = _BRACES + rb"|#(?<![^\s]#)[ \t]*+(if|el|endif|[a-z]+)(?:\\\r?\n|.)*+"
_LONGEST_HEADER, _LONGEST_NAME = 1000, 100
_HEADERS_KEPT = 8192
"""The versions of a file have nearly the same ones."""
_DEEPEST = 50
"""What lies within more blocks than this is not looked at."""


class Definition(NamedTuple):
    name: str
    lines: range
    """From 0, with its decorators and annotations."""
    is_class: bool
    scope: tuple[bytes, ...]
    """The headers of the blocks and preprocessor conditions around it, without whitespace."""
    title: str = ""
    """With the class or function right around it, as in "Parser.feed"."""


def find_definitions(language: Language, outline: bytes, lines: list[bytes]) -> list[Definition]:
    """In the order of their first lines, so that one comes before those nested in it."""
    is_indented = Trait.BLOCKS_BY_INDENTATION in language.traits
    found = _by_indentation(outline, lines) if is_indented else _by_braces(outline, language)
    titled: list[Definition] = []
    around: list[Definition] = []
    for each in sorted(found, key=lambda each: (each.lines.start, -each.lines.stop)):
        while around and each.lines.start not in around[-1].lines:
            around.pop()
        title = f"{around[-1].name}.{each.name}" if around else each.name
        titled.append(each._replace(name=each.name[:_LONGEST_NAME], title=title[:_LONGEST_NAME]))
        around.append(each)
    return titled


class _Block(NamedTuple):
    indent: int
    start: int
    """Its first line, which is that of its first decorator if it has any."""
    header: bytes
    header_line: int


def _by_indentation(outline: bytes, written: list[bytes]) -> Iterator[Definition]:
    blocks: list[_Block] = []
    decorated = None
    stop = depth = 0
    lines = [*outline.split(b"\n"), b"."]  # The last one closes every block.
    for number, line in enumerate(lines):
        if not (words := line.lstrip()):
            continue
        indent = _indent(line)
        goes_on = depth > 0 or line[0] == 0 or lines[number - 1].rstrip().endswith(b"\\")
        is_handler = words.split(None, 1)[0] in _HANDLERS and b"=" not in words.replace(b"=>", b"")
        if not (goes_on or is_handler) or number == len(lines) - 1:
            while blocks and indent <= blocks[-1].indent:
                block = blocks.pop()
                if len(blocks) < _DEEPEST and (named := re.match(_INDENTED, block.header)):
                    is_its_end = block.indent == indent and words.rstrip() == b"end"
                    last = max(number + 1 if is_its_end else stop, block.header_line + 1)
                    scope = tuple(b"".join(written[each.header_line].split()) for each in blocks)
                    name = named[2].decode(errors="replace")
                    yield Definition(name, range(block.start, last), bool(named[1]), scope)
            start = number if decorated is None else decorated
            decorated = start if words.startswith(b"@") else None
            depth = 0
            blocks.append(_Block(indent, start, words, number))
        depth += len(words.translate(None, b")]}")) - len(words.translate(None, b"([{"))
        stop = number + 1


class _Brace(NamedTuple):
    header: bytes
    """The text before it, back to the last semicolon or block."""
    line: int
    brackets: int
    """How many round brackets are open before it, within the block around it."""


def _by_braces(outline: bytes, language: Language) -> Iterator[Definition]:
    blocks: list[_Brace] = []
    marks = _BRACES if language.family == "javascript" else _MARKS  # There `#` begins a private name.
    conditions: list[bytes] = []
    header = b""
    done = line = brackets = 0
    for mark in re.finditer(marks, outline):
        text = outline[done : mark.start()]
        header = (header + text)[-_LONGEST_HEADER:].rpartition(b";")[2]
        brackets = max(0, brackets + text.count(b"(") - text.count(b")"))
        line += outline.count(b"\n", done, mark.end())
        done = mark.end()
        if mark[0] == b"{":
            blocks.append(_Brace(header, line, brackets))
            header, brackets = b"", 0
        elif mark[0] == b"}" and blocks:
            block = blocks.pop()
            header, brackets = b"", block.brackets
            if block.brackets or _ends_before_a_type(block.header):  # As in `f({a, b}) {`.
                header = block.header + b'""' + b"\n " * min(line - block.line, _LONGEST_HEADER)
            elif len(blocks) + len(conditions) < _DEEPEST and (found := _defined(block.header, language)):
                named, is_class = found
                around = (*conditions, *(outer.header for outer in blocks))
                scope = tuple(b"".join(each.split()) for each in around)
                first = block.line - block.header.count(b"\n", _start(block.header, named, language))
                name = named[1].strip(b"`").decode(errors="replace")
                yield Definition(name, range(first, line + 1), is_class, scope)
        else:
            header = b""
            if mark[0].startswith(b"#"):
                _follow_directive(conditions, mark)


def _follow_directive(conditions: list[bytes], directive: re.Match[bytes]) -> None:
    if directive[1] == b"if":
        conditions.append(directive[0])
    elif directive[1] == b"el" and conditions:
        conditions[-1] += directive[0]
    elif directive[1] == b"endif" and conditions:
        conditions.pop()


@lru_cache(_HEADERS_KEPT)
def _ends_before_a_type(header: bytes) -> bool:
    """As in `func f() interface{} {`."""
    return bool(re.search(_BEFORE_A_TYPE_IN_BRACES, header[-_LONGEST_NAME:]))


@lru_cache(_HEADERS_KEPT)
def _defined(header: bytes, language: Language) -> tuple[re.Match[bytes], bool] | None:
    """The name that the text before a brace defines, and whether it is that of a class."""
    by_type, is_javascript = Trait.DECLARED_BY_TYPE in language.traits, language.family == "javascript"
    if by_type and header.lstrip().startswith(_CONTROL):
        return None
    keyword = language.header or _FUNCTION % (b"function" if is_javascript else _FUNCTIONS)
    if not by_type and (function := _function(header, keyword)):
        return function, False
    a_class = re.search(_CLASS, header)
    may_be_method = Trait.BARE_METHODS in language.traits and not (a_class and is_javascript)
    method = _method(header, by_type) if may_be_method else None
    if method and not (a_class and a_class.start(1) == method.start(1)):
        return method, False
    return (a_class, True) if a_class else None


def _function(header: bytes, keyword: bytes) -> re.Match[bytes] | None:
    """Without semicolons, a header also holds the statements before it, so the last match is tried first."""
    found = list(re.finditer(keyword, header)) or list(re.finditer(_ASSIGNED, header))
    return next((each for each in reversed(found) if _reaches_the_brace(header, each)), None)


def _reaches_the_brace(header: bytes, named: re.Match[bytes]) -> bool:
    """Not if a bracket around it closes first, or a later line begins another statement."""
    if header.count(b"(", named.start()) != header.count(b")", named.start()):
        return False
    first, *rest = header[header.rfind(b"\n", 0, named.start()) + 1 :].split(b"\n")
    return all(_indent(line) > _indent(first) or re.match(_GOES_ON_WITH_A_HEADER, line) for line in rest)


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _method(header: bytes, by_type: bool) -> re.Match[bytes] | None:
    call = (re.search if by_type else _last)(_CALL_LIKE, header)
    if not call or call[1] in _NOT_NAMES:
        return None
    is_a_value = header[: call.start()].rstrip().endswith((b"new", b"="))
    goes_on = re.search(rb"\A\s*,|=|->|\bnew\s*\Z", header[call.end() :])
    if is_a_value or goes_on or not (by_type or _reaches_the_brace(header, call)):
        return None
    return call


def _start(header: bytes, named: re.Match[bytes], language: Language) -> int:
    """Where in the header the definition begins, with its annotations."""
    if Trait.DECLARED_BY_TYPE in language.traits:
        return _indent(header)
    above = header[: header.rfind(b"\n", 0, named.start()) + 1].splitlines(keepends=True)
    while above and above[-1].lstrip().startswith((b"@", b"#[")):
        above.pop()
    return sum(map(len, above))


def _last(pattern: bytes, text: bytes) -> re.Match[bytes] | None:
    """Without semicolons, a header also holds the statements before it."""
    return next(reversed(list(re.finditer(pattern, text))), None)
