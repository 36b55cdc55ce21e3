"""Which operations of a change's migrations lose data."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from jitpredict.change.change import FileChange
from jitpredict.git import process
from jitpredict.git.blobs import tree_blobs
from jitpredict.hazards.hazard import Fact, Proposal, quoted_names
from jitpredict.hazards.kinds.destructive_migration import calls, sql
from jitpredict.hazards.kinds.destructive_migration.paths import folder_and_name, is_migration, is_one_step
from jitpredict.hazards.kinds.destructive_migration.script import read_script
from jitpredict.hazards.kinds.destructive_migration.sql import COPY, CREATE, DROP, EMPTY, RENAME, Operation
from jitpredict.source.source import Source

_WORTH_READING = rb"(?i)drop|remove|delete|truncate|destroy|clear|select|update|rename|cascade|\bdel\b"
_SCHEMAS = [f":(icase)*{word}*" for word in ("migrat", "alembic", "versions/", "schema", ".sql")]
_FIRST = r"(?i)(?:^|/)v?0*[01][_.-]+[a-z][^/]*$|[_-](?:init|initial|baseline)[_./]"
_ONLY_SQLITE = rb"(?i)\bautoincrement\b|\bpragma\s|\bsqlite_"


def lost(proposal: Proposal, files: Sequence[FileChange]) -> Iterator[Fact]:
    copied = defaultdict[str, set[tuple[str, str]]](set)
    for file in sorted(files, key=lambda file: _in_order(file.path)):
        yield from _facts(proposal, file, copied[folder_and_name(file.path)[0]])


def _in_order(path: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)


def operations(source: Source) -> list[Operation]:
    if not re.search(_WORTH_READING, source.text):
        return []
    script = read_script(source)
    found = list(calls.operations(script))
    for tokens in script.sql:
        is_sentence = bool(script.code) and tokens[0].text.istitle()
        if not is_sentence:
            found += sql.operations(tokens)
    return sorted(found, key=lambda operation: operation.line)


def _facts(proposal: Proposal, file: FileChange, copied: set[tuple[str, str]]) -> Iterator[Fact]:
    """`copied` gathers what this migration, and those before it in the same change, have read."""
    was_migration = is_migration(file.patch.old_path)
    if was_migration and file.patch.blob == file.patch.old_blob:
        return
    steps = operations(file.new)
    known = Counter((step.verb, step.subject()) for step in operations(file.old) if was_migration)
    fresh = Counter((step.verb, step.subject()) for step in steps) - known
    if was_migration and file.patch.old_blob and not is_one_step(file.path):  # Earlier steps have run.
        added = set(file.added_lines())
        steps = [step for step in steps if step.line in added]
    gone, kept = list[Operation](), list[Operation]()
    for step in _on_old_data(proposal, file.path, steps):
        if step.verb == COPY:
            copied.add(("", step.column.lower()) if step.column else step.subject())
        elif (step.verb, step.subject()) in fresh:
            is_copied = (("", step.column.lower()) if step.column else step.subject()) in copied
            (kept if is_copied else gone).append(step)
    if gone:
        yield _fact(file.path, gone, "; data that is not copied elsewhere first is lost")
    if cascades := list(_cascades(proposal, file, steps, kept)):
        yield from cascades
    elif kept:
        ending = "; the change reads from there first, so check that the copy is whole"
        yield _fact(file.path, kept, ending)._replace(is_exact=False)


def _on_old_data(proposal: Proposal, path: str, steps: list[Operation]) -> Iterator[Operation]:
    """The copies and losses, but for the loss of what the migration itself has made."""
    made = {step.subject() for step in steps if step.verb == sql.TEMPORARY}
    last = {(step.verb, step.subject()): at for at, step in enumerate(steps)}
    last |= {(CREATE, (step.target.lower(), "")): at for at, step in enumerate(steps) if step.verb == RENAME}
    for at, step in enumerate(steps):
        later = {verb for verb in (CREATE, DROP, RENAME) if last.get((verb, step.subject()), 0) > at}
        is_scratch = step.subject() in made or (step.table.lower(), "") in made
        is_loss = step.verb in (DROP, EMPTY) and not is_scratch
        if step.verb == CREATE:
            made.add(step.subject())
        elif step.verb == RENAME:
            made -= {step.subject(), (step.target.lower(), "")}
        elif step.verb == COPY or (is_loss and not _makes_room(proposal, path, step, later)):
            yield step


def _makes_room(proposal: Proposal, path: str, step: Operation, later: set[str]) -> bool:
    """Whether it only opens the making of a new table, or of one that the migration does not leave."""
    if CREATE not in later or step.column:
        return False
    if re.search(_FIRST, path) or (step.if_exists and later & {DROP, RENAME}):
        return True
    if not step.if_exists or proposal.parent is None:
        return False
    view = proposal.history.view
    search = ["grep", "-qiwF", "-e", step.table.rpartition(".")[2], proposal.parent.hash, "--", *_SCHEMAS]
    status, _, errors = process.complete(search, view.environment(), view.directory)
    return status == 1 and not errors


def _cascades(
    proposal: Proposal, file: FileChange, steps: list[Operation], kept: list[Operation]
) -> Iterator[Fact]:
    """SQLite deletes a table's rows before it drops the table, and so those that refer to them."""
    rebuilt = {step for step in kept if step.verb == DROP and not step.column}
    is_sqlite = "sqlite" in file.path.lower() or re.search(_ONLY_SQLITE, file.new.text)
    if not rebuilt or not is_sqlite or any(step.verb == sql.KEYS_OFF for step in steps):
        return
    links: set[tuple[str, str]] = set()
    for step in _earlier_steps(proposal, file.path):
        links = _links_after(step, links)
    saved = {step.table.lower() for step in steps if step.verb == COPY and not step.column}
    for step in steps:
        children = {child for child, parent in links if parent == step.table.lower()} - saved
        if step in rebuilt and children:
            message = (
                f"drops the table `{step.table}` after copying it; where foreign keys are on, SQLite then "
                f"deletes, by `ON DELETE CASCADE`, the child rows in {quoted_names(sorted(children))}"
            )
            yield Fact(file.path, step.line + 1, message, what=f"cascade {step.table}")
        links = _links_after(step, links)


