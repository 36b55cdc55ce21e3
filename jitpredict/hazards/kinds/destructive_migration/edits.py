"""Whether an edit changes a migration that others may have run."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds.destructive_migration import sql
from jitpredict.hazards.kinds.destructive_migration.calls import receiver_and_method
from jitpredict.hazards.kinds.destructive_migration.paths import folder_and_name, is_migration, is_one_step
from jitpredict.hazards.kinds.destructive_migration.script import contents, read_script
from jitpredict.hazards.landed import landed
from jitpredict.source.source import Source
from jitpredict.source.tree import Call, Span
from jitpredict.source.words import VALUES, code_words, is_name, word_set
from jitpredict.wording import counted

_RELEASE = r"(?i)(?:^|[/@_-])(?:v\d+(?:\.\d+)*|\d+(?:[.-]\d+)+)(?:[.-](?:final|release|stable|ga)|\+.*)?$"
_NEWEST_RELEASES = 20
_MOST_TOLD = 3
_FLYWAY, _PRISMA = r"(?:^|/)V[\d._]+__[^/]*\.sql$", r"/\d[^/]*/migration\.sql$"
_STEPS = word_set("create alter drop")
_SQL_VERBS = _STEPS | word_set("insert update delete truncate pragma")
_TOOL = r"(?:\w*_)?(?:op|batch|migrations|query(?:Interface|Runner)|migrationBuilder|[sS]chema|DB|t|table)"
_OPERATION = (
    r"(?i)(?:create|drop|add|alter|rename|remove|change|modify)_?(?:unique_?|join_|check_)?"
    r"(?:table|column|index|constraint|reference|foreign|primary|timestamps|field|enum)\w*"
    r"|add|modify|remove|string|text|(?:big|small|tiny)?integer|boolean|decimal|timestamp|json"
)
# Django's options that never reach the database.
_FOR_PEOPLE = word_set(
    """help_text verbose_name verbose_name_plural related_name choices blank editable validators ordering
    on_delete"""
)


class _Word(NamedTuple):
    line: int
    text: bytes


class _Past:
    """What had been released, and what had landed, when the change was made."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._history = proposal, proposal.history

    @cached_property
    def releases(self) -> list[tuple[str, str]]:
        """The name and the object of each tag, newest first."""
        commit = self._history.find(self._proposal.commit) if self._proposal.commit else None
        fields = "--format=%(creatordate:unix) %(objectname) %(refname:lstrip=2)"
        before = [f"--no-contains={commit.hash}"] if commit else []
        run = self._history.project.repository.run
        listing = run("for-each-ref", "--sort=-creatordate", fields, *before, "refs/tags")
        tags = (line.split(" ") for line in listing.splitlines())
        existing = (tag for tag in tags if tag[0] and (commit is None or int(tag[0]) <= commit.time))
        return [(name, target) for _, target, name in existing if re.search(_RELEASE, name)][
            :_NEWEST_RELEASES
        ]

    def versions(self, path: str) -> Iterator[tuple[str, Source]]:
        """The file in the newest release that has it, with its tag, and then on the trunk, with none."""
        released = ((tag, self._source(target, path)) for tag, target in self.releases)
        if found := next(((tag, source) for tag, source in released if source), None):
            yield found
        if self._trunk and (source := self._source(self._trunk, path)):
            yield "", source

    @cached_property
    def _trunk(self) -> str:
        node = landed(self._proposal)
        return node.hash if node else ""

    def _source(self, commit: str, path: str) -> Source | None:
        text = self._history.blobs.read(f"{commit}:{path}")
        return Source.of_text(path, text) if text else None

    def checker(self, path: str) -> str:
        """The tool that keeps a checksum of this file, if one is known."""
        if re.search(_FLYWAY, path):
            return "Flyway"
        if re.search(_PRISMA, path):
            return "Prisma"
        crate, found, _ = path.rpartition("migrations/")
        if not found or not path.endswith(".sql") or not self._trunk:
            return ""
        manifest = self._source(self._trunk, f"{crate}Cargo.toml")
        return "SQLx" if manifest and b"sqlx" in code_words(manifest.outline) else ""


def edited(proposal: Proposal, files: Sequence[FileChange]) -> Iterator[Fact]:
    past = _Past(proposal)
    facts = [fact for file in files if _is_edited(file) and (fact := _fact(file, past))]
    for is_exact in (True, False):
        alike = [fact for fact in facts if fact.is_exact == is_exact]
        if len(alike) > _MOST_TOLD:  # One sweep over many files is one fact.
            more = counted(len(alike) - 1, "more such file")
            alike = [alike[0]._replace(message=f"{alike[0].message} (and {more})")]
        yield from alike


def _is_edited(file: FileChange) -> bool:
    """Flyway runs an `R__` file again whenever it changes, and SQL without a number is no recorded step."""
    patch, name = file.patch, folder_and_name(file.path)[1]
    if patch.old_blob in ("", patch.blob) or not is_migration(patch.old_path):
        return False
    is_recorded = is_one_step(file.path) or file.language.family != "sql"
    return is_recorded and name == folder_and_name(patch.old_path)[1] and not name.startswith("R__")


