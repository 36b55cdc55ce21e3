"""What a migration runs on the way up: no comments, and no down step."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitpredict.source.comments import WITHOUT_DOCS
from jitpredict.source.languages import language_of
from jitpredict.source.lexer import Token, lexer_of, tokenize

# goose, sql-migrate, dbmate, Play, MyBatis, node-pg-migrate and tern keep both directions in one SQL file.
_SECTION = (
    rb"(?im)^[ \t]*(?:# *)?--+ *(?:\+goose +|\+migrate +|migrate:|!|// *@)?"
    rb"(?:ups?|(?P<down>downs?|undo|create above / drop below))(?: migration| \w*transaction\S*)?[ \t-]*$"
)
_BACK = rb"(?:\w*_|safe)?(?:[dD]own(?:grade)?|[rR](?:ollback|evert|everse)|[bB]ackwards?|[uU]ndo)(?![a-z])\w*"
_DEFINES = rb"\b(?:def|function|func|fn|fun|void|const|let|var|async)\s+(?:self\.|\([^()]*\)\s*)?(?:%b)\b"
_DOWN_HEAD = rb"|^\s*(?:[\w.]*\.)?(?:%b)\s*(?:[:={]|do\b|\([^()]*\)\s*[:{])" % _BACK
_REVERSIBLE = (b"RunSQL", b"RunPython")
_LITERAL = rb"""(?s)<<<?[-~ ]*["']?(\w+)[^\n]*(?P<here>.*)\1|%[qQ]?[({](?P<percent>.*).|[a-zA-Z]{0,2}["'`]"""
_JOINS = (b"+", b".", b"\\")
_SQL_NOISE = r"('[^'\n]*')|--.*|/\*(?s:.*?)(?:\*/|\Z)"
_ROUTINE = r"(?is)\bcreate\s+(?:or\s+replace\s+)?(?:function|procedure)\b[^$;]{0,999}(\$\w*\$).*?(?:\1|\Z)"


class Script(NamedTuple):
    code: str
    """On the lines where the file has it. Empty for an SQL file."""
    sql: list[tuple[int, str]]
    """Each text that may be SQL, after its first line, from 0."""


def read_script(path: str, content: bytes) -> Script:
    content = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    if path.lower().endswith(".sql"):
        return Script("", [(0, _without_comments(_up_sections(content).decode(errors="replace")))])
    if path.endswith(".py"):
        content = WITHOUT_DOCS["python"](content)
    tokens, undoers = _without_reverse_arguments(tokenize(language_of(path), content))
    down = _down_lines(path, content, undoers)
    tokens = [token for token in tokens if token.line not in down]
    return Script(_laid_out(tokens), [(line, _without_comments(text)) for line, text in _strings(tokens)])


def statements(line: int, sql: str) -> Iterator[tuple[int, str]]:
    """Each after its first line. The body of a stored function is left out: it does not run now."""
    sql = re.sub(_ROUTINE, lambda match: "\n" * match[0].count("\n"), sql)
    for statement in re.findall(r"(?:[^;']++|'[^']*+'|')++", sql):
        if text := statement.lstrip():
            yield line + statement.count("\n") - text.count("\n"), text
        line += statement.count("\n")


def _without_comments(sql: str) -> str:
    return re.sub(_SQL_NOISE, lambda match: match[1] or " " + "\n" * match[0].count("\n"), sql)


def _up_sections(content: bytes) -> bytes:
    lines, is_down = content.split(b"\n"), False
    for at, line in enumerate(lines):
        if mark := re.match(_SECTION, line):
            is_down = bool(mark["down"])
        if mark or is_down or line.startswith(b"# "):
            lines[at] = b""
    return b"\n".join(lines)


def _without_reverse_arguments(tokens: list[Token]) -> tuple[list[Token], set[bytes]]:
    """Django takes the down step as an argument. Also gives the names that only such arguments use."""
    kept, dropped = [], set()
    depth, call, is_down = 0, -1, False
    for at, token in enumerate(tokens):
        if token.text in (b"(", b"[", b"{"):
            depth += 1
            if at and tokens[at - 1].text in _REVERSIBLE:
                call = depth
        elif token.text in (b")", b"]", b"}"):
            if depth == call:
                call, is_down = -1, False
            depth -= 1
        elif depth == call and token.text == b",":
            is_down = True
        elif depth == call and at + 1 < len(tokens) and tokens[at + 1].text == b"=":
            is_down = token.text.startswith(b"reverse_")
        if not is_down:
            kept.append(token)
        elif re.fullmatch(rb"\w+", token.text):
            dropped.add(token.text)
    names = [token.text for token in kept if token.text in dropped]
    return kept, {name for name in dropped if names.count(name) == 1}


def _down_lines(path: str, content: bytes, undoers: Iterable[bytes]) -> set[int]:
    """A down step reaches from its head past its brackets, to a line that is indented no further."""
    lexer, names = lexer_of(language_of(path)), b"|".join([_BACK, *sorted(undoers)])
    head = re.compile(_DEFINES % names + _DOWN_HEAD + rb"|^(?:%b)\s*=" % names)
    found, margin, depth = set(), -1, 0
    for at, line in enumerate((lexer.outline(content) if lexer else content).split(b"\n")):
        text = line.lstrip()
        indent = len(line) - len(text)
        if indent <= margin and depth <= 0 and text and not text.startswith((b"\0", b"{")):
            if indent == margin and text.rstrip() == b"end":
                found.add(at)
            margin = -1
        if margin < 0 and head.search(line[:200]) and not re.search(rb"\b(?:down_revision|up)\b", line):
            margin, depth = indent, 0
        if margin >= 0:
            found.add(at)
            depth += sum(map(line.count, b"([{")) - sum(map(line.count, b")]}"))
    return found


def _laid_out(tokens: list[Token]) -> str:
    parts, line = [], 0
    for token in tokens:
        parts += [b"\n" * (token.line - line) or b" " * bool(token.gap), token.text]
        line = token.line + token.text.count(b"\n")
    return b"".join(parts).decode(errors="replace")


def _strings(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Literals that are joined come as one. Anything else that is joined to their end is a `?`."""
    first, last, parts, joined = 0, 0, list[bytes](), False
    for token in [*tokens, Token(b";", 0, b"")]:
        if (text := _contents(token.text)) is not None:
            if not parts:
                first = last = token.line
            parts += [b"\n" * (token.line - last), text]
            last, joined = token.line + text.count(b"\n"), False
        elif parts and token.text.strip() in _JOINS:
            joined = token.text == b"+" or bool(token.gap)
        elif parts:
            yield first, (b"".join(parts) + b"?" * joined).decode(errors="replace")
            parts = []


def _contents(token: bytes) -> bytes | None:
    if not (match := re.match(_LITERAL, token)):
        return None
    if match.lastgroup:
        return match[match.lastgroup]
    quoted = token[match.end() - 1 :]
    width = 3 if quoted[:3] == quoted[:1] * 3 else 1
    return re.sub(rb"\\[nrt]|\\(?=\n)", b" ", quoted[width:-width]).replace(b"\\", b"")