def _earlier_steps(proposal: Proposal, path: str) -> Iterator[Operation]:
    history, folder = proposal.history, folder_and_name(path)[0]
    blobs = tree_blobs(history.view, proposal.parent.hash, folder or ".") if proposal.parent else {}
    blobs |= {file.path: file.patch.blob for file in proposal.change.files if file.path.startswith(folder)}
    for other in sorted(blobs, key=_in_order):
        if is_migration(other) and _in_order(other) < _in_order(path):
            yield from operations(history.reader.source(other, blobs[other]))


def _links_after(step: Operation, links: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Each link is a table, and the one whose rows take its own with them."""
    table, target = step.table.lower(), step.target.lower()
    if step.verb == sql.CASCADE:
        return links | {(table, target)}
    if step.verb == RENAME:
        new = {table: target}
        return {(new.get(child, child), new.get(parent, parent)) for child, parent in links}
    if step.verb == DROP and not step.column:
        return {link for link in links if link[0] != table}
    return links


def _fact(path: str, steps: list[Operation], ending: str) -> Fact:
    whole = {step.table for step in steps if not step.column and step.verb == DROP}
    named = defaultdict[str, dict[str, None]](dict)
    for step in steps:
        if not step.column:
            named[f"{step.verb} the {step.noun}"][step.table] = None
        elif step.table not in whole:
            noun = "field" if step.noun == "model" else "column"
            named[f"{step.verb} the {noun}"][f"{step.table}.{step.column}".lstrip(".")] = None
    phrases = (
        f"{deed}{'s' if len(names) > 1 else ''} {quoted_names(names)}" for deed, names in named.items()
    )
    what = " ".join(sorted(name for names in named.values() for name in names))
    return Fact(path, steps[0].line + 1, ", ".join(phrases) + ending, what)
