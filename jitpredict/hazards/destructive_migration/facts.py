"""Which operations lose data, and which edits change what a migration does."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence

from jitpredict.diff.change import FileChange
from jitpredict.hazards.destructive_migration import paths
from jitpredict.hazards.destructive_migration.landed import Trunks
from jitpredict.hazards.destructive_migration.operations import (
    COPY,
    CREATE,
    DROP,
    EMPTY,
    RENAME,
    Operation,
    operations,
)
from jitpredict.hazards.destructive_migration.script import Script, read_script
from jitpredict.hazards.hazard import Change, Fact

MAX_BYTES = 1 << 20
"""Of the migrations of one change, this much is read."""
_MAX_OPERATIONS = 1000
_NAMED = 3
_LOSES = rb"(?i)drop|remove|delete|truncate|destroy|clear|\bdel\b"
_TEMPORARY = r"(?:^|[_.])te?mp(?:orary)?(?:$|[_.\d])"
_SQUASH = r"(?m)^replaces = \["
_STEP = (
    r"(?i)\s*(?:(?:create|alter|drop)\s+(?:\w+\s+)?(?:table|index|type)|insert\s+into|update\s+\S+\s+set)\b"
)
# Imports, the heads of classes and functions, and a tool's bookkeeping: upgrades rewrite these everywhere.
_BOILERPLATE = (
    r"(?m)^(?:(?:from \S+ )?import ?[({][^)}]*[)}].*"
    r"|(?:from|import|use|using|require|package|namespace|declare|(?:return new |export |final )*class|def"
    r"|public|protected|private|async|function|func|initial|revision|down_revision|branch_labels|depends_on)"
    r"\b[^{\n]*|.use strict.|dependencies = \[[^\]]*\]|end$)"
)


def facts(change: Change, files: Sequence[FileChange]) -> Iterator[Fact]:
    trunks, room = Trunks(change), MAX_BYTES
    for file in files:
        patch = file.patch
        if patch.blob == patch.old_blob or not (
            patch.old_blob or re.search(_LOSES, patch.hunks) or patch.form
        ):
            continue
        before, after = (
            change.blobs.read(blob) or b"" if blob else b"" for blob in (patch.old_blob, patch.blob)
        )
        if len(before) + len(after) > room or not after:
            continue
        room -= len(before) + len(after)
        old, new = _script(patch.old_path, before), _script(patch.path, after)
        if re.search(_SQUASH, new.code):
            continue
        if losses := _new_losses(file, old, new):
            yield Fact(patch.path, losses[0].line + 1, _describe(losses))
        elif before and (line := _edited_line(file, old, new, trunks)) is not None:
            message = (
                "edits a migration that has landed; a database that already ran it will not get the edit"
            )
            yield Fact(patch.path, line + 1, message)


def _script(path: str, content: bytes) -> Script:
    return read_script(path, content.removeprefix(BOM_UTF8))


def _new_losses(file: FileChange, old: Script, new: Script) -> list[Operation]:
    path, steps = file.patch.path, operations(new)
    known = Counter((step.verb, step.subject()) for step in operations(old))
    fresh = Counter((step.verb, step.subject()) for step in steps) - known
    if not paths.is_one_step(path) and file.edits:  # What earlier steps of the file created holds data.
        added = {line for edit in file.edits for line in edit.new_lines()}
        steps = [step for step in steps if step.line in added]
    steps = steps[:_MAX_OPERATIONS]
    losses = {
        step.subject(): step
        for at, step in reversed([*enumerate(steps)])
        if step.verb in (DROP, EMPTY)
        and (step.verb, step.subject()) in fresh
        and not _keeps_data(step, steps[:at], steps[at + 1 :], paths.is_first(path))
    }
    return [
        step for step in reversed(losses.values()) if not step.column or (step.subject()[0], "") not in losses
    ]


def _keeps_data(step: Operation, before: list[Operation], after: list[Operation], is_first: bool) -> bool:
    earlier, later = (
        {each.verb for each in side if each.subject() == step.subject()} for side in (before, after)
    )
    if CREATE in earlier or re.search(_TEMPORARY, (step.column or step.table).lower()):
        return True
    if step.column:  # A column is rebuilt under another name, before or after.
        return RENAME in earlier | later
    is_replaced = RENAME in earlier or bool(later & {RENAME, CREATE})
    return (COPY in earlier and is_replaced) or (is_first and CREATE in later)


def _describe(losses: list[Operation]) -> str:
    phrases = []
    for step in losses[:_NAMED]:
        if step.column:
            what = "field" if step.noun == "model" else "column"
            phrases.append(f"drops the {what} `{step.table}{'.' * bool(step.table)}{step.column}`")
        else:
            phrases.append(f"{'drops' if step.verb == DROP else 'empties'} the {step.noun} `{step.table}`")
    more = f" and {len(losses) - _NAMED} more" if len(losses) > _NAMED else ""
    return f"{', '.join(phrases)}{more}; any data left in {'them' if losses[1:] else 'it'} is lost"


def _edited_line(file: FileChange, old: Script, new: Script, trunks: Trunks) -> int | None:
    patch = file.patch
    if paths.identity(patch.path) != paths.identity(patch.old_path) or paths.is_repeatable(patch.path):
        return None

    def landed() -> list[Script]:
        return [_script(patch.old_path, each) for each in trunks.versions(patch.old_path, patch.old_blob)]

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
    texts = script.sql if script.code else _statements(*script.sql[0]) if script.sql else ()
    return {" ".join(_plain(_words(sql))).lower(): line for line, sql in texts if re.match(_STEP, sql)}


def _statements(line: int, sql: str) -> Iterator[tuple[int, str]]:
    for statement in sql.split(";"):
        yield line + statement.count("\n") - statement.lstrip().count("\n"), statement
        line += statement.count("\n")
