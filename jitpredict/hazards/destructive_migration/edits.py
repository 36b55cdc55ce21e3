"""Whether an edit changes what a landed migration does."""

import re

from jitpredict.diff.change import FileChange
from jitpredict.hazards.destructive_migration import paths
from jitpredict.hazards.destructive_migration.landed import Trunks
from jitpredict.hazards.destructive_migration.script import Script, read_script, statements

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
# Members, calls, options and values: everything but local names and control flow.
_SUBSTANCE = r"(?m)(?:\.|->|:)\w+|\b\w++(?=[(=:]| :)|\b(?:\d+|(?i:true|false|none|nil|null))\b"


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
    steps, kept = _steps(old), _steps(new)
    gone = {text: line for text, line in steps.items() if text not in kept}
    if not gone or not kept:  # With none kept, the steps have moved out.
        return None
    known = {text for each in landed() for text in _steps(each)}
    lines = [line for text, line in gone.items() if text in known]
    edits = (edit for edit in file.edits if lines and edit.old + edit.old_count >= min(lines))
    return next((edit.new for edit in edits), None)


def may_be_tidying(old: Script, new: Script) -> bool:
    """Whether both pass the same values to the same calls, as after a linter's fixes or an upgrade."""

    def substance(script: Script) -> list[str]:
        strings = [word for _, text in script.sql for _, word in _words(text)]
        return re.findall(_SUBSTANCE, re.sub(_LOOKUP, "", re.sub(_BOILERPLATE, "", script.code))) + strings

    return bool(old.code) and substance(old) == substance(new)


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
    if not script.code:
        return [word for line, sql in script.sql for word in _words(sql, line)]
    code = re.sub(_BOILERPLATE, lambda match: "\n" * match[0].count("\n"), script.code)
    return _words(re.sub(r"(?m)(?:^|[ \t])-- .*", "", code))


def _steps(script: Script) -> dict[str, int]:
    """The SQL of a file that holds many steps, each with its line."""
    texts = script.sql if script.code else statements(*script.sql[0]) if script.sql else ()
    return {" ".join(_plain(_words(sql))).lower(): line for line, sql in texts if re.match(_STEP, sql)}