def _fact(file: FileChange, past: _Past) -> Fact | None:
    line = _changed_line(file, file.old)
    checker = past.checker(file.path)
    if line is None and not _breaks_checksum(checker, file, file.old):
        return None
    for tag, version in past.versions(file.patch.old_path):
        if not is_one_step(file.path):
            if not (_steps(version).keys() & _steps(file.old)) - _steps(file.new).keys():
                continue
        elif _changed_line(file, version) is None and not _breaks_checksum(checker, file, version):
            return None  # An edit is taken back.
        state = "that has landed, but is in no release yet" if past.releases else "that has landed"
        state = f"that the release {tag} holds" if tag else state
        effect = f"has the old checksum, which {checker} checks" if checker else "will not get the edit"
        message = f"edits a migration {state}; a database that already ran it {effect}"
        if line is None:
            line = file.edits[0].new if file.edits else 0
        what = b"".join(edit.deleted + edit.added for edit in file.edits)
        return Fact(file.path, line + 1, message, f"edits {what!r}", is_exact=bool(tag) or not past.releases)
    return None


def _breaks_checksum(checker: str, file: FileChange, old: Source) -> bool:
    """Flyway and Prisma pass over line ends, as `Source` does. SQLx takes every byte."""
    if checker == "SQLx":
        return old.saved != file.new.saved
    return bool(checker) and old.written != file.new.written


def _changed_line(file: FileChange, old: Source) -> int | None:
    """Where the SQL or the operations first differ. In a file of many steps, a new step is no difference."""
    if not is_one_step(file.path):
        kept = _steps(file.new)
        gone = [line for step, line in _steps(old).items() if step not in kept]
        return file.place_after(min(gone)) if gone and kept else None  # With none kept, they have moved out.
    now = _meaning(file.new)
    for was, word in zip_longest(_meaning(old), now, fillvalue=_Word(now[-1].line if now else 0, b"")):
        if was.text != word.text:
            return word.line
    return None


def _steps(source: Source) -> dict[tuple[bytes, ...], int]:
    found = (statement for statement in _sql(source) if statement.first in _STEPS)
    return {tuple(word.text for word in _sql_words(each)): each.lines.start for each in found}


def _sql(source: Source) -> Iterator[Span]:
    script = read_script(source)
    for tokens in script.sql:
        is_sql = tokens[0].text.lower() in _SQL_VERBS and not tokens[0].text.istitle() and len(tokens) > 2
        if is_sql or not script.code:
            yield from sql.statements(tokens)


def _sql_words(statement: Span) -> list[_Word]:
    return [
        _Word(line, text.translate(None, b'"`[]')) for text, line, _ in statement.own_tokens if text != b";"
    ]


def _meaning(source: Source) -> list[_Word]:
    """The words of its SQL and of its operations. The code around them changes with the application."""
    script = read_script(source)
    found = [word for statement in _sql(source) for word in _sql_words(statement)]
    sql_lines = {word.line for word in found}
    places: set[int] = set()
    for call in script.calls:
        if call.span.start not in places and _is_operation(call):
            is_lookup = script.code[: call.span.start][-1:].first == b"="  # Frameworks rename these.
            start = call.arguments[0].start if is_lookup and call.arguments else call.span.start
            places.update(range(start, _end_of_chain(script.code, call.span.stop)))
    for call in script.calls:
        for option in (each for each in call.arguments if each.first in _FOR_PEOPLE):
            places -= set(range(option.start, option.stop))
    for at in sorted(places):
        word, line = script.code.words[at], script.code.tokens.lines[at]
        text = contents(word)
        if text is None and _is_substance(script.code.words, at):
            found.append(_Word(line, word))
        elif text and sql_lines.isdisjoint(script.code[at : at + 1].lines):
            found += [_Word(line, each) for each in code_words(text)]
    return sorted(found, key=lambda word: word.line)


def _is_operation(call: Call) -> bool:
    receiver, method = receiver_and_method(call)
    names_something = any(each.first == b":" or contents(each.first) for each in call.arguments[:1])
    return bool(re.fullmatch(_TOOL, receiver) or (names_something and re.fullmatch(_OPERATION, method)))


def _end_of_chain(code: Span, at: int) -> int:
    while code[at:].first in (b".", b"->") and code[at + 2 :].first == b"(":
        at = code.tokens.after(at + 2)
    return at


def _is_substance(words: tuple[bytes, ...], at: int) -> bool:
    """Members, calls, options, types and values: everything but marks, local names and control flow."""
    word, following = words[at], b"".join(words[at + 1 : at + 2])
    if word in VALUES or word[:1].isupper() or word[:1].isdigit():
        return True
    is_local = words[at - 1] not in (b".", b"->", b":") and following not in (b"(", b"=", b":")
    return is_name(word) and not is_local and word != b"function"
