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
_HANDLERS = (b"rescue", b"ensure", b"catch", b"after")
"""In Ruby and Elixir, each continues a function at the indentation of its `def`."""
_AS_ROUND = bytes.maketrans(b"[{]}", b"(())")
_ALL_BUT_BRACKETS = bytes(range(256)).translate(None, b"([{)]}\n")
_BRACES = rb"\{|\}"
_MARKS = _BRACES + rb"|#(?<![^\s]#)[ \t]*+(if|el|endif|[a-z]+)(?:\\\r?\n|.)*+"
_LONGEST_HEADER, _LONGEST_NAME = 1000, 100
_HEADERS_KEPT, _PARTS_KEPT = 8192, 2048
"""The versions of a file have nearly the same ones."""
_LONGEST_KEPT = 16_000
_DEEPEST = 50
"""What lies within more blocks than this is not looked at."""


class Definition(NamedTuple):
    name: str
    lines: range
    """From 0, with its decorators and annotations."""
    body: int
    """The first line after its header."""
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
        titled.append(Definition(each.name[:_LONGEST_NAME], *each[1:-1], title[:_LONGEST_NAME]))
        around.append(each)
    return titled


def _by_indentation(outline: bytes, written: list[bytes]) -> Iterator[Definition]:
    statements, match_header = _indented_statements(outline), re.compile(_INDENTED).match
    around: list[int] = []
    """The places of the statements whose blocks are open."""
    for at, (indent, words, number, stop) in enumerate(statements):
        while around and indent <= statements[around[-1]][0]:
            opener = around.pop()
            own_indent, header, line, _ = statements[opener]
            if (named := match_header(header)) and len(around) < _DEEPEST:
                first = opener
                while first and statements[first - 1][1].startswith(b"@"):
                    first -= 1
                is_its_end = own_indent == indent and words.rstrip() == b"end"
                lines = range(statements[first][2], number + 1 if is_its_end else max(stop, line + 1))
                scope = tuple(b"".join(written[statements[each][2]].split()) for each in around)
                name = named[2].decode(errors="replace")
                yield Definition(name, lines, statements[opener + 1][2], bool(named[1]), scope)
        around.append(at)


def _indented_statements(outline: bytes) -> list[tuple[int, bytes, int, int]]:
    """Each one's indentation, first line and its number, and where the code before it ends."""
    lines, brackets = outline.split(b"\n"), outline.translate(_AS_ROUND, _ALL_BUT_BRACKETS).split(b"\n")
    found = []
    stop = depth = 0
    for number, line in enumerate(lines):
        if not (words := line.lstrip()):
            continue
        goes_on = depth > 0 or line[0] == 0 or lines[number - 1].rstrip()[-1:] == b"\\"
        if not goes_on and not (words.startswith(_HANDLERS) and _is_handler(words)):
            found.append((len(line) - len(words), words, number, stop))
            depth = 0
        if own := brackets[number]:
            depth += 2 * own.count(b"(") - len(own)
        stop = number + 1
    return [*found, (0, b"", len(lines), stop)]  # The last one closes every block.


def _is_handler(words: bytes) -> bool:
    return words.split(None, 1)[0] in _HANDLERS and b"=" not in words.replace(b"=>", b"")


class _Brace(NamedTuple):
    header: bytes
    """The text before it, back to the last semicolon or block."""
    line: int
    brackets: int
    """How many round brackets are open before it, within the block around it."""


def _by_braces(outline: bytes, language: Language) -> Iterator[Definition]:
    """Part by part, since the versions of a file share most. Each ends with a brace at the margin."""
    *closed, last = re.split(rb"\n\}(?=\n)", outline)
    parts, line = [*(part + b"\n}" for part in closed), last], 0
    conditions: tuple[bytes, ...] = ()
    for at, part in enumerate(parts):
        read = _remembered_part if len(part) < _LONGEST_KEPT else _read_part
        found, after, ends_at_the_top = read(part, conditions, language)
        if not ends_at_the_top and at + 1 < len(parts):
            found, _, _ = _read_part(b"".join(parts[at:]), conditions, language)
        for name, lines, body, is_class, scope, _ in found:
            yield Definition(name, range(lines.start + line, lines.stop + line), body + line, is_class, scope)
        if not ends_at_the_top:
            return
        line, conditions = line + part.count(b"\n"), after


def _read_part(
    outline: bytes, open_conditions: tuple[bytes, ...], language: Language
) -> tuple[list[Definition], tuple[bytes, ...], bool]:
    """With the preprocessor conditions that it leaves open, and whether it leaves nothing else open."""
    definitions = []
    blocks: list[_Brace] = []
    marks = _BRACES if language.family == "javascript" else _MARKS  # There `#` begins a private name.
    conditions = list(open_conditions)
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
                definitions.append(Definition(name, range(first, line + 1), block.line + 1, is_class, scope))
        else:
            header = b""
            if mark[0].startswith(b"#"):
                _follow_directive(conditions, mark)
    return definitions, tuple(conditions), not (blocks or header or brackets or outline[done:])


_remembered_part = lru_cache(_PARTS_KEPT)(_read_part)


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
