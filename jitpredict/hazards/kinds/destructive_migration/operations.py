"""What a migration does to tables and columns, in SQL and in each tool's own words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jitpredict.hazards.kinds.destructive_migration.script import Script, statements

DROP, EMPTY, CREATE, RENAME, COPY, OPEN = "drop", "empty", "create", "rename", "copy", "open"
SCRATCH = "scratch"
"""A table is made that lasts only as long as the connection."""


class Operation(NamedTuple):
    line: int
    verb: str
    """RENAME carries the new name, and COPY the table that is read."""
    table: str
    column: str = ""
    noun: str = "table"
    if_exists: bool = False

    def subject(self) -> tuple[str, str]:
        return self.table.lower(), self.column.lower()


# T stands for a table's name, C for a column's, L for a list of columns, and A for an argument passed over.
_PARTS = {
    "<T>": r"""(?:\w+ ?[:=] ?)?[ub]?["'`:](?P<table>[\w.]+)["'`]?(?=\s*[,)\n;]| do\b| if\b|$)""",
    "<C>": r"""(?:\w+ ?[:=] ?)?[ub]?["'`:](?P<columns>\w+)["'`]?""",
    "<L>": r"""(?:\w+ ?[:=] ?)?\[?\s*(?P<columns>(?:["'`:]\w+["'`]?,?\s*)+)""",
    "<F>": r"""["'`:](?P<columns>\w+)""",
    "<A>": r"[^,()]+,\s*",
    "(>": r"[( ]\s*",
}
_CALLS = (
    # Alembic, Rails, Ecto, Knex, Sequelize, TypeORM, Kysely, EF Core, Laravel, Doctrine and Phinx.
    (
        DROP,
        r"(?:\b[dD]rop_?[tT]able(?:IfExists)?|Schema::drop(?:IfExists)?|\bdrop(?:_if_exists)? table)(><T>",
    ),
    (DROP, r"(?:\bremove_(?:column|reference)|(?<!_op)\.drop_column|\.(?:remove|drop)Column)(><T>,\s*<C>"),
    (DROP, r"(?:\bremove_columns|Schema::dropColumns|Runner\.dropColumns)(><T>,\s*<L>"),
    (DROP, r"\.DropColumn(><C>,\s*(?:schema: <A>)?<T>"),
    (DROP, r"(?:_op\.drop_column|batch\.drop_column|->removeColumn|\.dropColumn(?=\([^,()]*\)))(><F>"),
    (DROP, r"(?:\bt\.remove|->dropColumn|(?<!Runner)\.dropColumns|(?m:^)remove)(><L>"),
    (EMPTY, r"(?:\btruncate(?:_table)?|Runner\.clearTable)(><T>"),
    (EMPTY, r"\.bulkDelete(><T>(?:\)|,\s*(?:null|\{\}))"),
    (EMPTY, r"\b(?:DB::table|knex)(><T>\)\s*(?:->|\.)(?:truncate|delete|del)\(\)"),
    (CREATE, r"(?:\b[cC]reate_?[tT]able|Schema::create)(><T>"),
    (CREATE, r"\b(?:add_column|addColumn)(><T>,\s*(?:sa\.Column\(\s*)?<C>"),
    (RENAME, r"(?:\b[rR]ename_?[tT]able|Schema::rename)(><A><T>"),
    (RENAME, r"\b(?:rename_column|renameColumn)(><T>,\s*<A><C>"),
    (RENAME, r"\balter_column(><T>,[^()]*new_column_name=<C>"),
    (RENAME, r"(?:->|\.)renameColumn(><A><F>.\s*\)"),
    (OPEN, r"(?:Schema::table|->table|\.table|\.alterTable|batch_alter_table|change_table|alter table)(><T>"),
)
_MODELS = (
    # Django and Active Record.
    (DROP, r"\bDeleteModel(><T>"),
    (DROP, r"\bRemoveField(>(?!name)<T>,\s*<C>"),
    (DROP, r"\bRemoveField(>(?=name)<C>,\s*<T>"),
    (EMPTY, r"\b(?P<table>[A-Z]\w*)\.(?:objects\.all\(\)\.delete\(\)|(?:delete|destroy)_all\b(?![( ]\S))"),
    (CREATE, r"\bCreateModel(><T>"),
    (CREATE, r"\bAddField(><T>,\s*<C>"),
    (RENAME, r"\bRenameField(><T>,\s*<A><C>"),
)
_STATE_ONLY = r"\bstate_operations ?= ?\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*+\]"

