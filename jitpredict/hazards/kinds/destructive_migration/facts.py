"""Which operations of a change's migrations lose data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.destructive_migration import paths
from jitpredict.hazards.kinds.destructive_migration.edits import edited_line
from jitpredict.hazards.kinds.destructive_migration.landed import Trunks
from jitpredict.hazards.kinds.destructive_migration.operations import (
    COPY,
    CREATE,
    DROP,
    EMPTY,
    RENAME,
    SCRATCH,
    Operation,
    operations,
)
from jitpredict.hazards.kinds.destructive_migration.script import Script, read_script

MAX_BYTES = 1 << 20
"""Of the migrations of one change, this much is read."""
_MAX_OPERATIONS = 1000
_NAMED = 3
_LOSES = rb"(?i)drop|remove|delete|truncate|destroy|clear|\bdel\b"
_TEMPORARY = r"(?:^|[_.])te?mp(?:orary)?(?:$|[_.\d])"
_EDITS = "edits a migration that has landed; a database that already ran it will not get the edit"
_WRITES = r"(?i)\b(?:insert|update|save|bulk_?(?:create|update|insert)|update_\w+)\b"
_READS = r"(?i)(?:\bselect\b[^;]{0,400}?|\bset\s[^;=]{1,80}=[^;]{0,400}?|[=:] ?\$?\w+(?:\.|->)|\bF\(.)\b%s\b"
_SQUASH = r"(?m)^replaces = \["


def facts(change: Proposal, files: Sequence[FileChange]) -> Iterator[Fact]:
    trunks, room = Trunks(change), MAX_BYTES
    edited, told = [], set()
    for file in files:
        patch = file.patch
        if patch.blob == patch.old_blob or not (
            patch.old_blob or re.search(_LOSES, patch.hunks) or patch.form
        ):
            continue
        before, after = (
            change.history.blobs.read(blob) or b"" if blob else b"" for blob in (patch.old_blob, patch.blob)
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
            edited.append(Fact(patch.path, line + 1, _EDITS))
    if len(edited) > _NAMED:  # One sweep over many files is one fact.
        edited = [edited[0]._replace(message=f"{_EDITS} (and {len(edited) - 1} more such files)")]
    yield from edited


def _new_losses(file: FileChange, old: Script, new: Script, trunks: Trunks) -> list[Operation]:
    path, steps = file.patch.path, operations(new)
    known = Counter((step.verb, step.subject()) for step in operations(old))
    fresh = Counter((step.verb, step.subject()) for step in steps) - known
    lines = (new.code or "".join(sql for _, sql in new.sql)).split("\n")
    if not paths.is_one_step(path) and file.edits:  # What earlier steps of the file created holds data.
        added = {line for edit in file.edits for line in edit.new_lines()}
        steps = [step for step in steps if step.line in added]
        lines = [line if at in added else "" for at, line in enumerate(lines)]
    steps = steps[:_MAX_OPERATIONS]
    losses = {
        step.subject(): step
        for at, step in reversed([*enumerate(steps)])
        if step.verb in (DROP, EMPTY)
        and (step.verb, step.subject()) in fresh
        and not _keeps_data(step, steps[:at], steps[at + 1 :], paths.is_first(path))
        and not _is_carried(step, lines)
        and not _makes_room(step, steps[at + 1 :], trunks)
    }
    return [
        step for step in reversed(losses.values()) if not step.column or (step.subject()[0], "") not in losses
    ]


def _makes_room(step: Operation, after: list[Operation], trunks: Trunks) -> bool:
    """Whether it is the `DROP TABLE IF EXISTS` that opens the making of a new table."""
    is_made = any(each.verb == CREATE and each.subject() == step.subject() for each in after)
    return step.if_exists and is_made and not trunks.may_know(step.table.rpartition(".")[2])


def _is_carried(step: Operation, lines: list[str]) -> bool:
    """Whether the migration reads the column before it goes, and writes rows: it is copied or refilled."""
    is_read = step.column and re.search(_READS % re.escape(step.column), "\n".join(lines[: step.line]))
    return bool(is_read and re.search(_WRITES, "\n".join(lines)))


def _keeps_data(step: Operation, before: list[Operation], after: list[Operation], is_first: bool) -> bool:
    earlier, later = (
        {each.verb for each in side if each.subject() == step.subject()} for side in (before, after)
    )
    is_scratch = SCRATCH in earlier | later or re.search(_TEMPORARY, (step.column or step.table).lower())
    if CREATE in earlier or is_scratch:
        return True
    if step.column:  # A column is rebuilt under another name, before or after.
        return RENAME in earlier | later
    return COPY in earlier or (is_first and CREATE in later)


def _describe(losses: list[Operation]) -> str:
    named: dict[str, list[str]] = {}
    for step in losses[:_NAMED]:
        noun = ("field" if step.noun == "model" else "column") if step.column else step.noun
        deed = f"{'drops' if step.verb == DROP else 'empties'} the {noun}"
        named.setdefault(deed, []).append(f"`{'.'.join(filter(None, (step.table, step.column)))}`")
    phrases = (f"{deed}{'s' * (len(names) > 1)} {', '.join(names)}" for deed, names in named.items())
    more = f" and {len(losses) - _NAMED} more" if len(losses) > _NAMED else ""
    return f"{', '.join(phrases)}{more}; data that is not copied elsewhere first is lost"
