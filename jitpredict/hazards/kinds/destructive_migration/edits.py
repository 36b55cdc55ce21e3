"""Whether an edit changes what a landed migration does."""

import re

from jitpredict.change.change import FileChange
from jitpredict.hazards.kinds.destructive_migration import paths
from jitpredict.hazards.kinds.destructive_migration.landed import Trunks
from jitpredict.hazards.kinds.destructive_migration.script import Script, read_script

_STEP = (
    r"(?i)\s*(?:(?:create|alter|drop)\s+(?:\w+\s+)?(?:table|index|type)|insert\s+into|update\s+\S+\s+set)\b"
)
# Imports, the heads of classes and functions, and a tool's bookkeeping: upgrades rewrite these everywhere.
_BOILERPLATE = (
    r"(?m)^(?:(?:from \S+ )?import ?[({][^(){}]*+[)}].*"
    r"|(?:from|import|use|using|require|package|namespace|declare|(?:return new |export |final )*class|def"
    r"|public|protected|private|async|function|func|initial|revision|down_revision|branch_labels|depends_on)"
    r"\b[^{\n]*|.use strict.|dependencies = \[[^\[\]]*\]|end$)"
    r"|\bon_delete=[\w.]*CASCADE|\bset(?=\()|(?<!\w)\\(?:[A-Z]\w*\\)+"
)
# What is called to fill a local name, as in `table = schema.inspect("users")`. Frameworks rename these.
_LOOKUP = r"(?m)^(?:const |let |var )?\$?\w+ :?= (?:[\w$.]|::|->|\(\)(?=[.-]))++(?=\()"
# A line that begins an operation: by the tool's object, by its verb, or by the type of a column.
_OPERATION = (
    r"(?<![\w.])(?:\w*_)?(?:op|batch|migrations|query(?:Interface|Runner)|migrationBuilder|[sS]chema|DB|t"
    r"|table)(?:\.|->|::)\w|\bknex[.(]"
    r"|(?i:\b(?:create|drop|add|alter|rename|remove|change|modify)[_ ]?(?:unique_?|join_|check_)?"
    r"(?:table|column|index|constraint|reference|foreign|primary|timestamps|field|enum)"
    r"|^(?:add|modify|remove) :)"
    r"""|(?:\.|->)(?:string|text|(?:big|small|tiny)?[iI]nteger|boolean|decimal|timestamp|json)\(["']\w+["'][,)]"""
)
_TEXT = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_LIST = rf"[(\[](?:{_TEXT}|[^()\[\]]|[(\[](?:{_TEXT}|[^()\[\]])*+[)\]])*+[)\]]"
# Django's options that never reach the database.
_FOR_PEOPLE = (
    r"\b(?:help_text|verbose_name(?:_plural)?|related_name|choices|blank|editable|validators|ordering)"
    rf"""(?:=|["']: )(?:\s*(?:{_TEXT}|{_LIST}|\w+))++"""
)
# Texts, members, calls, options, types and values: everything but local names and control flow.
_SUBSTANCE = (
    r"""[ubr]?(?:"[^"]*"|'[^']*'|`[^`]*`)|(?:\.|->|:)\w+|\b\w++(?=[(=:]| :)"""
    r"|\b(?:\d+|[A-Z]\w*|true|false|nil|null)\b"
)
_SQL = rf"{_STEP}|\s*(?:delete\s+from|truncate|select\s[^;]*\bfrom|create|alter|drop|pragma)\s"


def edited_line(file: FileChange, old: Script, new: Script, trunks: Trunks) -> int | None:
    patch = file.patch
    if paths.identity(patch.path) != paths.identity(patch.old_path) or paths.is_repeatable(patch.path):
        return None

    def landed() -> list[Script]:
        return [read_script(patch.old_path, each) for each in trunks.versions(patch.old_path, patch.old_blob)]

    if paths.is_one_step(patch.path):
        was, now = _meaning(old), _meaning(new)
        if _plain(was) == _plain(now) or not (versions := landed()):
            return None
        if any(_plain(_meaning(each)) == _plain(now) for each in versions):  # An edit is taken back.
            return None
        differing = (line for (line, word), (_, other) in zip(now, was, strict=False) if word != other)
        return next(differing, now[min(len(was), len(now) - 1)][0] if now else 0)
    if not new.code:  # SQL without a number is no step that a database records.
        return None
    steps, kept = _steps(old), _steps(new)
    gone = {text: line for text, line in steps.items() if text not in kept}
    if not gone or not kept:  # With none kept, the steps have moved out.
        return None
    known = {text for each in landed() for text in _steps(each)}
    lines = [line for text, line in gone.items() if text in known]
    edits = (edit for edit in file.edits if lines and edit.old + edit.old_count >= min(lines))
    return next((edit.new for edit in edits), None)


def _words(text: str, line: int = 0) -> list[tuple[int, str]]:
    """Without what a formatter changes: spaces, quotes, brackets, separators and the case of keywords."""
    text = re.sub(r"""(?<![\w"'])[ubr](?=["'])""", "", text)
    return [
        (at, word.lower() if word.isupper() else word)
        for at, each in enumerate(text.split("\n"), line)
        for word in re.findall(r"\w+|[-+*/<>=!%|&]", each)
    ]


def _plain(words: list[tuple[int, str]]) -> list[str]:
    return [word for _, word in words]


def _meaning(script: Script) -> list[tuple[int, str]]:
    """The words of its SQL and of its operations. The code around them changes with the application."""
    if not script.code:
        return [word for line, sql in script.sql for word in _words(sql, line)]
    code = re.sub(r"(?m)(?:^|[ \t])-- .*", "", _blanked(_FOR_PEOPLE, _blanked(_BOILERPLATE, script.code)))
    lines = code.split("\n")
    inside = _operation_lines(lines)
    found = [
        word
        for line, sql in script.sql
        if line not in inside and re.match(_SQL, sql)
        for word in _words(sql, line)
    ]
    code = re.sub(_LOOKUP, "", "\n".join(line if at in inside else "" for at, line in enumerate(lines)))
    line = done = 0
    for match in re.finditer(_SUBSTANCE, code):
        line, done = line + code.count("\n", done, match.start()), match.start()
        found += _words(match[0], line)
    return sorted(found, key=lambda word: word[0])


def _blanked(pattern: str, code: str) -> str:
    return re.sub(pattern, lambda match: "\n" * match[0].count("\n"), code)


def _operation_lines(lines: list[str]) -> set[int]:
    """An operation goes on while a bracket is open, after a comma, and into a chained call."""
    found, depth = set[int](), 0
    for at, line in enumerate(lines):
        is_joined = at - 1 in found and (line.startswith((".", "->")) or lines[at - 1].endswith(","))
        if depth or is_joined or re.search(_OPERATION, line):
            found.add(at)
            depth = max(0, depth + line.count("(") - line.count(")"))
    return found


def _steps(script: Script) -> dict[str, int]:
    """The SQL of a file that holds many steps, each with its line."""
    steps = ((line, sql) for line, sql in script.sql if re.match(_STEP, sql))
    return {" ".join(_plain(_words(sql))).lower(): line for line, sql in steps}