_WORD = r"""(?:[^\W\d][\w$]*+|"[\w -]+"|`[\w -]+`|\[[\w -]+\])"""
_NAME = rf"{_WORD}(?:\.{_WORD})*+"
_NAMES = rf"(?P<names>{_NAME}(?:\s*,\s*{_NAME})*+)"
_START = r"(?:^|(?<=\bbegin )|(?<=\bthen ))[ \t]*+"
_IF = r"(?:if\s+(?:not\s+)?exists\s+)?+(?:only\s+)?+"
_END = (
    r"(?:\s+(?:cascade|restrict|purge|constraints|restart|continue|identity))*"
    r"\s*+(?:\Z|(?:go|create|drop|alter|insert)\b)"
)
_STATEMENTS = (
    (DROP, rf"{_START}drop\s+table\s+{_IF}{_NAMES}(?={_END})"),
    (EMPTY, rf"{_START}(?:truncate(?:\s+table)?+|delete\s+from)\s+{_IF}{_NAMES}(?={_END})"),
    (CREATE, rf"\bcreate\s+(?:\w+\s+){{0,2}}table\s+{_IF}{_NAMES}"),
    (SCRATCH, rf"\bcreate\s+(?:\w+\s+)?temp(?:orary)?\s+table\s+{_IF}{_NAMES}"),
    (RENAME, rf"\b(?:rename|rename\s+table\s+{_NAME})\s+to\s+{_NAMES}"),
    (COPY, rf"(?s)\A(?=.*?\b(?:into|create)\b)(?>.*?\bselect\b).*?\bfrom\s+{_NAMES}"),
)
_ALTER = rf"{_START}alter\s+table\s+{_IF}({_NAME})"
_NO_COLUMN = r"(?!(?:constraint|index|key|primary|foreign|unique|check|partition|default|system|period)\b)"
_CLAUSES = (
    (DROP, rf"drop\s+{_NO_COLUMN}(?:column\s+)?+{_IF}({_WORD})"),
    (CREATE, rf"add\s+{_NO_COLUMN}(?:column\s+)?+{_IF}({_WORD})"),
    (RENAME, rf"(?:rename\s+(?:column\s+)?{_WORD}\s+to|change\s+(?:column\s+)?+{_WORD})\s+({_WORD})"),
)
_MAX_STATEMENT = 20_000


def operations(script: Script) -> list[Operation]:
    """In the order in which they run."""
    found = [*_calls(script.code)]
    for line, sql in script.sql:
        if re.search(r"(?i)table|delete|truncate|select", sql):
            for at, statement in statements(line, sql):
                found += _statement(at, statement[:_MAX_STATEMENT], in_string=bool(script.code))
    return sorted(found, key=lambda operation: operation.line)


def _calls(code: str) -> Iterator[Operation]:
    code = re.sub(_STATE_ONLY, lambda match: "\n" * match[0].count("\n"), code)
    matches = [
        (match, verb, noun)
        for noun, rules in (("table", _CALLS), ("model", _MODELS))
        for verb, pattern in (rules if code else ())
        for match in re.finditer(re.sub(r"<[A-Z]>|\(>", lambda part: _PARTS[part[0]], pattern), code)
    ]
    opened, line, done = "", 0, 0
    for match, verb, noun in sorted(matches, key=lambda each: each[0].start()):
        line, done, named = line + code.count("\n", done, match.start()), match.start(), match.groupdict()
        if verb == OPEN:
            opened = match["table"]
        else:
            for column in re.findall(r"\w+", named.get("columns", "")) or [""]:
                yield Operation(line, verb, named.get("table", opened), column, noun, _if_exists(match[0]))


def _statement(line: int, text: str, in_string: bool) -> Iterator[Operation]:
    if in_string and re.match(r"\s*[A-Z][a-z]+ [a-z]", text):  # A sentence, as for a log.
        return
    for verb, pattern in _STATEMENTS:
        for match in re.finditer(pattern, text, re.I | re.M):
            for name in re.findall(_NAME, match["names"]):
                at = line + text.count("\n", 0, match.start("names"))
                yield Operation(at, verb, _bare(name), if_exists=_if_exists(match[0]))
    for alter in re.finditer(_ALTER, text, re.I | re.M):
        rest = re.split(r"(?i)\balter\s+table\b", text[alter.end() :], maxsplit=1)[0]
        for verb, pattern in _CLAUSES:
            for match in re.finditer(rf"(?:\A|,)\s*+{pattern}", rest, re.I):
                at = line + text.count("\n", 0, alter.end() + match.start(1))
                yield Operation(at, verb, _bare(alter[1]), _bare(match[1]))


def _if_exists(text: str) -> bool:
    return bool(re.search(r"(?i)if[\s_]*exists", text))


def _bare(name: str) -> str:
    return re.sub(r"""["`\[\]]""", "", name).removeprefix("public.").removeprefix("dbo.")
