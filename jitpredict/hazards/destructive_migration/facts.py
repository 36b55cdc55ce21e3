"""Which operations of a change's migrations lose data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from jitpredict.diff.change import FileChange
from jitpredict.hazards.destructive_migration import paths
from jitpredict.hazards.destructive_migration.edits import edited_line, may_be_tidying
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
_EDITS = "edits a migration that has landed; a database that already ran it will not get the edit"
_TIDIES = "edits the code of a migration that has landed, and keeps its values"
_SQUASH = r"(?m)^replaces = \["


def facts(change: Change, files: Sequence[FileChange]) -> Iterator[Fact]:
    trunks, room = Trunks(change), MAX_BYTES
    edited, told = [], set()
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
        old, new = read_script(patch.old_path, before), read_script(patch.path, after)
        if re.search(_SQUASH, new.code):
            continue
        losses = _new_losses(file, old, new, trunks)
        # A project may write each migration once for each database that it supports.
        if losses and (cause := (paths.identity(patch.path), _describe(losses))) not in told:
            told.add(cause)
            yield Fact(patch.path, losses[0].line + 1, _describe(losses))
        is_told = losses and paths.is_one_step(patch.path)
        if before and not is_told and (line := edited_line(file, old, new, trunks)) is not None:
            minor = may_be_tidying(old, new)
            edited.append(Fact(patch.path, line + 1, _TIDIES if minor else _EDITS, minor=minor))
    if len(edited) > _NAMED:  # One sweep over many files is one fact.
        first = min(edited, key=lambda fact: fact.minor)
        edited = [first._replace(message=f"{first.message} (and {len(edited) - 1} more such files)")]
    yield from edited


def _new_losses(file: FileChange, old: Script, new: Script, trunks: Trunks) -> list[Operation]:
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
        and not _makes_room(step, steps[at + 1 :], trunks)
    }
    return [
        step for step in reversed(losses.values()) if not step.column or (step.subject()[0], "") not in losses
    ]


def _makes_room(step: Operation, after: list[Operation], trunks: Trunks) -> bool:
    """Whether it is the `DROP TABLE IF EXISTS` that opens the making of a new table."""
    is_made = any(each.verb == CREATE and each.subject() == step.subject() for each in after)
    return step.if_exists and is_made and not trunks.may_know(step.table.rpartition(".")[2])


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
    named: dict[str, list[str]] = {}
    for step in losses[:_NAMED]:
        noun = ("field" if step.noun == "model" else "column") if step.column else step.noun
        deed = f"{'drops' if step.verb == DROP else 'empties'} the {noun}"
        named.setdefault(deed, []).append(f"`{'.'.join(filter(None, (step.table, step.column)))}`")
    phrases = (f"{deed}{'s' * (len(names) > 1)} {', '.join(names)}" for deed, names in named.items())
    more = f" and {len(losses) - _NAMED} more" if len(losses) > _NAMED else ""
    return f"{', '.join(phrases)}{more}; data that is not copied elsewhere first is lost"
